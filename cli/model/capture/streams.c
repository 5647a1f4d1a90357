#include "cli/model/capture/streams.h"

#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/base/log.h"

#include <inttypes.h>
#include <string.h>

/* Ties a column of the file to the member that receives it. */
struct binding {
    const struct schema_column *schema;
    void *member;
    int column;
};

struct stream {
    struct csv_table *table; /* NULL if the file is absent */
    ARRAY(struct binding) bindings;
    uint64_t rows;

    /* Of a growing file whose rows are counted. */
    const struct capture *capture;
    enum stream_id id;
    struct growing_file *file;
    bool may_be_short;
    const uint64_t *submit; /* in the caller's row of the trace */
};

static uint64_t read_percentage(struct csv_table *table, const struct binding *binding)
{
    double percent = csv_table_real(table, binding->column);
    if (percent < 0 || percent > 100)
        csv_table_fail(table, "%s is not from 0 to 100", binding->schema->name);
    return known_round(percent * (binding->schema->type == CELL_TENTHS ? 10 : 100));
}

static void fill(struct csv_table *table, const struct binding *binding)
{
    switch (binding->schema->type) {
    case CELL_NUMBER:
        *(uint64_t *)binding->member = csv_table_number(table, binding->column);
        break;
    case CELL_ID:
        *(uint64_t *)binding->member = csv_table_id(table, binding->column);
        break;
    case CELL_INSTANT:
        *(uint64_t *)binding->member = csv_table_instant(table, binding->column);
        break;
    case CELL_WORD:
    case CELL_TEXT:
    case CELL_QUOTED:
        *(const char **)binding->member = csv_table_text(table, binding->column);
        break;
    case CELL_NOTES:
        *(note_set *)binding->member = notes_parse(csv_table_text(table, binding->column));
        break;
    case CELL_TENTHS:
    case CELL_HUNDREDTHS:
        *(uint64_t *)binding->member = read_percentage(table, binding);
        break;
    }
}

static void bind(struct stream *stream, const struct schema_column *schema, void *row)
{
    struct binding binding = {schema, (char *)row + schema->offset, CSV_NO_COLUMN};
    if (!(schema->flags & COLUMN_DERIVED))
        binding.column = csv_table_column(stream->table, schema->name);
    if (binding.column != CSV_NO_COLUMN)
        MUST_PUSH(stream->bindings, binding);
    else if (schema->type != CELL_ID)
        fill(stream->table, &binding); /* blank once and for all */
}

/* Takes the path, which is NULL for a file that is absent. */
static struct stream *open_stream(char *path, const struct file_schema *schema, void *row,
                                  unsigned flags)
{
    struct stream *stream = must_calloc(1, sizeof *stream);
    if (!path)
        return stream;
    const char **required = must_calloc(schema->column_count + 1, sizeof *required);
    for (size_t i = 0, count = 0; i < schema->column_count; i++)
        if (schema->columns[i].flags & COLUMN_REQUIRED)
            required[count++] = schema->columns[i].name;
    stream->table = csv_table_open(path, required, CSV_GUARDED_TEXT | flags);
    for (size_t i = 0; i < schema->column_count; i++)
        bind(stream, &schema->columns[i], row);
    free(required);
    free(path);
    return stream;
}

struct stream *stream_summary(const struct capture *capture, const struct file_schema *schema,
                              void *row, bool is_needed)
{
    return open_stream(is_needed ? must_format("%s/%s", capture->folder, schema->name)
                                 : capture_file(capture, schema->name),
                       schema, row, 0);
}

static struct growing_file *counted_file(const struct capture *capture, enum stream_id id)
{
    return capture->growing && !capture->excerpt ? &capture->growing[id] : NULL;
}

/* `schema` is the file's, or a part of it. */
static struct stream *open_growing(const struct capture *capture, enum stream_id id,
                                   const struct file_schema *schema, void *row, unsigned flags)
{
    flags |= capture_is_complete(capture) ? 0 : CSV_GROWING;
    struct stream *stream =
        open_stream(capture_file(capture, stream_file_name(id)), schema, row, flags);
    stream->capture = capture;
    stream->id = id;
    stream->file = counted_file(capture, id);
    stream->may_be_short = !capture_is_complete(capture);
    return stream;
}

struct stream *stream_trace(const struct capture *capture, struct trace_row *row)
{
    struct stream *stream = open_growing(capture, STREAM_TRACE, &trace_schema, row, 0);
    stream->submit = &row->submit;
    return stream;
}

struct stream *stream_frames(const struct capture *capture, struct frame_row *row)
{
    return open_growing(capture, STREAM_FRAMES, &frames_schema, row, 0);
}

struct stream *stream_submits(const struct capture *capture, struct submit_row *row)
{
    return open_growing(capture, STREAM_SUBMITS, &submits_schema, row, 0);
}

struct stream *stream_host(const struct capture *capture, struct host_row *row)
{
    return open_growing(capture, STREAM_HOST, &host_schema, row, 0);
}

struct stream *stream_recent(const struct capture *capture, struct recent_row *row)
{
    return stream_summary(capture, &recent_schema, row, false);
}

struct stream *stream_stalls(const struct capture *capture, struct stall_row *row)
{
    return stream_summary(capture, &stalls_schema, row, false);
}

struct stream *stream_hitches(const struct capture *capture, struct hitch_row *row)
{
    return stream_summary(capture, &hitches_schema, row, false);
}

struct csv_table *stream_table(struct stream *stream)
{
    return stream->table;
}

bool waited_on_next(const char **rest, uint64_t *submit)
{
    while (*(*rest += strspn(*rest, " "))) {
        const char *word = *rest;
        size_t length = strcspn(word, " ");
        *rest += length;
        if (strchr("sS", word[0]) && length > 1 && strspn(word + 1, "0123456789") == length - 1) {
            *submit = strtoull(word + 1, NULL, 10);
            return true;
        }
    }
    return false;
}

void stream_allow_short(struct stream *stream)
{
    stream->may_be_short = true;
}

/* A running capture's file may be longer at each reading, so the first is the one to keep. */
static void note_end(struct stream *stream)
{
    struct growing_file *file = stream->file;
    bool is_short = stream->rows < file->least_rows;
    if (is_short && !stream->may_be_short)
        csv_table_fail_at(stream->table, 0,
                          "rows are missing: it has %" PRIu64 " of at least %" PRIu64
                          "; was it cut short or filtered, as in a spreadsheet? Use the original, "
                          "with --frames or --time for a part of it, or remove this file",
                          stream->rows, file->least_rows);
    if (file->is_read || csv_table_failed(stream->table))
        return;
    if (is_short)
        log_line("%s/%s: warning: it has %" PRIu64 " of at least %" PRIu64
                 " rows, so what needs the rest is left out",
                 stream->capture->folder, stream_file_name(stream->id), stream->rows,
                 file->least_rows);
    file->is_read = true;
    file->is_short = is_short;
    file->last_submit = stream->submit && stream->rows > 0 ? *stream->submit : BLANK;
}

bool stream_next(struct stream *stream)
{
    if (!stream->table)
        return false;
    if (!csv_table_next(stream->table)) {
        if (stream->file)
            note_end(stream);
        return false;
    }
    stream->rows++;
    for (size_t i = 0; i < stream->bindings.count; i++)
        fill(stream->table, &stream->bindings.items[i]);
    return !csv_table_failed(stream->table);
}

size_t stream_timer_index(struct stream *stream, const struct capture *capture, uint64_t id)
{
    const struct timer *timer = capture_timer(capture, id);
    if (!timer && capture_is_complete(capture))
        stream_fail(stream, "timers.csv has no timer with this row's timer_id");
    return timer ? (size_t)(timer - capture->timers.items) : SIZE_MAX;
}

void stream_fail(struct stream *stream, const char *cause)
{
    csv_table_fail(stream->table, "%s", cause);
}

bool stream_close(struct stream *stream)
{
    bool succeeded = !stream->table || csv_table_close(stream->table);
    ARRAY_FREE(stream->bindings);
    free(stream);
    return succeeded;
}

static struct growing_file read_to_end(const struct capture *capture, enum stream_id id)
{
    struct growing_file *file = counted_file(capture, id);
    if (!file || !capture_has_file(capture, stream_file_name(id)))
        return (struct growing_file){.last_submit = BLANK};
    if (file->is_read)
        return *file;

    /* One column is enough to find the header and count the rows, and only the trace's is read. */
    const struct schema_column key = {
        id == STREAM_TRACE || id == STREAM_SUBMITS ? "submit" : "start_ns", CELL_NUMBER, 0,
        COLUMN_REQUIRED | (id == STREAM_TRACE ? 0 : COLUMN_DERIVED)};
    uint64_t submit = BLANK;
    struct stream *stream =
        open_growing(capture, id, &(struct file_schema){"", &key, 1}, &submit, CSV_SILENT);
    stream->submit = &submit;
    stream_allow_short(stream);
    while (stream_next(stream))
        continue;
    if (!stream_close(stream))
        *file = (struct growing_file){file->least_rows, .is_read = true, .last_submit = BLANK};
    return *file;
}

bool stream_is_short(const struct capture *capture, enum stream_id id)
{
    return read_to_end(capture, id).is_short;
}

uint64_t stream_last_traced_submit(const struct capture *capture)
{
    return read_to_end(capture, STREAM_TRACE).last_submit;
}
