/* Rows for other programs, as CSV or as a JSON array of objects, written as they come.
 *
 * One function lists a row's fields. Its first call, on any row, only names the columns:
 *
 *     struct records records = records_begin(stdout, format);
 *     write_row(&records, &blank_row);     calls records_text and so on, then records_end_row
 *     for (each row)
 *         write_row(&records, row);
 *     records_end(&records);
 *
 * This is the one writer of JSON: objects, lists and arrays of numbers nest as the functions below
 * say. BLANK and NaN are an empty cell or null. On a terminal, text is made printable. */
#ifndef VKLAP_CLI_SUPPORT_RECORDS_H
#define VKLAP_CLI_SUPPORT_RECORDS_H

#include "cli/support/memory.h"
#include "cli/support/values.h"
#include "core/format/notes.h"
#include "core/format/schema.h"

#include <stdio.h>

enum format {
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
};

/* In that order, then NULL. The first list has no Markdown. */
extern const char *const format_names[], *const sheet_format_names[];
option_setter option_set_sheet_format;

/* --format, for an enum format at that offset. */
#define FORMAT_OPTION(at)                                                                          \
    {                                                                                              \
        "format", "FORMAT", "table (the default), csv or json", option_set_word, at,               \
            .words = format_names                                                                  \
    }

/* The same for a command whose table is a sheet. */
#define SHEET_FORMAT_OPTION(at)                                                                    \
    {                                                                                              \
        "format", "FORMAT", "table (the default), markdown, csv or json", option_set_sheet_format, \
            at, .words = sheet_format_names                                                        \
    }

static inline bool format_is_sheet(enum format format)
{
    return format == FORMAT_TABLE || format == FORMAT_MARKDOWN;
}

struct records {
    FILE *out;
    enum format format;
    bool to_terminal;
    bool is_object;  /* one JSON object, and no header */
    bool is_compact; /* no spaces, and a line only for each row of a list */
    uint64_t rows;   /* the header too */
    size_t fields;   /* so far in this row */
    struct csv_writer csv;
};

struct records records_begin(FILE *out, enum format format);

/* One JSON object: give its fields once, then call records_end. */
struct records records_begin_object(FILE *out);

/* The same for a large file that no person will read. */
struct records records_begin_compact(FILE *out);

/* Begins a field that is an object. */
struct records records_begin_member(struct records *object, const char *name);

/* Begins a field of a JSON object that is an array of rows, which need no header. */
struct records records_begin_list(struct records *object, const char *name);

void records_text(struct records *records, const char *name, const char *text);
void records_own_text(struct records *records, const char *name, char *text); /* and frees it */
void records_number(struct records *records, const char *name, uint64_t number);
void records_real(struct records *records, const char *name, double number);
void records_flag(struct records *records, const char *name, bool flag);
void records_notes(struct records *records, const char *name, note_set notes);

/* In JSON, an array of numbers without the blanks at its end: as a field, and as a row of a list.
 */
void records_numbers(struct records *records, const char *name, const uint64_t *numbers,
                     size_t count);
void records_number_row(struct records *list, const uint64_t *numbers, size_t count);

/* How many bytes such an array takes. */
size_t records_numbers_bytes(const uint64_t *numbers, size_t count);

/* Every column of one of the capture's row types. */
void records_cells(struct records *records, const struct file_schema *schema, const void *row);

/* In JSON, a field that is an array of objects with a "text". */
void records_texts(struct records *object, const char *name, const text_list *texts);

/* In JSON, begins a field whose value the caller writes, such as more records. */
void records_key(struct records *records, const char *name);

void records_end_row(struct records *records);

/* A JSON value is left with no line end. */
void records_end(struct records *records);

/* The same for the whole of the output, with one. */
void records_end_output(struct records *records);

/* The text as a string of JSON, with its quotes, which the caller frees. */
char *json_string(const char *text);

/* The names in a set, which the caller frees. */
char *notes_text(note_set notes);

#endif
