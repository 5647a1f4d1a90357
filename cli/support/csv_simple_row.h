/* The quick way through a row of CSV. A trace is millions of short cells with nothing to unquote or
 * trim, where libcsv's callbacks would take most of the time. Any other row is left to libcsv. */
#ifndef VKLAP_CLI_SUPPORT_CSV_SIMPLE_ROW_H
#define VKLAP_CLI_SUPPORT_CSV_SIMPLE_ROW_H

#include "core/base/array.h"
#include "core/format/schema.h"

/* Digits are read a word at a time, so this many bytes from the text's NUL on must be readable. */
#define CSV_PADDING_BYTES 8

#define CSV_UNREAD (BLANK - 1)

struct csv_cell {
    char *text, *end; /* `end` may not hold a NUL yet */
    uint64_t number;  /* BLANK if the cell is empty, the value of its digits, or else CSV_UNREAD */
};

typedef ARRAY(struct csv_cell) csv_cell_list;

/* Splits the first row of `text`, which it does not change, and returns where the next one begins.
 * NULL if the row has no line end, more cells than `cells` has room for, a cell with space around
 * it, or any quote or line end inside a cell. */
char *csv_split_simple_row(char *text, char separator, csv_cell_list *cells);

#endif
