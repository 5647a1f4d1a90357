#include "cli/model/capture/streams.h"

#include "cli/model/capture/withheld_times.h"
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

typedef ARRAY(struct binding) binding_list;

struct stream {
    struct csv_table *table; /* NULL if the file is absent */
    binding_list bindings;
    /* The same again: those that can mostly be read at once, and the rest. */
    ARRAY(struct csv_target) numbers;
    binding_list others;
    uint64_t rows;

    const struct capture *capture; /* of a file in a trace folder */
    uint64_t least_rows;
    bool may_be_short;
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

static void bind(struct stream *stream, const struct schema_column *schema, void *row,
                 bool is_withheld)
{
    struct binding binding = {schema, (char *)row + schema->offset, CSV_NO_COLUMN};
    if (!(schema->flags & COLUMN_DERIVED) && !is_withheld)
        binding.column = csv_table_column(stream->table, schema->name);
    if (binding.column == CSV_NO_COLUMN) {
        if (schema->type != CELL_ID)
            fill(stream->table, &binding); /* blank once and for all */
        return;
    }
    MUST_PUSH(stream->bindings, binding);
    if (schema->type == CELL_NUMBER || schema->type == CELL_INSTANT)
        MUST_PUSH(stream->numbers, (struct csv_target){binding.column, binding.member});
    else
        MUST_PUSH(stream->others, binding);
}

/* Takes the path, which is NULL for a file that is absent. */
static struct stream *open_stream(const struct capture *capture, char *path,
                                  const struct file_schema *schema, void *row, unsigned flags)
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
        bind(stream, &schema->columns[i], row, withholds_figure(capture, schema->columns[i].name));
    free(required);
    free(path);
    return stream;
}

/* These files only grow, and are written before capture.csv. */
static uint64_t counted_rows(const struct capture *capture, const struct file_schema *schema)
{
    enum number_fact fact = schema == &pipelines_schema ? FACT_PIPELINES_ROWS
                            : schema == &stalls_schema  ? FACT_STALLS_ROWS
                                                        : FACT_OCCUPANCY_ROWS;
    bool is_counted = fact != FACT_OCCUPANCY_ROWS || schema == &occupancy_schema;
    return is_counted ? or_zero(capture_number(capture, fact)) : 0;
}

struct stream *stream_summary(const struct capture *capture, const struct file_schema *schema,
                              void *row, bool is_needed)
{
    if (withholds_file(capture, schema))
        return open_stream(capture, NULL, schema, row, 0);
    struct stream *stream =
        open_stream(capture,
                    is_needed ? must_format("%s/%s", capture->folder, schema->name)
                              : capture_file(capture, schema->name),
                    schema, row, 0);
    stream->least_rows = counted_rows(capture, schema);
    return stream;
}

struct stream *stream_sensors(const struct capture *capture, struct sensor_row *row)
{
    return open_stream(capture, capture_file(capture, sensors_schema.name), &sensors_schema, row,
                       CSV_GROWING);
}

/* `schema` is the file's, or a part of it. */
static struct stream *open_in_folder(const struct trace_folder *trace, enum stream_id id,
                                     const struct file_schema *schema, void *row, unsigned flags)
{
    flags |= trace->capture->coverage.is_complete ? 0 : CSV_GROWING;
    char *path =
        trace->has_file[id] ? must_format("%s/%s", trace->path, stream_file_name(id)) : NULL;
    struct stream *stream = open_stream(trace->capture, path, schema, row, flags);
    stream->capture = trace->capture;
    stream->least_rows = path ? trace->least_rows[id] : 0;
    return stream;
}

struct stream *stream_trace(const struct trace_folder *trace, struct trace_row *row)
{
    return open_in_folder(trace, STREAM_TRACE, &trace_schema, row, 0);
}

struct stream *stream_frames(const struct trace_folder *trace, struct frame_row *row)
{
    return open_in_folder(trace, STREAM_FRAMES, &frames_schema, row, 0);
}

struct stream *stream_submits(const struct trace_folder *trace, struct submit_row *row)
{
    return open_in_folder(trace, STREAM_SUBMITS, &submits_schema, row, 0);
}

struct stream *stream_host(const struct trace_folder *trace, struct host_row *row)
{
    return open_in_folder(trace, STREAM_HOST, &host_schema, row, 0);
}

struct stream *stream_keys(const struct trace_folder *trace, enum stream_id id,
                           struct row_keys *row, bool is_silent)
{
    /* Each file has a start_ns, by which its header is found. */
    static const struct schema_column columns[] = {
        {"start_ns", CELL_NUMBER, offsetof(struct row_keys, frame),
         COLUMN_REQUIRED | COLUMN_DERIVED},
        {"frame", CELL_NUMBER, offsetof(struct row_keys, frame), 0},
        {"submit", CELL_NUMBER, offsetof(struct row_keys, submit), 0},
    };
    static const struct file_schema keys = {"", columns, COUNT_OF(columns)};
    return open_in_folder(trace, id, &keys, row, is_silent ? CSV_SILENT : 0);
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

uint64_t stream_rows(const struct stream *stream)
{
    return stream->rows;
}

void stream_warn_of_short(const struct trace_folder *trace, enum stream_id id, uint64_t rows,
                          uint64_t least_rows)
{
    log_line("%s/%s: warning: it has %" PRIu64 " of at least %" PRIu64
             " rows, so what needs the rest is left out",
             trace->path, stream_file_name(id), rows, least_rows);
}

bool stream_next(struct stream *stream)
{
    if (!stream->table)
        return false;
    if (!csv_table_next(stream->table)) {
        if (stream->rows < stream->least_rows && !stream->may_be_short)
            csv_table_fail_at(stream->table, 0,
                              "rows are missing: it has %" PRIu64 " of at least %" PRIu64
                              "; was it cut short or filtered, as in a spreadsheet? Use the "
                              "original%s, or remove this file",
                              stream->rows, stream->least_rows,
                              stream->capture ? ", with --frames or --time for a part of it" : "");
        return false;
    }
    stream->rows++;
    const binding_list *left =
        csv_table_plain_numbers(stream->table, stream->numbers.items, stream->numbers.count)
            ? &stream->others
            : &stream->bindings;
    for (size_t i = 0; i < left->count; i++)
        fill(stream->table, &left->items[i]);
    return !csv_table_failed(stream->table);
}

size_t stream_timer_index(struct stream *stream, uint64_t id)
{
    const struct capture *capture = stream->capture;
    const struct timer *timer = capture_timer(capture, id);
    if (!timer && capture->coverage.is_complete && !capture->coverage.timers_are_stale)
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
    ARRAY_FREE(stream->numbers);
    ARRAY_FREE(stream->others);
    free(stream);
    return succeeded;
}
