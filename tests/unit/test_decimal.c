#include "core/base/decimal.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static void expect_like_printf(uint64_t value)
{
    char given[DECIMAL_MAX_DIGITS + 1], expected[DECIMAL_MAX_DIGITS + 1];
    *format_decimal(given, value) = '\0';
    snprintf(expected, sizeof expected, "%" PRIu64, value);
    assert_string_equal(given, expected);

    static struct decimal_memo memo;
    *decimal_near(given, &memo, value) = '\0';
    assert_string_equal(given, expected);
}

static void every_length_and_group_of_digits_is_as_printf_has_it(void **state)
{
    (void)state;
    for (uint64_t four_digits = 0; four_digits < 10000; four_digits++)
        for (uint64_t scale = 1; scale <= UINT64_C(1000000000000000); scale *= 10)
            expect_like_printf(four_digits * scale + (four_digits & 1) * (scale - 1));
    for (uint64_t value = UINT64_MAX; value > 0; value /= 3)
        expect_like_printf(value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_and_group_of_digits_is_as_printf_has_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
