#include "cli/support/csv_rows.h"

#include "cli/support/memory.h"

#include <csv.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define READ_BYTES (64 << 10)
#define BUFFER_BYTES (CSV_ROW_MAX_BYTES + 2 * READ_BYTES)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void csv_rows_init(struct csv_rows *rows, int fd)
{
    *rows = (struct csv_rows){
        .fd = fd,
        .buffer = must(malloc(BUFFER_BYTES)),
        .parser = must_calloc(1, sizeof *rows->parser),
    };
    rows->buffer[0] = '\0';
    csv_init(rows->parser, CSV_REPALL_NL);
    csv_set_blk_size(rows->parser, READ_BYTES);
}

void csv_rows_free(struct csv_rows *rows)
{
    csv_free(rows->parser);
    free(rows->parser);
    free(rows->buffer);
    ARRAY_FREE(rows->cells);
    ARRAY_FREE(rows->unquoted);
    close(rows->fd);
}

/* Moves the unread bytes to the front, appends more, and ends them with a NUL. */
static bool refill(struct csv_rows *rows)
{
    rows->end -= rows->start;
    memmove(rows->buffer, rows->buffer + rows->start, rows->end);
    rows->start = 0;

    ssize_t got = TEMP_FAILURE_RETRY(read(rows->fd, rows->buffer + rows->end, READ_BYTES));
    if (got < 0)
        return false;
    rows->at_end = got == 0;
    rows->bytes_read += (size_t)got;
    rows->end += (size_t)got;
    rows->buffer[rows->end] = '\0';
    return true;
}

static enum csv_result read_line(struct csv_rows *rows)
{
    bool has_nul = false;
    size_t length = 0;
    rows->line_is_plain = true;
    for (;;) {
        const char *line = rows->buffer + rows->start;
        size_t unread = rows->end - rows->start;
        length += strcspn(line + length, rows->line_is_plain ? "\r\n\" \t" : "\r\n");
        if (length > CSV_ROW_MAX_BYTES)
            return has_nul ? CSV_NUL_BYTE : CSV_TOO_LONG;

        /* One byte past the line's end is needed, to tell CR from CRLF. */
        if (length + 1 >= unread && !rows->at_end) {
            if (!refill(rows))
                return CSV_READ_FAILED;
        } else if (length == unread || line[length] == '\n' || line[length] == '\r') {
            break;
        } else {
            has_nul |= line[length++] == '\0';
            rows->line_is_plain = false;
        }
    }
    if (rows->start == rows->end)
        return CSV_END;

    char *end = rows->buffer + rows->start + length;
    size_t end_bytes = end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0';
    rows->line = rows->buffer + rows->start;
    rows->line_bytes = length;
    rows->start += length + end_bytes;
    if (rows->lines_read++ == 0 && strncmp(rows->line, BYTE_ORDER_MARK, 3) == 0) {
        rows->line += 3;
        rows->line_bytes -= 3;
    }
    return has_nul ? CSV_NUL_BYTE : end_bytes ? CSV_GOT : CSV_UNTERMINATED;
}

enum csv_result csv_rows_next_line(struct csv_rows *rows)
{
    rows->row_line = rows->lines_read + 1;
    return read_line(rows);
}

static void on_cell(void *text, size_t length, void *context)
{
    struct csv_rows *rows = context;
    MUST_RESERVE(rows->unquoted, length + 1);
    if (length > 0)
        memcpy(rows->unquoted.items + rows->unquoted.count, text, length);
    rows->unquoted.count += length;
    rows->unquoted.items[rows->unquoted.count++] = '\0';
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    ((struct csv_rows *)context)->row_ended = true;
}

static void begin_parse(struct csv_rows *rows, char separator)
{
    csv_set_delim(rows->parser, (unsigned char)separator);
    rows->unquoted.count = 0;
    rows->row_ended = false;
}

static void parse(struct csv_rows *rows, const char *text, size_t length)
{
    if (csv_parse(rows->parser, text, length, on_cell, on_row, rows) != length)
        out_of_memory();
}

static void end_parse(struct csv_rows *rows)
{
    csv_fini(rows->parser, on_cell, on_row, rows);
    rows->cells.count = 0;
    for (size_t at = 0; at < rows->unquoted.count; at += strlen(rows->unquoted.items + at) + 1)
        MUST_PUSH(rows->cells, rows->unquoted.items + at);
}

void csv_rows_split_line(struct csv_rows *rows, char separator)
{
    begin_parse(rows, separator);
    parse(rows, rows->line, rows->line_bytes);
    end_parse(rows);
}

/* A trace is millions of short cells with nothing to unquote or trim, where libcsv's callbacks
 * would take most of the time. */
static void split_plain_line(struct csv_rows *rows, char separator)
{
    rows->cells.count = 0;
    MUST_RESERVE(rows->cells, rows->line_bytes + 1);
    char **cell = rows->cells.items;
    char *end = rows->line + rows->line_bytes;
    *cell++ = rows->line;
    for (char *at = rows->line; at < end; at++) {
        if (*at == separator) {
            *at = '\0';
            *cell++ = at + 1;
        }
    }
    *end = '\0';
    rows->cells.count = (size_t)(cell - rows->cells.items);
}

enum csv_result csv_rows_next(struct csv_rows *rows, char separator)
{
    enum csv_result result = csv_rows_next_line(rows);
    if (result != CSV_GOT && result != CSV_UNTERMINATED)
        return result;
    if (rows->line_is_plain) {
        split_plain_line(rows, separator);
        return result;
    }

    begin_parse(rows, separator);
    for (size_t row_bytes = 0; result == CSV_GOT || result == CSV_UNTERMINATED;) {
        /* Each line end becomes LF, but a lone CR, which inside quotes is a label's own. */
        const char *end = rows->line + rows->line_bytes;
        parse(rows, rows->line, rows->line_bytes);
        parse(rows, end[0] == '\r' && end[1] != '\n' ? "\r" : "\n", 1);
        row_bytes += rows->line_bytes + 1;
        if (rows->row_ended)
            break;
        result = row_bytes > CSV_ROW_MAX_BYTES ? CSV_TOO_LONG : read_line(rows);
    }
    end_parse(rows);
    return result == CSV_END ? CSV_OPEN_QUOTE : result;
}
