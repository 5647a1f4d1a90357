/* Aligned columns that fit the terminal. Cells are made printable as they are added.
 *
 *     static const struct table_column columns[] = {
 *         {"timer", .left = true, .shrinks = true}, {"GPU"}, {"note", .optional = true}, {0}};
 *     struct table table = table_new(columns);
 *     table_add(&table, name);     and so on, row after row
 *     table_print(&table, stdout);
 *     table_free(&table);
 */
#ifndef VKLAP_CLI_SUPPORT_TABLE_H
#define VKLAP_CLI_SUPPORT_TABLE_H

#include "cli/support/terminal.h"
#include "core/base/array.h"

#define TABLE_HEADER SIZE_MAX

struct table_column {
    const char *title; /* NULL ends the list */
    bool left;         /* aligned left */
    bool shrinks;      /* its text may be shortened to fit */
    bool optional;     /* left out if every cell is "" or "-" */
    unsigned drop;     /* a narrow terminal loses the highest first, and never 0 */
    size_t min_width;
};

struct table_cell {
    char *text;
    enum style style;
    size_t indent;
    char *shortened; /* as it was laid out, if it may shrink */
};

struct table {
    const struct table_column *columns; /* borrowed */
    size_t column_count;
    ARRAY(struct table_cell) cells;
    size_t *widths; /* 0 for a column that is left out */
    size_t line_width;
};

struct table table_new(const struct table_column *columns);
void table_free(struct table *table);

/* Each copies the text into the next cell. */
void table_add(struct table *table, const char *text);
void table_add_styled(struct table *table, enum style style, const char *text);
void table_add_indented(struct table *table, enum style style, size_t depth, const char *text);

/* Leaves the rest of a row that has begun empty. */
void table_end_row(struct table *table);

size_t table_row_count(const struct table *table);

void table_print(struct table *table, FILE *out);

/* The rows that it has now, as text or as Markdown. The first part sets the layout and has the
 * header. */
void table_print_part(struct table *table, FILE *out, bool is_markdown, bool is_first);

/* The steps of table_print, for a caller that scrolls. A row, which
 * may be TABLE_HEADER, is printed with no line end. Clearing the rows keeps the layout. */
void table_lay_out(struct table *table, size_t width);
void table_print_row(const struct table *table, size_t row, FILE *out);
void table_clear_rows(struct table *table);

#endif
