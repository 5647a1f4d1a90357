#include "cli/support/records.h"

#include "cli/support/blank.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"

#include <inttypes.h>
#include <json-c/json.h>
#include <string.h>
#include <unistd.h>

const char *const format_names[] = {"table", "csv", "json", NULL};

struct records records_begin(FILE *out, enum format format)
{
    if (format == FORMAT_JSON)
        fputc('[', out);
    return (struct records){.out = out, .format = format, .to_terminal = isatty(fileno(out))};
}

struct records records_begin_object(FILE *out)
{
    fputc('{', out);
    return (struct records){.out = out,
                            .format = FORMAT_JSON,
                            .to_terminal = isatty(fileno(out)),
                            .is_object = true,
                            .rows = 1};
}

struct records records_begin_list(struct records *object, const char *name)
{
    records_key(object, name);
    struct records list = records_begin(object->out, FORMAT_JSON);
    records_end_row(&list);
    return list;
}

char *records_json_string(const char *text)
{
    char *repaired = must_copy_as_utf8(text);
    json_object *string = must(json_object_new_string(repaired));
    const char *made = json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
    char *quoted = text_printable_json(must((char *)made));
    json_object_put(string);
    free(repaired);
    return quoted;
}

static void write_string(struct records *records, const char *text)
{
    char *printable = records->to_terminal ? text_printable(text) : NULL;
    if (records->format == FORMAT_CSV) {
        csv_text(&records->csv, printable ? printable : text);
    } else {
        char *quoted = records_json_string(printable ? printable : text);
        fputs(quoted, records->out);
        free(quoted);
    }
    free(printable);
}

void records_key(struct records *records, const char *name)
{
    if (records->is_object)
        fputs(records->fields > 0 ? ",\n" : "\n", records->out);
    else
        fputs(records->fields > 0 ? ", " : records->rows > 1 ? ",\n{" : "\n{", records->out);
    records->fields++;
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        write_string(records, name);
    else
        fprintf(records->out, "\"%s\"", name);
    fputs(": ", records->out);
}

/* Whether the field's value is to follow. */
static bool begin_field(struct records *records, const char *name)
{
    if (records->rows == 0 && records->format == FORMAT_CSV)
        write_string(records, name);
    if (records->rows > 0 && records->format == FORMAT_JSON)
        records_key(records, name);
    return records->rows > 0;
}

/* `literal` is NULL for a blank. */
static void write_literal(struct records *records, const char *name, const char *literal)
{
    if (!begin_field(records, name))
        return;
    if (records->format == FORMAT_CSV)
        csv_cells(&records->csv, literal ? literal : "");
    else
        fputs(literal ? literal : "null", records->out);
}

void records_text(struct records *records, const char *name, const char *text)
{
    if (begin_field(records, name))
        write_string(records, text ? text : "");
}

void records_own_text(struct records *records, const char *name, char *text)
{
    records_text(records, name, text);
    free(text);
}

void records_number(struct records *records, const char *name, uint64_t number)
{
    char digits[DECIMAL_MAX_DIGITS + 1];
    *format_decimal(digits, number) = '\0';
    write_literal(records, name, known(number) ? digits : NULL);
}

void records_real(struct records *records, const char *name, double number)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number);
    write_literal(records, name, isfinite(number) ? digits : NULL);
}

void records_flag(struct records *records, const char *name, bool flag)
{
    write_literal(records, name, flag ? "true" : "false");
}

char *notes_text(note_set notes)
{
    char *text = NULL;
    for (enum note note = 0; notes && note < NOTE_COUNT; note++)
        if (notes & note_bit(note))
            must_append(&text, " ", "%s", note_name(note));
    return text ? text : must_strdup("");
}

void records_notes(struct records *records, const char *name, note_set notes)
{
    records_own_text(records, name, notes_text(notes));
}

void records_end_row(struct records *records)
{
    if (records->format == FORMAT_CSV) {
        csv_end_row(&records->csv);
        if (records->csv.failed)
            out_of_memory();
        fwrite(records->csv.text.items, 1, records->csv.text.count, records->out);
        csv_clear(&records->csv);
    } else if (records->rows > 0) {
        fputc('}', records->out);
    }
    records->rows++;
    records->fields = 0;
}

void records_end(struct records *records)
{
    if (records->format == FORMAT_JSON)
        fputs(records->is_object ? "\n}" : records->rows > 1 ? "\n]" : "]", records->out);
    csv_writer_free(&records->csv);
}

void records_end_output(struct records *records)
{
    records_end(records);
    if (records->format == FORMAT_JSON)
        fputc('\n', records->out);
}

void records_texts(struct records *object, const char *name, const text_list *texts)
{
    struct records list = records_begin_list(object, name);
    for (size_t i = 0; i < texts->count; i++) {
        records_text(&list, "text", texts->items[i]);
        records_end_row(&list);
    }
    records_end(&list);
}

void records_cells(struct records *records, const struct file_schema *schema, const void *row)
{
    for (size_t i = 0; i < schema->column_count; i++) {
        const struct schema_column *column = &schema->columns[i];
        const void *member = (const char *)row + column->offset;
        switch (column->type) {
        case CELL_NUMBER:
        case CELL_INSTANT:
        case CELL_ID:
            records_number(records, column->name, *(const uint64_t *)member);
            break;
        case CELL_WORD:
        case CELL_TEXT:
        case CELL_QUOTED:
            records_text(records, column->name, *(const char *const *)member);
            break;
        case CELL_NOTES:
            records_notes(records, column->name, *(const note_set *)member);
            break;
        case CELL_TENTHS:
        case CELL_HUNDREDTHS:
            records_real(
                records, column->name,
                known_ratio(*(const uint64_t *)member, column->type == CELL_TENTHS ? 10 : 100));
            break;
        }
    }
}
