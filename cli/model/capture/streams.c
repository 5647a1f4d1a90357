#include "cli/model/capture/streams.h"

#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/base/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum cell_type {
    CELL_NUMBER,
    CELL_ID, /* never blank */
    CELL_INSTANT,
    CELL_TEXT,
    CELL_NOTES,
};

/* Ties a column to the member that receives it. */
struct binding {
    const char *name; /* only until it is bound */
    enum cell_type type;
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

#define BIND(cell_type, column_name)                                                               \
    bind(stream, (struct binding){#column_name, cell_type, &row->column_name, 0})

static struct stream *open_stream(const struct capture *capture, const char *name, unsigned flags,
                                  const char *const *required)
{
    struct stream *stream = must_calloc(1, sizeof *stream);
    char *path = capture_file(capture, name);
    if (path)
        stream->table = csv_table_open(path, required, CSV_GUARDED_TEXT | flags);
    free(path);
    return stream;
}

static struct growing_file *counted_file(const struct capture *capture, enum stream_id id)
{
    return capture->growing && !capture->excerpt ? &capture->growing[id] : NULL;
}

static struct stream *open_growing(const struct capture *capture, enum stream_id id, unsigned flags,
                                   const char *const *required)
{
    flags |= capture_is_complete(capture) ? 0 : CSV_GROWING;
    struct stream *stream = open_stream(capture, stream_file_name(id), flags, required);
    stream->capture = capture;
    stream->id = id;
    stream->file = counted_file(capture, id);
    stream->may_be_short = !capture_is_complete(capture);
    return stream;
}

static void fill(struct csv_table *table, const struct binding *binding)
{
    switch (binding->type) {
    case CELL_NUMBER:
        *(uint64_t *)binding->member = csv_table_number(table, binding->column);
        break;
    case CELL_ID:
        *(uint64_t *)binding->member = csv_table_id(table, binding->column);
        break;
    case CELL_INSTANT:
        *(uint64_t *)binding->member = csv_table_instant(table, binding->column);
        break;
    case CELL_TEXT:
        *(const char **)binding->member = csv_table_text(table, binding->column);
        break;
    case CELL_NOTES:
        *(note_set *)binding->member = notes_parse(csv_table_text(table, binding->column));
        break;
    }
}

static void bind(struct stream *stream, struct binding binding)
{
    if (!stream->table)
        return;
    binding.column = csv_table_column(stream->table, binding.name);
    if (binding.column != CSV_NO_COLUMN)
        MUST_PUSH(stream->bindings, binding);
    else if (binding.type != CELL_ID)
        fill(stream->table, &binding); /* blank once and for all */
}

struct stream *stream_trace(const struct capture *capture, struct trace_row *row)
{
    struct stream *stream = open_growing(capture, STREAM_TRACE, 0,
                                         (const char *[]){"frame", "submit", "timer_id", "start_ns",
                                                          "duration_ns", "continued", NULL});
    stream->submit = &row->submit;
    BIND(CELL_NUMBER, frame);
    BIND(CELL_NUMBER, submit);
    BIND(CELL_ID, timer_id);
    BIND(CELL_INSTANT, start_ns);
    BIND(CELL_NUMBER, duration_ns);
    BIND(CELL_NUMBER, continued);
    bind(stream, (struct binding){"launch_x", CELL_NUMBER, &row->launch[0], 0});
    bind(stream, (struct binding){"launch_y", CELL_NUMBER, &row->launch[1], 0});
    bind(stream, (struct binding){"launch_z", CELL_NUMBER, &row->launch[2], 0});
    for (enum statistic i = 0; i < STATISTIC_COUNT; i++)
        bind(stream, (struct binding){statistic_name(i), CELL_NUMBER, &row->statistics[i], 0});
    return stream;
}

struct stream *stream_frames(const struct capture *capture, struct frame_row *row)
{
    struct stream *stream =
        open_growing(capture, STREAM_FRAMES, 0,
                     (const char *[]){"frame", "start_ns", "duration_ns", "gpu_busy_ns", NULL});
    BIND(CELL_ID, frame);
    BIND(CELL_INSTANT, start_ns);
    BIND(CELL_NUMBER, duration_ns);
    BIND(CELL_NUMBER, gpu_busy_ns);
    BIND(CELL_NUMBER, submits);
    BIND(CELL_NUMBER, draws);
    BIND(CELL_NUMBER, dispatches);
    BIND(CELL_NUMBER, gpu_active_ns);
    BIND(CELL_TEXT, bound);
    for (size_t i = 0; i < FRAME_MAX_HEAPS; i++) {
        char name[48];
        snprintf(name, sizeof name, "heap%zu_used_bytes", i);
        bind(stream, (struct binding){name, CELL_NUMBER, &row->heap_used_bytes[i], 0});
        snprintf(name, sizeof name, "heap%zu_budget_bytes", i);
        bind(stream, (struct binding){name, CELL_NUMBER, &row->heap_budget_bytes[i], 0});
    }
    bind(stream, (struct binding){"note", CELL_NOTES, &row->notes, 0});
    return stream;
}

struct stream *stream_recent(const struct capture *capture, struct recent_row *row)
{
    struct stream *stream = open_stream(capture, "recent.csv", 0,
                                        (const char *[]){"frame", "timer_id", "gpu_ns", NULL});
    BIND(CELL_ID, frame);
    BIND(CELL_ID, timer_id);
    BIND(CELL_NUMBER, count);
    BIND(CELL_NUMBER, cpu_ns);
    BIND(CELL_NUMBER, gpu_ns);
    return stream;
}

struct stream *stream_submits(const struct capture *capture, struct submit_row *row)
{
    struct stream *stream =
        open_growing(capture, STREAM_SUBMITS, 0,
                     (const char *[]){"submit", "submit_ns", "start_ns", "end_ns", NULL});
    BIND(CELL_ID, submit);
    BIND(CELL_NUMBER, frame);
    BIND(CELL_TEXT, queue);
    BIND(CELL_NUMBER, thread);
    BIND(CELL_NUMBER, command_buffers);
    BIND(CELL_NUMBER, wait_semaphores);
    BIND(CELL_NUMBER, signal_semaphores);
    BIND(CELL_INSTANT, record_start_ns);
    BIND(CELL_INSTANT, record_end_ns);
    BIND(CELL_INSTANT, submit_ns);
    BIND(CELL_INSTANT, free_ns);
    BIND(CELL_NUMBER, idle_ns);
    BIND(CELL_TEXT, idle_cause);
    BIND(CELL_TEXT, waited_on);
    BIND(CELL_INSTANT, start_ns);
    BIND(CELL_INSTANT, end_ns);
    BIND(CELL_NUMBER, gpu_ns);
    bind(stream, (struct binding){"note", CELL_NOTES, &row->notes, 0});
    return stream;
}

struct stream *stream_host(const struct capture *capture, struct host_row *row)
{
    struct stream *stream = open_growing(capture, STREAM_HOST, 0,
                                         (const char *[]){"call", "start_ns", "duration_ns", NULL});
    BIND(CELL_NUMBER, frame);
    BIND(CELL_NUMBER, thread);
    BIND(CELL_TEXT, kind);
    BIND(CELL_TEXT, call);
    BIND(CELL_INSTANT, start_ns);
    BIND(CELL_NUMBER, duration_ns);
    BIND(CELL_NUMBER, count);
    BIND(CELL_NUMBER, submit);
    BIND(CELL_NUMBER, pipeline_id);
    BIND(CELL_NUMBER, bytes);
    return stream;
}

struct stream *stream_stalls(const struct capture *capture, struct stall_row *row)
{
    struct stream *stream =
        open_stream(capture, "stalls.csv", 0, (const char *[]){"queue", "cause", "idle_ns", NULL});
    BIND(CELL_TEXT, queue);
    BIND(CELL_TEXT, cause);
    BIND(CELL_ID, idle_ns);
    BIND(CELL_NUMBER, gaps);
    BIND(CELL_NUMBER, longest_ns);
    return stream;
}

struct stream *stream_hitches(const struct capture *capture, struct hitch_row *row)
{
    struct stream *stream = open_stream(
        capture, "hitches.csv", 0, (const char *[]){"frame", "duration_ns", "typical_ns", NULL});
    BIND(CELL_ID, frame);
    BIND(CELL_INSTANT, start_ns);
    BIND(CELL_NUMBER, duration_ns);
    BIND(CELL_NUMBER, gpu_busy_ns);
    BIND(CELL_NUMBER, typical_ns);
    BIND(CELL_TEXT, detail);
    return stream;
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

    const char *key = id == STREAM_TRACE || id == STREAM_SUBMITS ? "submit" : "start_ns";
    struct stream *stream = open_growing(capture, id, CSV_SILENT, (const char *[]){key, NULL});
    uint64_t submit = BLANK;
    if (id == STREAM_TRACE)
        bind(stream, (struct binding){key, CELL_NUMBER, &submit, 0});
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
