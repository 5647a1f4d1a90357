/* Opening a table searches its first lines for the header, trying each separator, and the one
 * that finds the required columns is used for the rest. csv_rows.c splits the rows, and the
 * functions here turn cells into numbers, or into a message that names the cause. */
#include "cli/support/csv_table.h"

#include "cli/support/csv_rows.h"
#include "cli/support/memory.h"
#include "cli/support/progress.h"
#include "cli/support/terminal.h"
#include "core/base/log.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define SEPARATORS ",;\t"
#define NUMBER_MAX_BYTES 64
#define BAD_ROWS_SHOWN 5
#define ROWS_BETWEEN_PROGRESS 4096

/* A spreadsheet's general format shows 11 digits, and saves what it shows. */
#define SPREADSHEET_ROUNDS_FROM 1e11L

struct csv_table {
    char *path;
    unsigned flags;
    bool failed;
    bool is_in_rows, only_row_failed;
    uint64_t bad_rows;
    int bare_quotes_column;
    bool warned_of_rounding;
    char separator;
    struct csv_rows rows;
    text_list preamble, names;
    struct progress progress;
};

static void print_at(struct csv_table *table, uint64_t line, const char *cause)
{
    if (table->flags & CSV_SILENT)
        return;
    progress_end(&table->progress);
    char *shown = text_printable(cause);
    if (line > 0)
        log_line("%s:%" PRIu64 ": %s", table->path, line, shown);
    else
        log_line("%s: %s", table->path, shown);
    free(shown);
}

static void fail(struct csv_table *table, uint64_t line, bool only_row, const char *format,
                 va_list arguments)
{
    char cause[512];
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): wrong when several files are checked */
    vsnprintf(cause, sizeof cause, format, arguments);
    if (!table->failed && (!only_row || table->bad_rows++ < BAD_ROWS_SHOWN))
        print_at(table, line, cause);
    table->only_row_failed = only_row && (!table->failed || table->only_row_failed);
    table->failed = true;
    table->rows.cells.count = 0;
}

void csv_table_fail(struct csv_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(table, table->rows.row_line, table->is_in_rows && (table->flags & CSV_SKIP_BAD_ROWS),
         format, arguments);
    va_end(arguments);
}

void csv_table_fail_at(struct csv_table *table, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(table, line, false, format, arguments);
    va_end(arguments);
}

/* Whether there is a line or row to use. */
static bool accept(struct csv_table *table, enum csv_result result)
{
    bool growing = table->flags & CSV_GROWING;
    bool is_last = table->rows.at_end && table->rows.start == table->rows.end;
    if (result == CSV_GOT || result == CSV_UNTERMINATED)
        return result == CSV_GOT || !growing;
    if (result == CSV_OPEN_QUOTE && !growing)
        csv_table_fail(table, "a quote in this row is never closed");
    if (result == CSV_NUL_BYTE && !(growing && is_last))
        csv_table_fail(table, "a NUL byte: this is not UTF-8 text; save it as CSV in UTF-8");
    if (result == CSV_TOO_LONG)
        csv_table_fail_at(table, table->rows.row_line,
                          "the row is longer than the limit of %d MiB, or has an open quote",
                          CSV_ROW_MAX_BYTES >> 20);
    if (result == CSV_READ_FAILED)
        csv_table_fail_at(table, 0, "%s", strerror(errno));
    return false;
}

static bool same_name(const char *header, const char *name)
{
    for (;; header++, name++) {
        header += strspn(header, " -_");
        name += strspn(name, " -_");
        if (!*name || tolower((unsigned char)*header) != tolower((unsigned char)*name))
            return !*name && !*header;
    }
}

/* How many of the names the split line has. Sets `missing` to one that it lacks, or NULL. */
static size_t count_names(const struct csv_rows *rows, const char *const *names,
                          const char **missing)
{
    size_t found = 0;
    *missing = NULL;
    for (; *names; names++) {
        size_t cell = 0;
        while (cell < rows->cells.count && !same_name(rows->cells.items[cell].text, *names))
            cell++;
        if (cell < rows->cells.count)
            found++;
        else if (!*missing)
            *missing = *names;
    }
    return found;
}

static void trim_cells(struct csv_table *table)
{
    for (size_t i = 0; table->flags & CSV_TRIMMED && i < table->rows.cells.count; i++) {
        struct csv_cell *cell = &table->rows.cells.items[i];
        while (cell->text < cell->end && *cell->text == ' ')
            cell->text++;
        while (cell->text < cell->end && cell->end[-1] == ' ')
            cell->end--;
    }
}

/* How many there are without the empty ones at the end. */
static size_t count_filled(const csv_cell_list *cells)
{
    size_t filled = cells->count;
    while (filled > 0 && cells->items[filled - 1].text == cells->items[filled - 1].end)
        filled--;
    return filled;
}

static void keep_header(struct csv_table *table, char separator)
{
    trim_cells(table);
    table->separator = separator;
    table->rows.cells.count = count_filled(&table->rows.cells);
    for (int column = 0; (size_t)column < table->rows.cells.count; column++)
        MUST_PUSH(table->names, csv_table_copy(table, column));
}

static void find_header(struct csv_table *table, const char *const *required)
{
    struct csv_rows *rows = &table->rows;
    size_t best_found = 0;
    uint64_t best_line = 1;
    const char *best_missing = required[0];
    while (table->preamble.count <= CSV_PREAMBLE_MAX_LINES &&
           rows->bytes_read <= 2 * CSV_ROW_MAX_BYTES && accept(table, csv_rows_next_line(rows))) {
        for (const char *separator = SEPARATORS; *separator; separator++) {
            const char *missing = NULL;
            csv_rows_split_line(rows, *separator);
            size_t found = count_names(rows, required, &missing);
            if (!missing) {
                keep_header(table, *separator);
                return;
            }
            if (found > best_found) {
                best_found = found;
                best_line = rows->row_line;
                best_missing = missing;
            }
        }
        MUST_PUSH(table->preamble, must(strndup(rows->line, rows->line_bytes)));
    }

    if (best_found > 0)
        csv_table_fail_at(table, best_line, "the header has no column '%s'", best_missing);
    else if (table->preamble.count > 0)
        csv_table_fail_at(table, 1, "found no header with a column '%s'", best_missing);
    else if (!(table->flags & CSV_GROWING))
        csv_table_fail_at(table, 1, "the file is empty");
}

struct csv_table *csv_table_open(const char *path, const char *const *required, unsigned flags)
{
    struct csv_table *table = must_calloc(1, sizeof *table);
    table->path = must_strdup(path);
    table->flags = flags;
    table->bare_quotes_column = CSV_NO_COLUMN;

    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool opened = fd >= 0 && fstat(fd, &status) == 0;
    if (!opened)
        csv_table_fail_at(table, 0, "%s", strerror(errno));
    csv_rows_init(&table->rows, fd);
    if (opened) {
        progress_begin(&table->progress, basename(table->path), (uint64_t)status.st_size);
        find_header(table, required);
    }
    return table;
}

bool csv_table_close(struct csv_table *table)
{
    bool succeeded = !table->failed || table->only_row_failed;
    progress_end(&table->progress);
    text_list_free(&table->preamble);
    text_list_free(&table->names);
    csv_rows_free(&table->rows);
    free(table->path);
    free(table);
    return succeeded;
}

bool csv_table_failed(const struct csv_table *table)
{
    return table->failed;
}

uint64_t csv_table_bad_rows(const struct csv_table *table)
{
    return table->bad_rows;
}

void csv_table_allow_bare_quotes(struct csv_table *table, int column)
{
    table->bare_quotes_column = column;
}

const char *csv_table_preamble(const struct csv_table *table, size_t index)
{
    return index < table->preamble.count ? table->preamble.items[index] : NULL;
}

int csv_table_column(struct csv_table *table, const char *name)
{
    int found = CSV_NO_COLUMN;
    for (int column = 0; (size_t)column < table->names.count; column++) {
        if (!same_name(table->names.items[column], name))
            continue;
        if (found != CSV_NO_COLUMN)
            csv_table_fail_at(table, table->preamble.count + 1, "two columns are named '%s'", name);
        found = column;
    }
    return found;
}

const char *csv_table_column_name(const struct csv_table *table, int column)
{
    return (size_t)column < table->names.count ? table->names.items[column] : NULL;
}

/* Splits with the separator of the row before or, if that gives too few cells, the best one. */
static enum csv_result read_row(struct csv_table *table)
{
    struct csv_rows *rows = &table->rows;
    if (table->bare_quotes_column != CSV_NO_COLUMN)
        return csv_rows_next_loose(rows, (struct csv_shape){table->separator, table->names.count,
                                                            (size_t)table->bare_quotes_column});
    if (!(table->flags & CSV_ROW_SEPARATORS))
        return csv_rows_next(rows, table->separator);

    enum csv_result result = csv_rows_next_line(rows);
    if (result != CSV_GOT && result != CSV_UNTERMINATED)
        return result;
    csv_rows_split_line(rows, table->separator);
    size_t most = rows->cells.count;
    if (most >= table->names.count)
        return result;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        csv_rows_split_line(rows, *separator);
        if (rows->cells.count > most) {
            most = rows->cells.count;
            table->separator = *separator;
        }
    }
    csv_rows_split_line(rows, table->separator);
    return result;
}

static bool find_row(struct csv_table *table)
{
    struct csv_rows *rows = &table->rows;
    while (!table->failed && table->separator && accept(table, read_row(table))) {
        if (rows->row_line % ROWS_BETWEEN_PROGRESS == 0)
            progress_show(&table->progress, rows->bytes_read);

        trim_cells(table);
        size_t cells = rows->cells.count;
        /* Most rows are whole and begin with a number, so their empty cells need no counting. */
        if (cells == table->names.count && cells > 0 && rows->cells.items[0].number <= NUMBER_MAX)
            return true;
        size_t filled = count_filled(&rows->cells);
        if (filled == 0)
            continue;
        if (filled > table->names.count ||
            (cells < table->names.count && !(table->flags & CSV_SHORT_ROWS)))
            csv_table_fail(table, "the row has %zu cell%s, and the header has %zu", cells,
                           cells == 1 ? "" : "s", table->names.count);
        return !table->failed;
    }
    return false;
}

bool csv_table_next(struct csv_table *table)
{
    table->is_in_rows = true;
    do {
        table->failed &= !table->only_row_failed;
        table->only_row_failed = false;
        if (find_row(table))
            return true;
    } while (table->only_row_failed);
    return false;
}

uint64_t csv_table_line(const struct csv_table *table)
{
    return table->rows.row_line;
}

struct csv_place csv_table_place(const struct csv_table *table)
{
    return (struct csv_place){csv_rows_offset(&table->rows), table->rows.lines_read};
}

void csv_table_seek(struct csv_table *table, struct csv_place place)
{
    if (!csv_rows_seek(&table->rows, place.offset, place.lines_before))
        csv_table_fail_at(table, 0, "%s", strerror(errno));
}

static const char *cell(const struct csv_table *table, int column)
{
    if ((size_t)column >= table->rows.cells.count)
        return "";
    *table->rows.cells.items[column].end = '\0';
    return table->rows.cells.items[column].text;
}

const char *csv_table_text(const struct csv_table *table, int column)
{
    const char *text = cell(table, column);
    return text + (text[0] == '\'' && (table->flags & CSV_GUARDED_TEXT));
}

char *csv_table_copy(const struct csv_table *table, int column)
{
    return must_copy_as_utf8(csv_table_text(table, column));
}

static void fail_cell(struct csv_table *table, int column, const char *cause)
{
    csv_table_fail(table, "%s is '%.60s', %s", table->names.items[column], cell(table, column),
                   cause);
}

/* Reads any plain or scientific notation. NaN if the cell is blank or at fault. */
static long double parse_decimal(struct csv_table *table, int column)
{
    const char *text = cell(table, column);
    text += strspn(text, " ");
    if (!*text)
        return NAN;

    char number[NUMBER_MAX_BYTES];
    size_t length = strspn(text, "0123456789.,+-eE");
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    char *comma = strchr(number, ',');
    if (comma)
        *comma = '.';
    char *end = NULL;
    long double value = strtold(number, &end);
    if ((size_t)(end - number) == length && !text[length + strspn(text + length, " ")] &&
        isfinite(value))
        return value;

    bool is_grouped = !text[strspn(text, "0123456789.,' \xc2\xa0\xe2\x80\xaf")];
    fail_cell(table, column,
              is_grouped ? "which is not a plain number; save it without thousands separators"
                         : "which is not a number");
    return NAN;
}

/* 5,000 and 5.000 are five in some countries and five thousand in others. */
static bool may_be_grouped(const char *text, const char *marks)
{
    size_t whole = strspn(text, "0123456789");
    return whole >= 1 && whole <= 3 && text[0] != '0' && text[whole] &&
           strchr(marks, text[whole]) && strspn(text + whole + 1, "0123456789") == 3 &&
           !strpbrk(text, "eE");
}

static bool lost_digits(const char *text, long double value)
{
    size_t digits = 0;
    for (; *text && *text != 'e' && *text != 'E'; text++)
        digits += isdigit((unsigned char)*text) != 0;
    return value >= SPREADSHEET_ROUNDS_FROM && value >= powl(10, (long double)digits);
}

static uint64_t parse_unusual_number(struct csv_table *table, int column, bool must_be_exact)
{
    const char *text = cell(table, column);
    long double value = parse_decimal(table, column);
    if (isnan(value))
        return BLANK;

    if (may_be_grouped(text + strspn(text, " "), ".,")) {
        fail_cell(table, column, "which is ambiguous; save it without thousands separators");
    } else if (value < 0 || value > (long double)NUMBER_MAX || value != floorl(value)) {
        fail_cell(table, column, "which is not a whole number from 0 to 2^63 - 1");
    } else if (must_be_exact && lost_digits(text, value)) {
        fail_cell(table, column, "which has lost digits; save the column as whole numbers");
    } else if (!table->warned_of_rounding && lost_digits(text, value)) {
        table->warned_of_rounding = true;
        print_at(table, csv_table_line(table),
                 "warning: large numbers have lost digits, as in a spreadsheet");
    }
    return table->failed ? BLANK : (uint64_t)value;
}

static uint64_t parse_number(struct csv_table *table, int column, bool must_be_exact)
{
    const csv_cell_list *cells = &table->rows.cells;
    if ((size_t)column < cells->count && cells->items[column].number != CSV_UNREAD)
        return cells->items[column].number;
    const char *text = cell(table, column);
    if (!*text)
        return BLANK;
    uint64_t value = 0;
    size_t length = 0;
    for (; length < 19 && text[length] >= '0' && text[length] <= '9'; length++)
        value = value * 10 + (uint64_t)(text[length] - '0');
    if (!text[length] && value <= NUMBER_MAX)
        return value;
    return parse_unusual_number(table, column, must_be_exact);
}

uint64_t csv_table_number(struct csv_table *table, int column)
{
    return parse_number(table, column, false);
}

bool csv_table_plain_numbers(const struct csv_table *table, const struct csv_target *targets,
                             size_t count)
{
    const struct csv_cell *cells = table->rows.cells.items;
    if (table->rows.cells.count < table->names.count)
        return false;
    for (size_t i = 0; i < count; i++)
        if ((*targets[i].number = cells[targets[i].column].number) == CSV_UNREAD)
            return false;
    return true;
}

uint64_t csv_table_instant(struct csv_table *table, int column)
{
    return parse_number(table, column, true);
}

uint64_t csv_table_id(struct csv_table *table, int column)
{
    uint64_t id = parse_number(table, column, true);
    if (!known(id)) {
        const char *name = csv_table_column_name(table, column);
        csv_table_fail(table, "%s is blank", name ? name : "a cell");
    }
    return or_zero(id);
}

double csv_table_real(struct csv_table *table, int column)
{
    double value = (double)parse_decimal(table, column);
    if (isinf(value))
        fail_cell(table, column, "which is too large");
    else if (table->separator == ',' && may_be_grouped(cell(table, column), ","))
        fail_cell(table, column, "which is ambiguous; save it without thousands separators");
    return table->failed ? NAN : value;
}
