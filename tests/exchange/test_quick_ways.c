/* The quick ways in which long files are read, sorted and written, each against the library that it
 * stands in for, on seeded random input. */
#include "cli/foreign/export/disk_sort.h"
#include "cli/foreign/export/duration_texts.h"
#include "cli/foreign/export/keyed_sort.h"
#include "cli/support/csv_simple_row.h"
#include "cli/support/digits.h"
#include "cli/support/units.h"
#include "tests/exchange/random_below.h"

#include <csv.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MAX_CELLS 64
#define LINE_BYTES 256

/* As likely to have any one number of bits as another. */
static uint64_t random_number(uint64_t *seed, unsigned most_bits)
{
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 16 | random_below(seed, 1 << 16);
    return bits >> (63 - random_below(seed, most_bits));
}

struct library_row {
    char cells[MAX_CELLS][LINE_BYTES];
    size_t count, rows;
};

static void on_cell(void *text, size_t length, void *context)
{
    struct library_row *row = context;
    snprintf(row->cells[row->count++], LINE_BYTES, "%.*s", (int)length, length ? (char *)text : "");
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    ((struct library_row *)context)->rows++;
}

static void check_cell(const struct csv_cell *cell, const char *expected)
{
    size_t length = strlen(expected);
    assert_int_equal(cell->end - cell->text, length);
    assert_memory_equal(cell->text, expected, length);
    if (cell->number == CSV_UNREAD)
        return;
    assert_int_equal(strspn(expected, "0123456789"), length);
    assert_int_equal(cell->number, length ? strtoull(expected, NULL, 10) : BLANK);
}

static void check_row(const char *line, const char *next, char separator,
                      const csv_cell_list *cells)
{
    static struct library_row row;
    row.count = row.rows = 0;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)separator);
    size_t bytes = (size_t)(next - line);
    assert_int_equal(csv_parse(&parser, line, bytes, on_cell, on_row, &row), bytes);
    csv_free(&parser);
    assert_false(next[-1] == '\r' && (*next == '\n' || *next == '\0'));
    if (row.rows == 0) /* libcsv gives no cell for an empty line */
        on_cell(NULL, 0, &row);
    assert_true(row.rows <= 1);
    assert_int_equal(cells->count, row.count);
    for (size_t i = 0; i < row.count; i++)
        check_cell(&cells->items[i], row.cells[i]);
}

static void test_a_simple_row_has_the_cells_that_libcsv_gives(void **unused)
{
    (void)unused;
    static const char *const parts[] = {",",        ",",     ",",        ",",    ";",   "\t",
                                        " ",        "\"",    "\"a, b\"", "\"\"", "0",   "7",
                                        "42",       "90817", "12345678", "/",    ":",   "x",
                                        "\xc3\xa9", "\xb5",  "\r",       "\n",   "\r\n"};
    struct csv_cell room[MAX_CELLS];
    uint64_t seed = 1, simple = 0;
    for (int trial = 0; trial < 300000; trial++) {
        char line[LINE_BYTES] = "", *end = line, separator = ",,;\t"[trial % 4];
        for (uint64_t left = random_below(&seed, 12); left > 0; left--)
            end = stpcpy(end, parts[random_below(&seed, COUNT_OF(parts))]);
        *end = random_below(&seed, 8) > 0 ? '\n' : '\0';
        csv_cell_list cells = {room, 0, trial % 16 == 0 ? 2 : MAX_CELLS};
        const char *next = csv_split_simple_row(line, separator, &cells);
        assert_true(cells.count <= cells.capacity);
        if (next)
            check_row(line, next, separator, &cells);
        simple += next != NULL;
    }
    assert_true(simple > 100000);
}

static void test_the_rows_of_a_capture_are_simple(void **unused)
{
    (void)unused;
    struct csv_cell room[MAX_CELLS];
    uint64_t seed = 2;
    for (int trial = 0; trial < 20000; trial++) {
        uint64_t number = random_number(&seed, 53); /* up to 16 digits */
        char line[LINE_BYTES] = "";
        int bytes = snprintf(line, sizeof line, "%" PRIu64 ",,\"queue 0.0\",s1 s2,%" PRIu64 "%s",
                             number, number, trial % 2 ? "\n" : "\r\n");
        csv_cell_list cells = {room, 0, MAX_CELLS};
        assert_ptr_equal(csv_split_simple_row(line, ',', &cells), line + bytes);
        assert_int_equal(room[0].number, number);
        assert_int_equal(room[1].number, BLANK);
        assert_int_equal(room[4].number, number);
    }
}

static int compare_keyed(const void *first, const void *second)
{
    const struct keyed *a = first, *b = second;
    return a->key != b->key ? compare_numbers(a->key, b->key) : compare_numbers(a->value, b->value);
}

static void test_a_keyed_sort_is_stable(void **unused)
{
    (void)unused;
    static struct keyed items[3000], expected[3000];
    uint64_t seed = 3;
    for (unsigned trial = 0; trial < 256; trial++) {
        size_t count = random_below(&seed, trial % 3 ? COUNT_OF(items) : 100);
        uint64_t least = random_number(&seed, 64);
        for (size_t i = 0; i < count; i++)
            items[i] = expected[i] =
                (struct keyed){least + random_number(&seed, 1 + trial % 64), i};
        keyed_sort(items, count);
        qsort(expected, count, sizeof *expected, compare_keyed);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(compare_keyed(&items[i], &expected[i]), 0);
    }
}

/* It has `number` in each word after its head. */
struct record {
    struct sort_head head;
    uint64_t number;
};

static int compare_records(const void *first, const void *second)
{
    const struct record *a = first, *b = second;
    int order = compare_numbers(a->head.first, b->head.first);
    order = order ? order : compare_numbers(a->head.second, b->head.second);
    order = order ? order : compare_numbers(a->head.third, b->head.third);
    return order ? order : compare_numbers(a->number, b->number);
}

static size_t words_of(const struct sort_head *head)
{
    return (head->bytes - sizeof *head) / sizeof(uint64_t);
}

/* Each first key is `spread` at most past its place. Each record has `least_words` or more. */
static void check_disk_sort(size_t count, uint64_t spread, size_t least_words)
{
    size_t most_words = words_of(&(struct sort_head){.bytes = SORT_RECORD_MAX_BYTES});
    struct record *expected = calloc(count + 1, sizeof *expected);
    struct disk_sort *sort = disk_sort_new();
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++) {
        size_t words = least_words + random_below(&seed, most_words - least_words + 1);
        struct sort_head *head = disk_sort_room(sort);
        head->first = (i + random_below(&seed, spread)) / 256;
        head->second = random_below(&seed, 3);
        head->third = (uint32_t)random_below(&seed, 3);
        head->bytes = (uint32_t)(sizeof *head + words * sizeof(uint64_t));
        for (size_t word = 0; word < words; word++)
            ((uint64_t *)(head + 1))[word] = i;
        expected[i] = (struct record){*head, i};
        disk_sort_add(sort);
    }
    qsort(expected, count, sizeof *expected, compare_records);
    for (size_t i = 0; i < count; i++) {
        const struct sort_head *head = disk_sort_take(sort);
        assert_non_null(head);
        assert_memory_equal(head, &expected[i], sizeof expected[i]);
        assert_int_equal(((const uint64_t *)(head + 1))[words_of(head) - 1], expected[i].number);
    }
    assert_null(disk_sort_take(sort));
    assert_true(disk_sort_free(sort));
    free(expected);
}

static void test_a_disk_sort_is_stable(void **unused)
{
    (void)unused;
    check_disk_sort(0, 1, 1);
    check_disk_sort(100, 1000, 1);
    check_disk_sort(100000, 5000, 1);
    check_disk_sort(100000, 1000000, 1);
    /* The largest records, which fill a whole number of chunks and leave none in memory. */
    check_disk_sort(8192, 1000000, words_of(&(struct sort_head){.bytes = SORT_RECORD_MAX_BYTES}));
}

static void test_a_kept_duration_is_the_one_that_would_be_shown(void **unused)
{
    (void)unused;
    static struct duration_texts memory;
    uint64_t seed = 5;
    for (int trial = 0; trial < 200000; trial++) {
        /* Every other one is at or beside a half of its third digit. */
        uint64_t near_half = 10 * (100 + random_below(&seed, 900)) + 5;
        for (uint64_t zeros = random_below(&seed, 11); zeros > 0; zeros--)
            near_half *= 10;
        uint64_t ns = trial == 0  ? BLANK
                      : trial % 2 ? random_number(&seed, 63)
                                  : near_half + random_below(&seed, 3) - 1;
        const struct short_piece *text = duration_text(&memory, ns);
        assert_string_equal(text->text, show_duration(ns).text);
        assert_int_equal(text->bytes, strlen(text->text));
    }
}

static void test_digits_are_counted_as_printf_writes_them(void **unused)
{
    (void)unused;
    uint64_t power = 1;
    for (int zeros = 0; zeros < DECIMAL_MAX_DIGITS; zeros++, power *= 10)
        for (uint64_t number = power - 1; number <= power; number++)
            assert_int_equal(count_digits(number), snprintf(NULL, 0, "%" PRIu64, number));
    for (uint64_t number = UINT64_MAX; number > 0; number >>= 1)
        assert_int_equal(count_digits(number), snprintf(NULL, 0, "%" PRIu64, number));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_simple_row_has_the_cells_that_libcsv_gives),
        cmocka_unit_test(test_the_rows_of_a_capture_are_simple),
        cmocka_unit_test(test_a_keyed_sort_is_stable),
        cmocka_unit_test(test_a_disk_sort_is_stable),
        cmocka_unit_test(test_a_kept_duration_is_the_one_that_would_be_shown),
        cmocka_unit_test(test_digits_are_counted_as_printf_writes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
