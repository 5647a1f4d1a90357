#include "core/format/row_text.h"

#include "core/base/quantity.h"

void csv_header(struct csv_writer *csv, const struct file_schema *schema)
{
    for (size_t i = 0; i < schema->column_count; i++)
        csv_cells(csv, schema->columns[i].name);
}

static void put_percentage(struct csv_writer *csv, enum cell_type type, uint64_t parts)
{
    char text[QUANTITY_TEXT_BYTES] = "";
    if (parts != BLANK && type == CELL_HUNDREDTHS) {
        quantity_format(parts, 100, text);
    } else if (parts != BLANK) {
        char *end = format_decimal(text, parts / 10);
        end[0] = '.';
        end[1] = (char)('0' + parts % 10);
        end[2] = '\0';
    }
    csv_cells(csv, text);
}

static bool is_number(const struct schema_column *column)
{
    return column->type == CELL_NUMBER || column->type == CELL_INSTANT || column->type == CELL_ID;
}

/* Most cells are numbers, so room is made once for all that stand together. Returns the column
 * after them. */
static const struct schema_column *put_numbers(struct csv_writer *csv,
                                               const struct schema_column *column,
                                               const struct schema_column *end, const void *row)
{
    if (!ARRAY_RESERVE(csv->text, (size_t)(end - column) * (DECIMAL_MAX_DIGITS + 1))) {
        csv->failed = true;
        return end;
    }
    char *out = csv->text.items + csv->text.count;
    for (; column < end && is_number(column); column++) {
        const uint64_t *number = (const void *)((const char *)row + column->offset);
        if (*number != BLANK)
            out = format_decimal(out, *number);
        *out++ = ',';
    }
    csv->text.count = (size_t)(out - csv->text.items);
    return column;
}

static void put_other(struct csv_writer *csv, enum cell_type type, const void *member)
{
    const char *const *text = member;
    if (type == CELL_WORD)
        csv_cells(csv, *text);
    else if (type == CELL_TEXT)
        csv_text(csv, *text);
    else if (type == CELL_QUOTED)
        csv_quoted_text(csv, *text);
    else if (type == CELL_NOTES)
        csv_notes(csv, *(const note_set *)member);
    else
        put_percentage(csv, type, *(const uint64_t *)member);
}

void csv_row(struct csv_writer *csv, const struct file_schema *schema, const void *row)
{
    const struct schema_column *column = schema->columns, *end = column + schema->column_count;
    while (column < end) {
        if (is_number(column)) {
            column = put_numbers(csv, column, end, row);
        } else {
            put_other(csv, column->type, (const char *)row + column->offset);
            column++;
        }
    }
}
