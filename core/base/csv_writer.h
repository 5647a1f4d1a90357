/* Builds RFC 4180 rows in memory, with no help from the locale. One thread uses a writer at a time.
 *
 * Each cell is followed by a comma, which csv_end_row turns into the line's end. After a shortage
 * of memory `failed` is set and the text is not to be used. */
#ifndef VKLAP_CORE_BASE_CSV_WRITER_H
#define VKLAP_CORE_BASE_CSV_WRITER_H

#include "core/base/array.h"
#include "core/base/decimal.h"

#include <stdint.h>

struct csv_writer {
    ARRAY(char) text;
    bool failed;
};

void csv_number(struct csv_writer *csv, uint64_t value);
void csv_blank(struct csv_writer *csv);
void csv_number_if(struct csv_writer *csv, bool known, uint64_t value);

/* Quotes as needed, repairs UTF-8, and puts ' before what a spreadsheet would take for
 * a formula. */
void csv_text(struct csv_writer *csv, const char *text);

/* The same, always in quotes. A long file needs one such column: DuckDB decides from the first rows
 * whether a file has quotes, and fails on a later one. */
void csv_quoted_text(struct csv_writer *csv, const char *text);

/* Appends cells that need no quoting, such as "frame,start_ns". */
void csv_cells(struct csv_writer *csv, const char *cells);

/* Appends cells or rows that another writer made. */
void csv_append(struct csv_writer *csv, const char *text, size_t bytes);

void csv_end_row(struct csv_writer *csv);
void csv_clear(struct csv_writer *csv);
void csv_writer_free(struct csv_writer *csv);

#endif
