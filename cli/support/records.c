#include "cli/support/records.h"

#include "cli/support/blank.h"
#include "cli/support/digits.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"

#include <inttypes.h>
#include <json-c/json.h>
#include <string.h>
#include <unistd.h>

#define NUMBERS_AT_ONCE 16

const char *const format_names[] = {"table", "csv", "json", NULL};
const char *const sheet_format_names[] = {"table", "csv", "json", "markdown", NULL};

char *option_set_sheet_format(const struct option_use *use)
{
    const char *word = spelling_equal(use->value, "md") ? "markdown" : use->value;
    return option_set_word(&(struct option_use){use->option, word, use->field});
}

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

struct records records_begin_compact(FILE *out)
{
    struct records object = records_begin_object(out);
    object.is_compact = true;
    object.to_terminal = false; /* JSON's own escapes are safe there */
    return object;
}

static struct records begin_inner(struct records *outer, const char *name, bool is_object)
{
    records_key(outer, name);
    fputc_unlocked(is_object ? '{' : '[', outer->out);
    return (struct records){outer->out, FORMAT_JSON,       outer->to_terminal,
                            is_object,  outer->is_compact, .rows = 1};
}

struct records records_begin_member(struct records *object, const char *name)
{
    return begin_inner(object, name, true);
}

struct records records_begin_list(struct records *object, const char *name)
{
    return begin_inner(object, name, false);
}

static void put(const struct records *records, const char *text)
{
    fputs_unlocked(text, records->out);
}

char *json_string(const char *text)
{
    char *repaired = must_copy_as_utf8(text);
    json_object *string = must(json_object_new_string(repaired));
    const char *made = json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
    char *quoted = text_printable_json(must((char *)made));
    json_object_put(string);
    free(repaired);
    return quoted;
}

/* Nearly all keys and names need no escape. */
static void write_json_string(const struct records *records, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (*end) {
        char *quoted = json_string(text);
        put(records, quoted);
        free(quoted);
        return;
    }
    fputc_unlocked('"', records->out);
    fwrite_unlocked(text, 1, (size_t)(end - text), records->out);
    fputc_unlocked('"', records->out);
}

static void write_string(struct records *records, const char *text)
{
    char *printable = records->to_terminal ? text_printable(text) : NULL;
    if (records->format == FORMAT_CSV)
        csv_text(&records->csv, printable ? printable : text);
    else
        write_json_string(records, printable ? printable : text);
    free(printable);
}

void records_key(struct records *records, const char *name)
{
    if (records->fields++ > 0)
        fputc_unlocked(',', records->out);
    else if (!records->is_object)
        put(records, records->rows > 1 ? ",\n{" : "\n{");
    if (!records->is_compact)
        put(records, records->is_object ? "\n" : records->fields > 1 ? " " : "");
    write_string(records, name);
    fputc_unlocked(':', records->out);
    if (!records->is_compact)
        fputc_unlocked(' ', records->out);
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
        put(records, literal ? literal : "null");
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

static size_t without_last_blanks(const uint64_t *numbers, size_t count)
{
    while (count > 0 && !known(numbers[count - 1]))
        count--;
    return count;
}

static void write_numbers(struct records *records, const uint64_t *numbers, size_t count)
{
    fputc_unlocked('[', records->out);
    count = without_last_blanks(numbers, count);
    for (size_t i = 0; i < count;) {
        char text[NUMBERS_AT_ONCE * (DECIMAL_MAX_DIGITS + 1)], *out = text;
        for (size_t end = LESSER(count, i + NUMBERS_AT_ONCE); i < end; i++) {
            if (i > 0)
                *out++ = ',';
            out = known(numbers[i]) ? format_decimal(out, numbers[i]) : stpcpy(out, "null");
        }
        fwrite_unlocked(text, 1, (size_t)(out - text), records->out);
    }
    fputc_unlocked(']', records->out);
}

void records_numbers(struct records *records, const char *name, const uint64_t *numbers,
                     size_t count)
{
    records_key(records, name);
    write_numbers(records, numbers, count);
}

void records_number_row(struct records *list, const uint64_t *numbers, size_t count)
{
    put(list, list->rows++ > 1 ? "," : "");
    write_numbers(list, numbers, count);
}

size_t records_numbers_bytes(const uint64_t *numbers, size_t count)
{
    count = without_last_blanks(numbers, count);
    size_t bytes = strlen("[]") + count * strlen(",");
    for (size_t i = 0; i < count; i++)
        bytes += known(numbers[i]) ? count_digits(numbers[i]) : strlen("null");
    return bytes;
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
        fputc_unlocked('}', records->out);
    }
    records->rows++;
    records->fields = 0;
}

void records_end(struct records *records)
{
    bool has_lines = !records->is_compact && (records->is_object || records->rows > 1);
    if (records->format == FORMAT_JSON) {
        put(records, has_lines ? "\n" : "");
        put(records, records->is_object ? "}" : "]");
    }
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
