#include "core/base/os/quick_clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define START_NS 5000000
#define START_TICKS UINT64_C(70000000000)

/* After three readings, 8 us apart, of a counter that makes four ticks in a nanosecond. */
static struct quick_clock steady_clock(void)
{
    struct quick_clock clock = {0};
    for (uint64_t age_ns = 24000; age_ns > 0;) {
        uint64_t now_ns;
        assert_false(quick_clock_estimate(&clock, clock.base_ticks, &now_ns));
        age_ns -= 8000;
        quick_clock_rebase(&clock, START_TICKS - 4 * age_ns, START_NS - age_ns);
    }
    return clock;
}

static void a_steady_counter_stands_in_for_ten_microseconds(void **state)
{
    (void)state;
    struct quick_clock clock = steady_clock();
    uint64_t now_ns;
    for (uint64_t ns = 0; ns < 10000; ns++) {
        assert_true(quick_clock_estimate(&clock, START_TICKS + 4 * ns, &now_ns));
        assert_int_equal(now_ns, START_NS + ns);
    }
    assert_false(quick_clock_estimate(&clock, START_TICKS + 40000, &now_ns));
    assert_false(quick_clock_estimate(&clock, START_TICKS - 1, &now_ns));
}

static void a_counter_that_falters_is_not_used(void **state)
{
    (void)state;
    static const struct {
        int64_t ticks;
        uint64_t ns;
    } spans[] = {{0, 10000}, {-500, 10000}, {42000, 10000}, {38000, 10000}, {164000, 41000}};
    for (size_t i = 0; i < sizeof spans / sizeof *spans; i++) {
        struct quick_clock clock = steady_clock();
        uint64_t ticks = START_TICKS + (uint64_t)spans[i].ticks, now_ns;
        quick_clock_rebase(&clock, ticks, START_NS + spans[i].ns);
        assert_false(quick_clock_estimate(&clock, ticks, &now_ns));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_counter_stands_in_for_ten_microseconds),
        cmocka_unit_test(a_counter_that_falters_is_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
