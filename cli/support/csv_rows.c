#include "cli/support/csv_rows.h"

#include "cli/support/memory.h"

#include <csv.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define READ_BYTES (64 << 10)
#define BUFFER_BYTES (CSV_ROW_MAX_BYTES + 2 * READ_BYTES + CSV_PADDING_BYTES)
#define LOOSE_ROW_MAX_LINES 256
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void csv_rows_init(struct csv_rows *rows, int fd)
{
    *rows = (struct csv_rows){
        .fd = fd,
        .buffer = must(malloc(BUFFER_BYTES)),
        .parser = must_calloc(1, sizeof *rows->parser),
    };
    memset(rows->buffer, 0, CSV_PADDING_BYTES);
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
    ARRAY_FREE(rows->joined);
    close(rows->fd);
}

/* Moves the unread bytes to the front, appends more, and ends them with NULs. */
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
    memset(rows->buffer + rows->end, 0, CSV_PADDING_BYTES);
    return true;
}

uint64_t csv_rows_offset(const struct csv_rows *rows)
{
    return rows->bytes_read - (rows->end - rows->start);
}

bool csv_rows_seek(struct csv_rows *rows, uint64_t offset, uint64_t lines_before)
{
    if (offset == csv_rows_offset(rows))
        return true;
    rows->bytes_read = offset;
    rows->lines_read = lines_before;
    rows->start = rows->end = 0;
    return lseek(rows->fd, (off_t)offset, SEEK_SET) >= 0 && refill(rows);
}

static enum csv_result read_line(struct csv_rows *rows)
{
    bool has_nul = false;
    size_t length = 0;
    for (;;) {
        const char *line = rows->buffer + rows->start;
        size_t unread = rows->end - rows->start;
        length += strcspn(line + length, "\r\n");
        if (length > CSV_ROW_MAX_BYTES)
            return has_nul ? CSV_NUL_BYTE : CSV_TOO_LONG;

        /* One byte past the line's end is needed, to tell CR from CRLF. */
        if (length + 1 >= unread && !rows->at_end) {
            if (!refill(rows))
                return CSV_READ_FAILED;
        } else if (length == unread || line[length] == '\n' || line[length] == '\r') {
            break;
        } else {
            has_nul = true;
            length++;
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
    for (size_t at = 0; at < rows->unquoted.count;) {
        char *text = rows->unquoted.items + at;
        size_t length = strlen(text);
        MUST_PUSH(rows->cells, (struct csv_cell){text, text + length, CSV_UNREAD});
        at += length + 1;
    }
}

void csv_rows_split_line(struct csv_rows *rows, char separator)
{
    begin_parse(rows, separator);
    parse(rows, rows->line, rows->line_bytes);
    end_parse(rows);
}

/* Moves past the row that csv_split_simple_row has split. */
static enum csv_result take_simple_row(struct csv_rows *rows, const char *next)
{
    rows->start = (size_t)(next - rows->buffer);
    rows->row_line = ++rows->lines_read;
    return CSV_GOT;
}

/* Each line end becomes LF, but a lone CR, which inside quotes is a label's own. */
static const char *line_end(const struct csv_rows *rows)
{
    const char *end = rows->line + rows->line_bytes;
    return end[0] == '\r' && end[1] != '\n' ? "\r" : "\n";
}

enum csv_result csv_rows_next(struct csv_rows *rows, char separator)
{
    const char *next = csv_split_simple_row(rows->buffer + rows->start, separator, &rows->cells);
    if (next)
        return take_simple_row(rows, next);

    enum csv_result result = csv_rows_next_line(rows);
    if (result != CSV_GOT && result != CSV_UNTERMINATED)
        return result;
    begin_parse(rows, separator);
    for (size_t row_bytes = 0; result == CSV_GOT || result == CSV_UNTERMINATED;) {
        parse(rows, rows->line, rows->line_bytes);
        parse(rows, line_end(rows), 1);
        row_bytes += rows->line_bytes + 1;
        if (rows->row_ended)
            break;
        result = row_bytes > CSV_ROW_MAX_BYTES ? CSV_TOO_LONG : read_line(rows);
    }
    end_parse(rows);
    return result == CSV_END ? CSV_OPEN_QUOTE : result;
}

/* Whether the text is one row with no quote left open and, if `strictly`, no stray one. */
static bool split_text(struct csv_rows *rows, const char *text, size_t length, char separator,
                       bool strictly)
{
    begin_parse(rows, separator);
    csv_set_opts(rows->parser, CSV_REPALL_NL | (strictly ? CSV_STRICT : 0));
    bool is_row = csv_parse(rows->parser, text, length, on_cell, on_row, rows) == length &&
                  !rows->row_ended &&
                  csv_parse(rows->parser, "\n", 1, on_cell, on_row, rows) == 1 && rows->row_ended;
    csv_set_opts(rows->parser, CSV_REPALL_NL);
    end_parse(rows);
    return is_row;
}

/* No other cell has a separator in it, so counting those from both ends finds the text. */
static bool split_around_text(struct csv_rows *rows, const char *row, size_t length,
                              struct csv_shape shape)
{
    const char *text = row, *end = row + length;
    for (size_t column = 0; column < shape.text_column; column++) {
        if (!(text = memchr(text, shape.separator, (size_t)(end - text))))
            return false;
        text++;
    }
    for (size_t column = shape.text_column + 1; column < shape.columns; column++)
        if (!(end = memrchr(text, shape.separator, (size_t)(end - text))))
            return false;
    if (end - text < 2 || *text++ != '"' || *--end != '"')
        return false;
    /* Text that has the row's own first cell in it is two rows that ran together. */
    const char *first_end = memchr(row, shape.separator, (size_t)(text - row));
    if (*row == '"' && first_end &&
        memmem(text, (size_t)(end - text), row, (size_t)(first_end + 1 - row)))
        return false;

    char *mended = must(malloc(2 * length)), *out = mended;
    for (const char *at = row; at < row + length; at++) {
        if (*at == '"' && at >= text && at < end)
            *out++ = '"';
        *out++ = *at;
    }
    bool is_row = split_text(rows, mended, (size_t)(out - mended), shape.separator, true);
    free(mended);
    return is_row && rows->cells.count == shape.columns;
}

static bool is_whole_row(struct csv_rows *rows, const char *text, size_t length,
                         struct csv_shape shape)
{
    return (split_text(rows, text, length, shape.separator, true) &&
            rows->cells.count == shape.columns) ||
           split_around_text(rows, text, length, shape);
}

static void join(struct csv_rows *rows, const char *text, size_t length)
{
    MUST_RESERVE(rows->joined, length + 1);
    memcpy(rows->joined.items + rows->joined.count, text, length);
    rows->joined.count += length;
}

/* Adds lines to the current one until they make a row. */
static enum csv_result join_lines(struct csv_rows *rows, struct csv_shape shape)
{
    rows->joined.count = 0;
    join(rows, rows->line, rows->line_bytes);
    for (int lines = 1; lines < LOOSE_ROW_MAX_LINES; lines++) {
        join(rows, line_end(rows), 1);
        enum csv_result result =
            rows->joined.count > CSV_ROW_MAX_BYTES ? CSV_TOO_LONG : read_line(rows);
        if (result != CSV_GOT && result != CSV_UNTERMINATED)
            return result == CSV_END ? CSV_OPEN_QUOTE : result;
        join(rows, rows->line, rows->line_bytes);
        if (split_text(rows, rows->joined.items, rows->joined.count, shape.separator, true))
            return result;
        if (is_whole_row(rows, rows->line, rows->line_bytes, shape)) {
            rows->start = (size_t)(rows->line - rows->buffer);
            rows->lines_read--;
            break;
        }
        if (split_around_text(rows, rows->joined.items, rows->joined.count, shape))
            return result;
    }
    return CSV_OPEN_QUOTE;
}

enum csv_result csv_rows_next_loose(struct csv_rows *rows, struct csv_shape shape)
{
    const char *next =
        csv_split_simple_row(rows->buffer + rows->start, shape.separator, &rows->cells);
    if (next && rows->cells.count == shape.columns)
        return take_simple_row(rows, next);

    enum csv_result result = csv_rows_next_line(rows);
    if (result != CSV_GOT && result != CSV_UNTERMINATED)
        return result;
    const char *line = rows->line;
    size_t length = rows->line_bytes;
    if (!is_whole_row(rows, line, length, shape) &&
        !split_text(rows, line, length, shape.separator, true) &&
        !(split_text(rows, line, length, shape.separator, false) &&
          rows->cells.count == shape.columns))
        return join_lines(rows, shape);
    return result;
}
