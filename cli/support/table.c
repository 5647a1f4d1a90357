#include "cli/support/table.h"

#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/order.h"

#include <string.h>

#define GAP 2
#define INDENT_PER_LEVEL 2

/* Columns are dropped before a name gets less room than the first, and it never gets less than the
 * second. */
#define COMFORTABLE_NAME_WIDTH 32
#define SMALLEST_NAME_WIDTH 6

/* With no limit on the line, one long name would otherwise push every row's numbers out
 * of sight. */
#define WIDEST_PADDED_NAME 72

struct table table_new(const struct table_column *columns)
{
    struct table table = {.columns = columns};
    while (columns[table.column_count].title)
        table.column_count++;
    table.widths = must_calloc(table.column_count, sizeof *table.widths);
    return table;
}

void table_clear_rows(struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        free(table->cells.items[i].text);
        free(table->cells.items[i].shortened);
    }
    table->cells.count = 0;
}

void table_free(struct table *table)
{
    table_clear_rows(table);
    ARRAY_FREE(table->cells);
    free(table->widths);
}

void table_add_indented(struct table *table, enum style style, size_t depth, const char *text)
{
    MUST_PUSH(table->cells,
              (struct table_cell){text_printable(text), style, depth * INDENT_PER_LEVEL, NULL});
}

void table_add_styled(struct table *table, enum style style, const char *text)
{
    table_add_indented(table, style, 0, text);
}

void table_add(struct table *table, const char *text)
{
    table_add_indented(table, STYLE_PLAIN, 0, text);
}

void table_end_row(struct table *table)
{
    while (table->cells.count % table->column_count != 0)
        table_add(table, "");
}

size_t table_row_count(const struct table *table)
{
    return table->cells.count / table->column_count;
}

static struct table_cell cell_at(const struct table *table, size_t row, size_t column)
{
    if (row == TABLE_HEADER)
        return (struct table_cell){(char *)table->columns[column].title, STYLE_BOLD, 0, NULL};
    return table->cells.items[row * table->column_count + column];
}

static size_t natural_width(const struct table *table, size_t index)
{
    const struct table_column *column = &table->columns[index];
    size_t width = greater(greater(column->min_width, 1), text_width(column->title));
    bool has_content = false;
    for (size_t row = 0; row < table_row_count(table); row++) {
        struct table_cell cell = cell_at(table, row, index);
        width = greater(width, cell.indent + text_width(cell.text));
        has_content |= *cell.text && strcmp(cell.text, SHOWN_BLANK) != 0;
    }
    return has_content || !column->optional ? width : 0;
}

static size_t width_of(const struct table *table, size_t column, size_t name_width)
{
    return lesser(table->widths[column], table->columns[column].shrinks ? name_width : SIZE_MAX);
}

static size_t needed_width(const struct table *table, size_t name_width)
{
    size_t total = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->widths[i] > 0)
            total += width_of(table, i, name_width) + (total > 0 ? GAP : 0);
    return total;
}

static bool drop_column(struct table *table)
{
    size_t victim = 0;
    unsigned highest = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->widths[i] > 0 && table->columns[i].drop > highest) {
            highest = table->columns[i].drop;
            victim = i;
        }
    }
    if (highest > 0)
        table->widths[victim] = 0;
    return highest > 0;
}

static void shorten_column(struct table *table, size_t column)
{
    size_t count = table_row_count(table), width = table->widths[column];
    struct fitted_text *texts = must_calloc(count, sizeof *texts);
    for (size_t row = 0; row < count; row++) {
        struct table_cell cell = cell_at(table, row, column);
        texts[row] = (struct fitted_text){cell.text, width - lesser(cell.indent, width / 2), NULL};
    }
    texts_fit(texts, count);
    for (size_t row = 0; row < count; row++) {
        struct table_cell *cell = &table->cells.items[row * table->column_count + column];
        free(cell->shortened);
        cell->shortened = texts[row].fitted;
    }
    free(texts);
}

void table_lay_out(struct table *table, size_t width)
{
    table->line_width = width;
    for (size_t i = 0; i < table->column_count; i++)
        table->widths[i] = natural_width(table, i);
    while (needed_width(table, COMFORTABLE_NAME_WIDTH) > width && drop_column(table))
        continue;

    size_t name_width = width == UNLIMITED_WIDTH ? WIDEST_PADDED_NAME : lesser(width, UINT16_MAX);
    while (name_width > SMALLEST_NAME_WIDTH && needed_width(table, name_width) > width)
        name_width--;
    for (size_t i = 0; i < table->column_count; i++)
        table->widths[i] = width_of(table, i, name_width);
    for (size_t i = 0; i < table->column_count && width != UNLIMITED_WIDTH; i++)
        if (table->columns[i].shrinks && table->widths[i] > 0)
            shorten_column(table, i);
}

void table_print_row(const struct table *table, size_t row, FILE *out)
{
    size_t printed = 0;
    size_t start = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        size_t width = table->widths[i];
        if (width == 0)
            continue;
        struct table_cell cell = cell_at(table, row, i);
        char *shortened = NULL;
        if (table->columns[i].shrinks && table->line_width != UNLIMITED_WIDTH) {
            cell.indent = lesser(cell.indent, width / 2);
            shortened = cell.shortened ? NULL : text_shortened(cell.text, width - cell.indent);
            cell.text = shortened ? shortened : cell.shortened;
        }

        size_t used = text_width(cell.text);
        size_t at = start + (table->columns[i].left ? cell.indent : width - lesser(used, width));
        at = printed > 0 ? greater(at, printed + GAP) : at;
        if (used > 0 && at + used <= table->line_width) {
            fprintf(out, "%*s", (int)(at - printed), "");
            print_styled(out, cell.style, cell.text);
            printed = at + used;
        }
        free(shortened);
        start += width + GAP;
    }
}

static void print_markdown_row(const struct table *table, size_t row, FILE *out)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->widths[i] == 0)
            continue;
        struct table_cell cell = cell_at(table, row, i);
        fputs("| ", out);
        for (size_t space = 0; space < cell.indent; space++)
            fputs("&nbsp;", out);
        print_as_markdown(out, cell.text);
        fputc(' ', out);
    }
    fputs(row == TABLE_HEADER ? "|\n" : "", out);
    for (size_t i = 0; row == TABLE_HEADER && i < table->column_count; i++)
        if (table->widths[i] > 0)
            fputs(table->columns[i].left ? "|:---" : "|---:", out);
    fputc('|', out);
}

void table_print_part(struct table *table, FILE *out, bool is_markdown, bool is_first)
{
    if (is_first)
        table_lay_out(table, is_markdown ? UNLIMITED_WIDTH : terminal_width(out));
    for (size_t row = is_first ? TABLE_HEADER : 0; row != table_row_count(table); row++) {
        (is_markdown ? print_markdown_row : table_print_row)(table, row, out);
        fputc('\n', out);
    }
}

void table_print(struct table *table, FILE *out)
{
    table_print_part(table, out, false, true);
}
