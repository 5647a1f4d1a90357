#include "core/measure/busy_time.h"
#include "core/measure/distribution.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static uint64_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *state >> 16;
}

static int compare_values(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void percentiles_are_within_one_percent_of_a_sorted_list(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        static uint64_t values[2000];
        uint64_t random = seed;
        size_t count = 1 + next_random(&random) % COUNT_OF(values);
        unsigned least_bits = next_random(&random) % 30, more_bits = 1 + next_random(&random) % 16;
        struct distribution distribution = {0};
        for (size_t i = 0; i < count; i++) {
            unsigned bits = least_bits + next_random(&random) % more_bits;
            values[i] = next_random(&random) & ((UINT64_C(1) << bits) - 1);
            distribution_add(&distribution, values[i]);
        }
        assert_int_equal(distribution.first_ns, values[0]);
        assert_int_equal(distribution.last_ns, values[count - 1]);
        qsort(values, count, sizeof *values, compare_values);
        assert_int_equal(distribution.min_ns, values[0]);
        assert_int_equal(distribution.max_ns, values[count - 1]);
        for (unsigned percent = 1; percent <= 100; percent++) {
            double exact = (double)values[(size_t)ceil((double)(count * percent) / 100) - 1];
            double given = (double)distribution_percentile_ns(&distribution, percent);
            assert_true(fabs(given - exact) <= exact / 100);
        }
        struct percentiles together = distribution_percentiles(&distribution);
        assert_int_equal(together.p50_ns, distribution_percentile_ns(&distribution, 50));
        assert_int_equal(together.p95_ns, distribution_percentile_ns(&distribution, 95));
        assert_int_equal(together.p99_ns, distribution_percentile_ns(&distribution, 99));
        distribution_free(&distribution);
    }
}

static void the_deviation_is_the_samples_even_far_from_zero(void **state)
{
    (void)state;
    /* Their squared deviations sum to 32e6, and sqrt(32e6 / 7) is 2138.09. */
    static const uint64_t values[] = {2000, 4000, 4000, 4000, 5000, 5000, 7000, 9000};
    const uint64_t hour_ns = UINT64_C(3600000000000);
    struct distribution distribution = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        distribution_add(&distribution, hour_ns + values[i]);
    assert_int_equal(distribution_mean_ns(&distribution), hour_ns + 5000);
    assert_int_equal(distribution_stddev_ns(&distribution), 2138);
    distribution_free(&distribution);
}

/* One value that is d above n - 1 equal ones gives a deviation of d / sqrt(n). */
static void a_first_value_that_is_far_off_leaves_the_deviation_right(void **state)
{
    (void)state;
    const struct {
        uint64_t above_ns, root_of_count;
    } cases[] = {{UINT64_C(1000000000007), 1000}, {UINT64_C(1700000000000000000), 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct distribution distribution = {0};
        distribution_add(&distribution, cases[i].above_ns + 1000);
        while (distribution.count < cases[i].root_of_count * cases[i].root_of_count)
            distribution_add(&distribution, 1000);
        double exact = (double)cases[i].above_ns / (double)cases[i].root_of_count;
        assert_true(fabs((double)distribution_stddev_ns(&distribution) - exact) <= exact / 1e9);
        distribution_free(&distribution);
    }
}

static void equal_values_keep_their_weight_when_another_comes(void **state)
{
    (void)state;
    struct distribution distribution = {0};
    for (int i = 0; i < 98; i++)
        distribution_add(&distribution, 50);
    assert_int_equal(distribution_percentile_ns(&distribution, 99), 50);
    distribution_add(&distribution, 60);
    distribution_add(&distribution, 60);
    assert_int_equal(distribution_percentile_ns(&distribution, 98), 50);
    assert_int_equal(distribution_percentile_ns(&distribution, 99), 60);
    distribution_free(&distribution);
}

static void counts_of_millions_keep_their_weight(void **state)
{
    (void)state;
    struct distribution values = {0};
    const uint64_t times[][2] = {{10, 3000000}, {20, 2000000}, {10, 1000000}, {30, 4000000}};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        for (uint64_t count = 0; count < times[i][1]; count++)
            assert_true(distribution_add(&values, times[i][0]));
    const unsigned percents[][2] = {{40, 10}, {41, 20}, {60, 20}, {61, 30}};
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        assert_int_equal(distribution_percentile_ns(&values, percents[i][0]), percents[i][1]);
    distribution_free(&values);
}

static void expect_alike(const struct distribution *given, const struct distribution *expected)
{
    assert_int_equal(given->count, expected->count);
    assert_int_equal(given->min_ns, expected->min_ns);
    assert_int_equal(given->max_ns, expected->max_ns);
    for (unsigned percent = 1; expected->count && percent <= 100; percent += 7)
        assert_int_equal(distribution_percentile_ns(given, percent),
                         distribution_percentile_ns(expected, percent));
}

static void many_values_at_once_count_as_they_do_one_by_one(void **state)
{
    (void)state;
    struct distribution together = {0}, apart = {0};
    uint64_t random = 1, values[40];
    for (size_t count = 0; count < COUNT_OF(values); count++) {
        for (size_t i = 0; i <= count; i++)
            distribution_add(&apart, values[i] = 1000 + next_random(&random) % 3000);
        distribution_add_all(&together, values, count);
        distribution_add(&together, values[count]);
        expect_alike(&together, &apart);
        assert_int_equal(distribution_stddev_ns(&together), distribution_stddev_ns(&apart));
    }
    distribution_free(&together);
    distribution_free(&apart);
}

/* The follower is `lag` values behind, and from `stray` on, each of its values is twice as much. */
static bool follower_parts(size_t lag, size_t stray)
{
    struct distribution leader = {0}, leader_alone = {0}, follower_alone = {0};
    struct follower follower = {0};
    uint64_t random = lag, values[100];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = 1000 + next_random(&random) % 3000;
        assert_true(follower_add_to_leader(&follower, &leader, values[i]));
        distribution_add(&leader_alone, values[i]);
        if (i >= lag) {
            uint64_t ns = values[i - lag] * (i - lag >= stray ? 2 : 1);
            assert_true(follower_add(&follower, &leader, ns));
            distribution_add(&follower_alone, ns);
        }
        struct distribution view = follower_view(&follower, &leader);
        expect_alike(&view, &follower_alone);
        expect_alike(&leader, &leader_alone);
    }
    follower_free(&follower);
    distribution_free(&leader);
    distribution_free(&leader_alone);
    distribution_free(&follower_alone);
    return follower.has_parted;
}

static void a_follower_has_its_own_percentiles_and_parts_only_if_it_must(void **state)
{
    (void)state;
    for (size_t lag = 0; lag < 20; lag++) {
        assert_int_equal(follower_parts(lag, SIZE_MAX), lag >= DISTRIBUTION_WAITING);
        for (size_t stray = 0; stray < 30; stray++)
            assert_true(follower_parts(lag, stray));
    }
}

static void busy_time_equals_a_painted_line(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        char line[1100] = {0};
        uint64_t random = seed;
        struct busy_time busy = {0};
        for (int i = 0; i < 40; i++) {
            uint64_t start = next_random(&random) % 1000, length = next_random(&random) % 60;
            memset(line + start, 1, length);
            busy_time_add(&busy, (struct interval){start, start + length}, 1 + i % 3, true);
        }
        uint64_t painted = 0;
        for (size_t i = 0; i < sizeof line; i++)
            painted += (uint64_t)line[i];
        assert_int_equal(busy.busy_ns, painted);
        assert_int_equal(busy.notes, 0);
        busy_time_free(&busy);
    }
}

static void busy_time_is_bounded_and_says_when_it_cannot_know(void **state)
{
    (void)state;
    struct busy_time busy = {0};
    for (uint64_t i = 0; i < 100000; i++)
        busy_time_add(&busy, (struct interval){10 * i, 10 * i + 3}, 1, true);
    assert_int_equal(busy.busy_ns, 300000);
    assert_int_equal(busy.notes, 0);
    assert_true(busy.recent.capacity <= 16384);
    busy_time_add(&busy, (struct interval){0, 1000000}, 2, true);
    assert_int_equal(busy.notes, note_bit(NOTE_OUT_OF_RESOURCES));
    busy_time_free(&busy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_one_percent_of_a_sorted_list),
        cmocka_unit_test(the_deviation_is_the_samples_even_far_from_zero),
        cmocka_unit_test(a_first_value_that_is_far_off_leaves_the_deviation_right),
        cmocka_unit_test(equal_values_keep_their_weight_when_another_comes),
        cmocka_unit_test(counts_of_millions_keep_their_weight),
        cmocka_unit_test(many_values_at_once_count_as_they_do_one_by_one),
        cmocka_unit_test(a_follower_has_its_own_percentiles_and_parts_only_if_it_must),
        cmocka_unit_test(busy_time_equals_a_painted_line),
        cmocka_unit_test(busy_time_is_bounded_and_says_when_it_cannot_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
