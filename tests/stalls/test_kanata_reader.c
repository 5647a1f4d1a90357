#include "cli/foreign/import/kanata.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static bool read_text(struct kanata_log *log, const char *text)
{
    char path[64];
    int fd = memfd_create("log", 0);
    assert_int_equal(write(fd, text, strlen(text)), strlen(text));
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    assert_true(kanata_is_log(path));
    bool read = kanata_read(log, path);
    close(fd);
    return read;
}

static void expect_stage(const struct kanata_op *op, size_t index, const char *name, uint64_t start,
                         uint64_t end)
{
    assert_string_equal(op->stages.items[index].name, name);
    assert_int_equal(op->stages.items[index].start, start);
    assert_int_equal(op->stages.items[index].end, end);
}

static void stages_end_at_the_next_at_retirement_or_with_the_log(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "Kanata\t0004\nC=\t90\nI\t0\t0\t0\nL\t0\t0\tadd r1\nS\t0\t0\tF\nC\t2\nS\t0\t0\tX\n"
        "I\t1\t1\t0\nW\t1\t0\t0\nS\t1\t1\tstl\nC\t3\nR\t0\t0\t1\nC\t4\n",
        "\xef\xbb\xbfKanata\t0004  \r\n\r\nI\t0\t0\t0\t\r\nL\t0\t0\tadd r1\r\ns\t0\t0\tF "
        "\r\nC\t2\t\t\r\n"
        "S 0 0  X\r\nI 1 1 0\r\nW 1 0 0\r\nS 1 1 stl\r\nC 3\r\nR 0 0 1\r\nC 4",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct kanata_log log;
        assert_true(read_text(&log, forms[i]));
        assert_int_equal(log.problem_count, 1);
        assert_string_equal(log.problems.items[0].text, "id 1 never retires");
        assert_int_equal(log.ops.count, 2);
        const struct kanata_op *first = log.ops.items, *second = first + 1;
        assert_string_equal(first->label, "add r1");
        assert_true(first->flushed && !second->flushed);
        expect_stage(first, 0, "F", 0, 2);
        expect_stage(first, 1, "X", 2, 5);
        expect_stage(second, 0, "stl", 2, 9);
        assert_int_equal(first->stages.items[1].state, STAGE_ENDED);
        assert_int_equal(second->stages.items[0].state, STAGE_UNFINISHED);
        assert_int_equal(second->producers.count, 1);
        assert_int_equal(second->producers.items[0], 0);
        kanata_free(&log);
    }
}

static void problems_have_their_lines(void **state)
{
    (void)state;
    static const struct kanata_problem expected[] = {
        {7, "overlapping stages"}, {8, "unknown stage"},         {9, "unknown id 5"},
        {10, "unknown id 6"},      {11, "the number of cycles"}, {12, "unknown command"},
        {2, "id 0 never retires"},
    };
    struct kanata_log log;
    assert_true(read_text(&log, "Kanata\t0004\nI\t0\t0\t0\nS\t0\t0\tF\nC\t1\nS\t0\t0\tD\nC\t1\n"
                                "E\t0\t0\tF\nE\t0\t0\tWb\nS\t5\t0\tF\nW\t0\t6\t0\nC\t-1\nQ\t0\n"));
    assert_int_equal(log.problems.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(log.problems.items[i].line, expected[i].line);
        assert_memory_equal(log.problems.items[i].text, expected[i].text, strlen(expected[i].text));
    }
    kanata_free(&log);
}

static void a_line_past_the_limit_is_refused(void **state)
{
    (void)state;
    static char text[KANATA_MAX_LINE_BYTES + 100];
    memset(stpcpy(text, "Kanata\t0004\n"), 'L', KANATA_MAX_LINE_BYTES + 1);
    struct kanata_log log;
    assert_false(read_text(&log, text));
    kanata_free(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_end_at_the_next_at_retirement_or_with_the_log),
        cmocka_unit_test(problems_have_their_lines),
        cmocka_unit_test(a_line_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
