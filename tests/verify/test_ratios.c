/* The verdict on made-up rounds. The limits are those of docs/verify.md. */
#include "cli/commands/verify/attempts.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

static const struct ratio_round right = {1e6, 4e6, 1e6};
static const struct ratio_round late = {1e6, 1e6, 4e6};

/* The first `odd_count` rounds are `odd`, and the others are right. */
static enum line_verdict verdict_of(struct ratio_round odd, size_t odd_count, bool is_sized)
{
    struct ratio_round rounds[LAPS_ROUNDS];
    for (size_t i = 0; i < LAPS_ROUNDS; i++)
        rounds[i] = i < odd_count ? odd : right;
    struct line line = {0};
    judge_ratios(&(struct laps){.is_sized = is_sized}, rounds, &line);
    line_free(&line);
    return line.verdict;
}

TEST(a_few_disturbed_rounds_leave_it_ok)
{
    assert_int_equal(verdict_of(late, 0, true), VERDICT_OK);
    assert_int_equal(verdict_of(late, 7, true), VERDICT_OK);
}

TEST(wrong_takes_15_rounds_that_are_far_out)
{
    assert_int_equal(verdict_of(late, 14, true), VERDICT_OPEN);
    assert_int_equal(verdict_of(late, 15, true), VERDICT_WRONG);
    assert_int_equal(verdict_of((struct ratio_round){1e6, 39e6, 1e6}, 16, true), VERDICT_OPEN);
    assert_int_equal(verdict_of((struct ratio_round){1e6, 41e6, 1e6}, 16, true), VERDICT_WRONG);
}

TEST(work_that_stayed_too_small_proves_no_fault)
{
    assert_int_equal(verdict_of(late, 16, false), VERDICT_OPEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_disturbed_rounds_leave_it_ok),
        cmocka_unit_test(wrong_takes_15_rounds_that_are_far_out),
        cmocka_unit_test(work_that_stayed_too_small_proves_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
