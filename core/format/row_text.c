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

void csv_row(struct csv_writer *csv, const struct file_schema *schema, const void *row)
{
    for (size_t i = 0; i < schema->column_count; i++) {
        const struct schema_column *column = &schema->columns[i];
        const void *member = (const char *)row + column->offset;
        const uint64_t *number = member;
        const char *const *text = member;
        switch (column->type) {
        case CELL_NUMBER:
        case CELL_INSTANT:
        case CELL_ID:
            csv_number_if(csv, *number != BLANK, *number);
            break;
        case CELL_WORD:
            csv_cells(csv, *text);
            break;
        case CELL_TEXT:
            csv_text(csv, *text);
            break;
        case CELL_QUOTED:
            csv_quoted_text(csv, *text);
            break;
        case CELL_NOTES:
            csv_notes(csv, *(const note_set *)member);
            break;
        case CELL_TENTHS:
        case CELL_HUNDREDTHS:
            put_percentage(csv, column->type, *number);
            break;
        }
    }
}
