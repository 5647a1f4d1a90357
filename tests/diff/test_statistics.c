/* Expected values are from the printed table of Student's t, and from SciPy 1.10. */
#include "cli/model/compare/statistics.h"
#include "core/base/array.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define SAMPLE(...) sample_of((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static struct sample sample_of(const double *values, size_t count)
{
    struct sample sample = {0};
    for (size_t i = 0; i < count; i++)
        sample_add(&sample, values[i]);
    return sample;
}

static void assert_near(double value, double expected, double margin)
{
    if (!(fabs(value - expected) <= margin))
        fail_msg("%.12g is not %.12g", value, expected);
}

TEST(critical_values_are_the_tables)
{
    static const double table[][3] = {
        {0.05, 1, 12.706}, {0.05, 2, 4.303},   {0.05, 4, 2.776},    {0.05, 8, 2.306},
        {0.05, 30, 2.042}, {0.05, 120, 1.980}, {0.05, 1e5, 1.960},  {0.01, 1, 63.657},
        {0.01, 8, 3.355},  {0.001, 8, 5.041},  {0.001, 1, 636.619}, {0.5, 10, 0.700},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        assert_near(student_critical(table[i][0], table[i][1]), table[i][2], 0.0006);
}

TEST(tails_are_scipys)
{
    /* 2 * scipy.stats.t.sf(t, freedom) */
    static const double table[][3] = {
        {0, 5, 1},
        {0.1, 3, 0.9266523488008058},
        {-1, 1, 0.5},
        {2.5, 4.37, 0.061530218062844214},
        {7, 8, 0.00011263854912686899},
        {40, 2.5, 0.00014195634290493385},
        {3, 500, 0.0028344918128511394},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        assert_near(student_tails(table[i][0], table[i][1]), table[i][2], table[i][2] * 1e-8);
}

/* scipy.stats.t.interval with Welch's freedom, on values divided by their means; p is 0.0059. */
TEST(interval_is_welchs)
{
    struct sample base = SAMPLE(10.2, 9.8, 10.5, 9.9, 10.1), new = SAMPLE(11.9, 11.1, 12.6, 11.5);
    struct change change = change_between(&base, &new, 0);
    assert_near(change.estimate, 0.165841584158416, 1e-12);
    assert_near(change.low, 0.07499216, 1e-7);
    assert_near(change.high, 0.26436885, 1e-7);
    assert_true(change_is_real(&change, 0.0060));
    assert_false(change_is_real(&change, 0.0058));
    assert_near(change_between(&new, &base, 0).high, 1 / 1.07499216 - 1, 1e-7);
}

/* Each run is 1% slower than the one before, and the new ones are 10% slower besides. */
TEST(a_steady_drift_is_no_noise_and_no_change)
{
    struct sample sides[2] = {{0}}, unplaced[2] = {{0}};
    for (int place = 0; place < 10; place++) {
        double value = (1 + 0.01 * place) * (place % 2 ? 1.1 : 1);
        sample_add_at(&sides[place % 2], value, place);
        sample_add(&unplaced[place % 2], value);
    }
    struct change change = change_between(&sides[0], &sides[1], 0);
    assert_near(change.low, 0.1, 0.001);
    assert_near(change.high, 0.1, 0.001);
    assert_near(change_between(&unplaced[0], &unplaced[1], 0).estimate, 1.1 * 1.05 / 1.04 - 1,
                1e-9);
}

/* Box and Muller's method, on a seeded generator. */
static double normal(unsigned short seed[3])
{
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

/* In 20,000 trials, the share that hold has a deviation of 0.15%. */
TEST(an_interval_holds_the_truth_19_times_in_20)
{
    unsigned short seed[3] = {1, 2, 3};
    for (int has_drift = 0; has_drift < 2; has_drift++) {
        int held = 0;
        for (int trial = 0; trial < 20000; trial++) {
            struct sample sides[2] = {{0}};
            for (int place = 0; place < 10; place++) {
                int side = (place + 1) / 2 % 2;
                double value = (side ? 1.15 : 1) * (1 + 0.011 * place * has_drift);
                sample_add_at(&sides[side], value * (1 + 0.03 * normal(seed)), place * has_drift);
            }
            struct change change = change_between(&sides[0], &sides[1], 0);
            held += change.low <= 0.15 && change.high >= 0.15;
        }
        assert_near(held / 20000.0, 0.953, 0.008); /* Welch's is a little wide with five runs */
    }
}

/* The estimate is 0.1 with an error of 0.04, and 0.05 of that is to spare. With n runs the error is
 * 0.04 * sqrt(5 / n), and t is 2.056 for 14 runs and 2.064 for 13: 0.0491 and 0.0512. */
TEST(runs_to_settle_follow_from_the_table)
{
    struct change change = {.estimate = expm1(0.1), .error = 0.04, .freedom = 8};
    assert_int_equal(runs_to_settle(&change, 5, expm1(0.05), 0.05, 100), 14);
    assert_int_equal(runs_to_settle(&change, 5, expm1(0.05), 0.05, 13), 0);
    change.bias = 0.06;
    assert_int_equal(runs_to_settle(&change, 5, expm1(0.05), 0.05, 100), 0);
}

TEST(equal_runs_are_as_exact_as_their_rounding)
{
    struct sample base = SAMPLE(200, 200, 200), new = SAMPLE(201, 201);
    struct change change = change_between(&base, &new, 0);
    assert_near(change.low, 0.005, 1e-12);
    assert_near(change.high, 0.005, 1e-12);
    change = change_between(&base, &new, 0.01);
    assert_false(change_is_real(&change, 0.05));
    change = change_between(&base, &base, 0);
    assert_false(change_is_real(&change, 0.05));
}

TEST(too_little_gives_no_interval)
{
    struct sample none = {0}, one = SAMPLE(3), two = SAMPLE(1, 2), zeros = SAMPLE(0, 0);
    struct change change = change_between(&two, &one, 0);
    assert_near(change.estimate, 1, 0);
    assert_true(isnan(change.low) && isnan(change.high));
    assert_false(change_is_real(&change, 0.05));
    assert_true(isnan(change_between(&none, &two, 0).estimate));
    assert_true(isnan(change_between(&zeros, &two, 0).estimate));
    assert_near(change_between(&two, &zeros, 0).estimate, -1, 0);
    assert_true(isnan(change_in_count(&two, &one, 0).low));
}

TEST(levels_add_up_to_one_in_twenty)
{
    assert_near(level_among(3, 0.7) + level_among(3, 0.3) + level_among(3, 0), 0.05, 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_values_are_the_tables),
        cmocka_unit_test(tails_are_scipys),
        cmocka_unit_test(interval_is_welchs),
        cmocka_unit_test(a_steady_drift_is_no_noise_and_no_change),
        cmocka_unit_test(an_interval_holds_the_truth_19_times_in_20),
        cmocka_unit_test(runs_to_settle_follow_from_the_table),
        cmocka_unit_test(equal_runs_are_as_exact_as_their_rounding),
        cmocka_unit_test(too_little_gives_no_interval),
        cmocka_unit_test(levels_add_up_to_one_in_twenty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
