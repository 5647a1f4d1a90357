/* Cuts a file into lines, and lines into cells, in fixed memory. Only csv_table.c uses it. */
#ifndef VKLAP_CLI_SUPPORT_CSV_ROWS_H
#define VKLAP_CLI_SUPPORT_CSV_ROWS_H

#include "cli/support/csv_simple_row.h"

#define CSV_ROW_MAX_BYTES (1 << 20)

enum csv_result {
    CSV_GOT,
    CSV_END,
    CSV_UNTERMINATED, /* got, but the file ends with no line end */
    CSV_OPEN_QUOTE,   /* the file ends inside quotes */
    CSV_TOO_LONG,
    CSV_NUL_BYTE,
    CSV_READ_FAILED, /* errno says why */
};

struct csv_rows {
    /* The latest line or row. Both last until the next call that reads. */
    char *line;
    size_t line_bytes; /* without its line end */
    csv_cell_list cells;
    uint64_t row_line; /* where it began, from 1 */
    uint64_t bytes_read;

    int fd;
    bool at_end;
    char *buffer;
    size_t start, end;
    uint64_t lines_read;
    struct csv_parser *parser;
    ARRAY(char) unquoted;
    ARRAY(char) joined; /* the lines of a row, for csv_rows_next_loose */
    bool row_ended;
};

/* Takes over the descriptor. */
void csv_rows_init(struct csv_rows *rows, int fd);
void csv_rows_free(struct csv_rows *rows);

/* The offset in the file of the next line. csv_rows_seek goes back or on to such a one, which had
 * that many lines before it. False if the file cannot do that, and errno says why. */
uint64_t csv_rows_offset(const struct csv_rows *rows);
bool csv_rows_seek(struct csv_rows *rows, uint64_t offset, uint64_t lines_before);

/* Reads one line, whatever quotes it has. csv_rows_split_line may then try each separator on it. */
enum csv_result csv_rows_next_line(struct csv_rows *rows);
void csv_rows_split_line(struct csv_rows *rows, char separator);

/* Reads one row into `cells`, over as many lines as its quotes span. */
enum csv_result csv_rows_next(struct csv_rows *rows, char separator);

/* The shape of the rows of a program that may not double the quotes in one column. */
struct csv_shape {
    char separator;
    size_t columns, text_column;
};

/* As csv_rows_next. A row that is not well-formed is tried with that column's text as it stands.
 * One that is beyond repair ends before the next line that is a whole row. */
enum csv_result csv_rows_next_loose(struct csv_rows *rows, struct csv_shape shape);

#endif
