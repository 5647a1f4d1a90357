#include "cli/support/sheet.h"

#include "cli/support/memory.h"

#include <stdarg.h>
#include <stdlib.h>

static void begin_block(struct sheet *sheet)
{
    if (sheet->has_begun)
        fputc('\n', sheet->out);
    sheet->has_begun = true;
    sheet->is_in_list = false;
}

static void print_markdown_line(FILE *out, const char *text)
{
    char *printable = text_printable(text);
    print_as_markdown(out, printable);
    fputc('\n', out);
    free(printable);
}

void sheet_line(struct sheet *sheet, enum style style, const char *heading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_format_list(format, arguments);
    va_end(arguments);
    if (sheet->is_markdown) {
        if (*heading || !sheet->is_in_list)
            begin_block(sheet);
        sheet->is_in_list = !*heading;
        fprintf(sheet->out, *heading ? "**%s:** " : "- %s", heading);
        print_markdown_line(sheet->out, text);
    } else {
        print_paragraph(sheet->out, style, heading, sheet->indent, "%s", text);
    }
    sheet->has_begun = true;
    free(text);
}

void sheet_gap(struct sheet *sheet)
{
    if (!sheet->is_markdown)
        begin_block(sheet);
}

void sheet_remark(struct sheet *sheet, const char *text)
{
    if (!text)
        return;
    begin_block(sheet);
    if (sheet->is_markdown)
        print_markdown_line(sheet->out, text);
    else
        print_paragraph(sheet->out, STYLE_PLAIN, "", 0, "%s", text);
}

void sheet_table_part(struct sheet *sheet, struct table *table, bool is_first)
{
    if (is_first)
        begin_block(sheet);
    table_print_part(table, sheet->out, sheet->is_markdown, is_first);
    table_clear_rows(table);
}

void sheet_table(struct sheet *sheet, struct table *table)
{
    if (table_row_count(table) > 0)
        sheet_table_part(sheet, table, true);
}
