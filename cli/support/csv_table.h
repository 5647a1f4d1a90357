/* Streams a CSV file by column name, in fixed memory, as people keep such files: separated by
 * commas, semicolons or tabs, with any line ends, a BOM, quoted numbers, moved columns, empty rows,
 * and lines above the header. One thread uses a table at a time.
 *
 *     struct csv_table *table = csv_table_open(path, (const char *[]){"name", "ns", NULL}, 0);
 *     int name = csv_table_column(table, "name"), ns = csv_table_column(table, "ns");
 *     while (csv_table_next(table))
 *         use(csv_table_text(table, name), csv_table_number(table, ns));
 *     return csv_table_close(table);
 *
 * The first fault is printed as FILE:LINE: CAUSE. After it cells read as blank, csv_table_next
 * stops and csv_table_close returns false, so a caller need check only that. A long read shows its
 * progress if stderr is a terminal. */
#ifndef VKLAP_CLI_SUPPORT_CSV_TABLE_H
#define VKLAP_CLI_SUPPORT_CSV_TABLE_H

#include "cli/support/blank.h"

#include <stddef.h>

#define CSV_PREAMBLE_MAX_LINES 1000
#define CSV_NO_COLUMN (-1)

enum csv_table_flags {
    CSV_GUARDED_TEXT = 1,    /* text loses the leading ' that csv_text gave it */
    CSV_GROWING = 2,         /* a last row with no line end is not whole yet, and is left out */
    CSV_SHORT_ROWS = 4,      /* a row may stop early; the rest of it is blank */
    CSV_SILENT = 8,          /* prints no fault: for finding out what kind of file it is */
    CSV_ROW_SEPARATORS = 16, /* a row is one line, and may have another separator than the header */
    CSV_TRIMMED = 32,        /* a cell loses the spaces around it, inside quotes too */
    CSV_SKIP_BAD_ROWS = 64,  /* a fault in a row lasts only until the next */
};

struct csv_table;

/* The header is the first line that has all of `required`, which ends with NULL. Never NULL. */
struct csv_table *csv_table_open(const char *path, const char *const *required, unsigned flags);

/* Frees the table. False if there was a fault. */
bool csv_table_close(struct csv_table *table);

bool csv_table_failed(const struct csv_table *table);

/* With CSV_SKIP_BAD_ROWS: how many rows had a fault. The first few are printed. */
uint64_t csv_table_bad_rows(const struct csv_table *table);

/* Says that the file's writer may not double the quotes in that column, as rocprofv3 does not. */
void csv_table_allow_bare_quotes(struct csv_table *table, int column);

/* Reports a fault of the caller's own finding, in the current row or in an earlier line. The
 * second kind always ends the table. */
void csv_table_fail(struct csv_table *table, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void csv_table_fail_at(struct csv_table *table, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The lines above the header in turn, then NULL. */
const char *csv_table_preamble(const struct csv_table *table, size_t index);

/* Ignores letter case, spaces, '-' and '_'. CSV_NO_COLUMN reads as blank. */
int csv_table_column(struct csv_table *table, const char *name);

/* The header's names in turn, then NULL. */
const char *csv_table_column_name(const struct csv_table *table, int column);

/* Moves to the next row that has something in it. */
bool csv_table_next(struct csv_table *table);
uint64_t csv_table_line(const struct csv_table *table);

/* Where the next row will be looked for. A table of the same file can go straight there. */
struct csv_place {
    uint64_t offset, lines_before;
};

struct csv_place csv_table_place(const struct csv_table *table);
void csv_table_seek(struct csv_table *table, struct csv_place place);

/* Lasts until the next row. It may be ill-formed UTF-8. */
const char *csv_table_text(const struct csv_table *table, int column);

/* A copy with U+FFFD for ill-formed bytes, which the caller frees. */
char *csv_table_copy(const struct csv_table *table, int column);

/* A whole number from 0 to NUMBER_MAX, or BLANK. 12.0 and 1.2E+01 are 12. One that a spreadsheet
 * has rounded, such as 1.23457E+11, costs one warning for the file. */
uint64_t csv_table_number(struct csv_table *table, int column);

/* The same for a point in time, which rounding ruins: that is a fault. */
uint64_t csv_table_instant(struct csv_table *table, int column);

/* The same for a cell that may not be blank. 0 after a fault. */
uint64_t csv_table_id(struct csv_table *table, int column);

struct csv_target {
    int column; /* one that the header has */
    uint64_t *number;
};

/* Reads many numbers at once, which is quicker. False if any cell may need more than that: then
 * read each of them as above. */
bool csv_table_plain_numbers(const struct csv_table *table, const struct csv_target *targets,
                             size_t count);

/* Any finite number, or NaN for blank. The decimal mark may be a comma. */
double csv_table_real(struct csv_table *table, int column);

#endif
