#include "core/base/csv_writer.h"

#include "core/base/utf8.h"

#include <string.h>

/* Returns where a cell of up to `bytes` may be written, or NULL. */
static char *begin_cell(struct csv_writer *csv, size_t bytes)
{
    if (!ARRAY_RESERVE(csv->text, bytes + 1)) {
        csv->failed = true;
        return NULL;
    }
    return csv->text.items + csv->text.count;
}

static void end_cell(struct csv_writer *csv, char *end)
{
    *end++ = ',';
    csv->text.count = (size_t)(end - csv->text.items);
}

void csv_number(struct csv_writer *csv, uint64_t value)
{
    char *out = begin_cell(csv, DECIMAL_MAX_DIGITS);
    if (out)
        end_cell(csv, format_decimal(out, value));
}

void csv_blank(struct csv_writer *csv)
{
    char *out = begin_cell(csv, 0);
    if (out)
        end_cell(csv, out);
}

void csv_number_if(struct csv_writer *csv, bool known, uint64_t value)
{
    if (known)
        csv_number(csv, value);
    else
        csv_blank(csv);
}

static bool needs_guard(const char *text)
{
    return *text && strchr("=+-@'\t\r", *text);
}

static void write_text(struct csv_writer *csv, const char *text, bool quoted)
{
    size_t length = strlen(text);
    char *out = begin_cell(csv, 3 * length + 3);
    if (!out)
        return;

    if (quoted)
        *out++ = '"';
    if (needs_guard(text))
        *out++ = '\'';
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        out += utf8_repair(out, text, (size_t)(quote - text));
        out = mempcpy(out, "\"\"", 2);
    }
    out += utf8_repair(out, text, strlen(text));
    if (quoted)
        *out++ = '"';
    end_cell(csv, out);
}

void csv_text(struct csv_writer *csv, const char *text)
{
    /* Spreadsheets in some regions split on semicolons or tabs. Some readers trim spaces, and some
     * would take the guard for a quote. */
    write_text(csv, text,
               strpbrk(text, ",\"\r\n;\t") || needs_guard(text) || *text == ' ' ||
                   (*text && text[strlen(text) - 1] == ' '));
}

void csv_quoted_text(struct csv_writer *csv, const char *text)
{
    write_text(csv, text, *text != '\0');
}

void csv_cells(struct csv_writer *csv, const char *cells)
{
    size_t length = strlen(cells);
    char *out = begin_cell(csv, length);
    if (out)
        end_cell(csv, mempcpy(out, cells, length));
}

void csv_append(struct csv_writer *csv, const char *text, size_t bytes)
{
    char *out = bytes ? begin_cell(csv, bytes) : NULL;
    if (out)
        csv->text.count = (size_t)((char *)mempcpy(out, text, bytes) - csv->text.items);
}

void csv_end_row(struct csv_writer *csv)
{
    if (csv->text.count > 0)
        csv->text.items[csv->text.count - 1] = '\n';
}

void csv_clear(struct csv_writer *csv)
{
    csv->text.count = 0;
    csv->failed = false;
}

void csv_writer_free(struct csv_writer *csv)
{
    ARRAY_FREE(csv->text);
}
