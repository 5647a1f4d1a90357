/* Turns what the replay measures into rows of the four growing files, on the collector's thread.
 * Each row goes two ways. hitches.c keeps it for a while, in case its frame turns out slow or
 * is marked. And if its file has not stopped, it joins the next parcel for the writer's thread.
 *
 * A file stops for good at the trace limit, after a failed write, or when the writer falls too
 * far behind. */
#include "core/writer/streams.h"

#include "core/base/order.h"
#include "core/format/row_text.h"
#include "core/measure/replay.h"
#include "core/writer/writer.h"

#include <string.h>

#define MIN_PARCEL_BYTES 4096
#define MAX_PARCEL_BYTES 262144
#define TRACE_GROUP_BYTES 16384
#define LONG_TRACE_BYTES 16384 /* from which a parcel takes the buffer, and no copy of it */

_Static_assert(TIME_UNKNOWN == BLANK, "an unknown time makes a blank cell");

static void stop(struct streams *streams, enum stream_id first, enum stream_state why)
{
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        if (stream_stops_with(id, first, why) && streams->files[id].state == STREAM_WHOLE)
            streams->files[id].state = why;
}

/* Stops the files that the writer has stopped, or is too far behind for. */
static void follow_writer(struct streams *streams)
{
    static const size_t max_waiting_bytes[STREAM_COUNT] = {[STREAM_TRACE] = 24 << 20,
                                                           [STREAM_SUBMITS] = 32 << 20,
                                                           [STREAM_HOST] = 32 << 20,
                                                           [STREAM_FRAMES] = 40 << 20};
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        stop(streams, id, streams->writer->files.growing.states[id]);
        if (streams->writer->waiting_bytes > max_waiting_bytes[id])
            stop(streams, id, STREAM_SHED);
    }
    if (streams->writer->refuses_hitches)
        streams->hitches.keeps_rows = false;
}

/* Returns the text of the trace's rows, for free(), and gives the stream a new buffer. NULL if they
 * are to be copied instead. */
static char *take_long_trace(struct stream *file)
{
    struct csv_writer next = {0};
    if (file->row_start < LONG_TRACE_BYTES ||
        !ARRAY_FIT(next.text, MAX_PARCEL_BYTES + TRACE_GROUP_BYTES + TRACE_ROW_MAX_BYTES))
        return NULL;
    ARRAY_FIT(file->unsent.text, file->row_start);
    char *text = file->unsent.text.items;
    file->unsent.text = next.text;
    return text;
}

/* No rows may be waiting to be ended. */
static void send_parcel(struct streams *streams)
{
    size_t bytes = (size_t)(streams->total_bytes - streams->sent_bytes), offset = 0;
    if (bytes == 0)
        return;
    char *long_trace = take_long_trace(&streams->files[STREAM_TRACE]);
    struct parcel *parcel =
        malloc(sizeof *parcel + bytes - (long_trace ? streams->files[STREAM_TRACE].row_start : 0));
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        struct stream *file = &streams->files[id];
        bool is_copied = id != STREAM_TRACE || !long_trace;
        if (parcel) {
            parcel->parts[id] = (struct parcel_part){is_copied ? parcel->text + offset : long_trace,
                                                     file->row_start, file->kept_rows};
            if (is_copied && file->row_start)
                memcpy(parcel->text + offset, file->unsent.text.items, file->row_start);
        } else if (file->state == STREAM_WHOLE || file->row_start) {
            file->state = STREAM_WRITE_FAILED;
        }
        offset += is_copied ? file->row_start : 0;
        file->unsent.text.count = file->row_start = file->kept_rows = 0;
    }
    streams->sent_bytes = streams->total_bytes;
    streams->trace_group_end = 0;
    if (parcel) {
        parcel->total_bytes = bytes;
        parcel->long_trace = long_trace;
        writer_post_parcel(streams->writer, parcel);
    } else {
        free(long_trace);
    }
    follow_writer(streams);
}

/* The writer takes or refuses a parcel whole, so each is small beside what came before. */
static bool is_parcel_due(const struct streams *streams)
{
    uint64_t bytes = streams->total_bytes - streams->sent_bytes;
    return bytes >= MAX_PARCEL_BYTES ||
           (bytes >= MIN_PARCEL_BYTES && bytes >= streams->sent_bytes / 8);
}

/* The bytes that a file may still take. */
static uint64_t room_bytes(const struct streams *streams, enum stream_id id)
{
    uint64_t limit_bytes =
        id == STREAM_FRAMES ? streams->limit_bytes : streams->limit_bytes / 4 * 3;
    bool open = streams->files[id].state == STREAM_WHOLE && streams->total_bytes < limit_bytes;
    return open ? limit_bytes - streams->total_bytes : 0;
}

/* Stops the file if the bytes would pass its limit. */
static bool take_room(struct streams *streams, enum stream_id id, size_t bytes)
{
    bool fits = bytes <= room_bytes(streams, id);
    if (fits)
        streams->total_bytes += bytes;
    else if (streams->files[id].state == STREAM_WHOLE)
        stop(streams, id, STREAM_TRACE_LIMIT);
    return fits;
}

/* For a group of trace rows that passes the limit. Returns how many bytes it kept. */
static size_t keep_fitting_trace_rows(struct streams *streams)
{
    struct stream *file = &streams->files[STREAM_TRACE];
    const char *rows = file->unsent.text.items + file->row_start;
    const char *last = memrchr(rows, '\n', (size_t)room_bytes(streams, STREAM_TRACE));
    size_t bytes = last ? (size_t)(last + 1 - rows) : 0;
    take_room(streams, STREAM_TRACE, bytes);
    for (size_t i = 0; i < bytes; i++)
        file->kept_rows += rows[i] == '\n';
    file->row_start += bytes;
    return bytes;
}

/* Gives the rows from `row_start` to the hitches, and keeps those that fit in the file. */
static void end_rows(struct streams *streams, enum stream_id id, uint64_t frame)
{
    struct stream *file = &streams->files[id];
    struct csv_writer *csv = &file->unsent;
    size_t bytes = csv->text.count - file->row_start;
    if (csv->failed) {
        stop(streams, id, STREAM_WRITE_FAILED);
        streams->hitches.keeps_rows = false;
    } else if (bytes > 0) {
        hitches_add_row(&streams->hitches, frame, id, csv->text.items + file->row_start, bytes);
        if (id == STREAM_TRACE && room_bytes(streams, id) < bytes)
            bytes -= keep_fitting_trace_rows(streams);
    }
    if (csv->failed || !take_room(streams, id, bytes))
        csv->text.count = file->row_start;
    else
        file->kept_rows += file->new_rows;
    file->new_rows = 0;
    file->row_start = csv->text.count;
    if (is_parcel_due(streams))
        send_parcel(streams);
}

static void end_trace_rows(struct streams *streams)
{
    const struct stream *file = &streams->files[STREAM_TRACE];
    if (file->new_rows > 0 || file->unsent.failed)
        end_rows(streams, STREAM_TRACE, streams->trace_frame);
}

/* NULL if nothing wants the row. */
static struct csv_writer *begin_row(struct streams *streams, enum stream_id id)
{
    struct stream *file = &streams->files[id];
    end_trace_rows(streams);
    return file->state == STREAM_WHOLE || streams->hitches.keeps_rows ? &file->unsent : NULL;
}

static void end_row(struct streams *streams, enum stream_id id, uint64_t frame)
{
    if (!streams->files[id].unsent.failed)
        csv_end_row(&streams->files[id].unsent);
    streams->files[id].new_rows++;
    end_rows(streams, id, frame);
}

static void make_header(struct streams *streams, enum stream_id id)
{
    struct file_schema columns = id == STREAM_FRAMES ? streams->frame_columns : *stream_schema(id);
    if (id == STREAM_TRACE && !streams->trace_text.has_statistics)
        columns.column_count -= STATISTIC_COUNT;
    csv_header(&streams->headers[id], &columns);
    csv_end_row(&streams->headers[id]);
}

void streams_open(struct streams *streams, struct writer *writer,
                  const struct measurements *measurements, const struct settings *settings,
                  unsigned heap_count)
{
    streams->writer = writer;
    streams->measurements = measurements;
    streams->marks.hitches = &streams->hitches;
    streams->marks.limit_bytes = settings->mark_memory_bytes;
    streams->marks.default_last_ns = settings->mark_last_ns;
    streams->trace_text.has_statistics =
        settings->statistics != STATISTICS_OFF && settings->detail != DETAIL_SUBMIT;
    streams->frame_columns =
        schema_part(&frames_schema, 0, FRAMES_COLUMN_COUNT - 2 * (MAX_HEAPS - heap_count));
    streams->limit_bytes = settings->trace_limit_bytes;
    streams->hitches.keeps_rows = settings->trace_limit_bytes > 0;
    streams->hitches.finder.above = settings->hitch_above;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        struct stream *file = &streams->files[id];
        const struct csv_writer *header = &streams->headers[id];
        make_header(streams, id);
        if (header->failed || !ARRAY_RESERVE(file->unsent.text, header->text.count)) {
            stop(streams, id, STREAM_WRITE_FAILED);
            streams->hitches.keeps_rows = false;
        } else if (take_room(streams, id, header->text.count)) {
            memcpy(file->unsent.text.items, header->text.items, header->text.count);
            file->unsent.text.count = file->row_start = header->text.count;
        }
    }
    send_parcel(streams);
}

void streams_flush(struct streams *streams)
{
    end_trace_rows(streams);
    send_parcel(streams);
}

void streams_free(struct streams *streams)
{
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        csv_writer_free(&streams->files[id].unsent);
        csv_writer_free(&streams->headers[id]);
    }
    ARRAY_FREE(streams->waits_text);
    marks_close(&streams->marks);
    hitches_close(&streams->hitches);
}

void streams_skip_trace(struct streams *streams, bool skips)
{
    if (skips && !streams->skips_trace) {
        end_trace_rows(streams);
        stop(streams, STREAM_TRACE, STREAM_SHED);
        streams->trace_submit = 0;
    }
    streams->skips_trace = skips;
}

/* False if nothing wants the rows. */
__attribute__((noinline)) static bool begin_trace_rows(struct streams *streams, uint64_t frame,
                                                       uint64_t submit)
{
    if (streams->skips_trace) {
        hitches_miss_rows(&streams->hitches, frame);
        return false;
    }
    struct csv_writer *csv = begin_row(streams, STREAM_TRACE);
    streams->trace_submit = 0;
    if (!csv)
        return false;
    if (!ARRAY_RESERVE(csv->text, TRACE_ROW_MAX_BYTES + TRACE_GROUP_BYTES)) {
        csv->failed = true;
        end_trace_rows(streams);
        return false;
    }
    streams->trace_group_end = csv->text.count + TRACE_GROUP_BYTES;
    streams->trace_frame = frame;
    streams->trace_submit = submit;
    trace_text_begin(&streams->trace_text, frame, submit);
    return true;
}

/* Where the next trace row goes, or NULL if nothing wants it. */
static inline char *begin_trace_row(struct streams *streams, uint64_t frame, uint64_t submit)
{
    struct csv_writer *csv = &streams->files[STREAM_TRACE].unsent;
    if ((submit != streams->trace_submit || frame != streams->trace_frame ||
         csv->text.count >= streams->trace_group_end) &&
        !begin_trace_rows(streams, frame, submit))
        return NULL;
    return csv->text.items + csv->text.count;
}

static inline void keep_trace_rows(struct streams *streams, const char *end, size_t rows)
{
    struct stream *file = &streams->files[STREAM_TRACE];
    file->unsent.text.count = (size_t)(end - file->unsent.text.items);
    file->new_rows += rows;
}

static void add_trace(void *context, uint64_t frame, uint64_t submit, const struct timer_call *call)
{
    struct streams *streams = context;
    char *out = begin_trace_row(streams, frame, submit);
    if (!out)
        return;
    keep_trace_rows(streams, trace_text_put_call(out, &streams->trace_text, call), 1);
}

static void add_draws(void *context, uint64_t frame, uint64_t submit, const struct timer_call *call,
                      const struct draw_series *series)
{
    struct streams *streams = context;
    struct series_place place = {.start_ns = series->start_ns};
    char *out;
    while (place.draw < series->count && (out = begin_trace_row(streams, frame, submit))) {
        size_t first = place.draw;
        const char *end = streams->files[STREAM_TRACE].unsent.text.items + streams->trace_group_end;
        out = trace_text_put_draws(out, end, &streams->trace_text, call, series, &place);
        keep_trace_rows(streams, out, place.draw - first);
    }
}

/* The cell `waited_on`, or NULL if there is no memory for it. Each number has a letter, or a reader
 * would take the column for one of numbers. */
static const char *format_waits(struct streams *streams, const struct batch *batch)
{
    static const char *const words[] = {[SIGNALLED_UNSEEN] = "unknown",
                                        [SIGNALLED_BY_BATCH] = "s",
                                        [SIGNALLED_BY_HOST] = "host",
                                        [SIGNALLED_BY_SWAPCHAIN] = "swapchain"};
    if (batch->wait_semaphores == 0)
        return "";
    if (!ARRAY_RESERVE(streams->waits_text,
                       ((size_t)batch->wait_semaphores + 1) * (DECIMAL_MAX_DIGITS + 2)))
        return NULL;
    char *text = streams->waits_text.items, *end = text;
    for (uint32_t i = 0; i < batch->wait_semaphores; i++) {
        const struct signaller *wait = &batch->waits[i];
        if (!words[wait->kind])
            continue;
        end = stpcpy(stpcpy(end, end > text ? " " : ""), words[wait->kind]);
        if (wait->kind == SIGNALLED_BY_BATCH)
            end = format_decimal(end, wait->submit);
    }
    *end = '\0';
    return text;
}

static void add_submit(void *context, const struct batch *batch, const char *queue_name,
                       const struct batch_times *times)
{
    struct streams *streams = context;
    struct csv_writer *csv = begin_row(streams, STREAM_SUBMITS);
    bool is_untraced =
        streams->files[STREAM_TRACE].state == STREAM_SHED && batch->command_buffers > 0;
    streams->shed_batches += is_untraced;
    if (!csv)
        return;
    const char *waits = format_waits(streams, batch);
    csv->failed |= !waits;
    bool idled = times->idle_ns != TIME_UNKNOWN && times->idle_ns > 0;
    struct submit_row row = {
        .submit = batch->submit,
        .frame = batch->first_frame,
        .queue = queue_name,
        .thread = batch->thread,
        .command_buffers = batch->command_buffers,
        .wait_semaphores = batch->wait_semaphores,
        .signal_semaphores = batch->signal_semaphores,
        .waited_on = waits ? waits : "",
        .record_start_ns = batch->record_start_ns,
        .record_end_ns = batch->record_end_ns,
        .submit_ns = batch->submit_ns,
        .free_ns = times->free_ns,
        .start_ns = times->start_ns,
        .end_ns = times->end_ns,
        .gpu_ns = times->gpu_ns,
        .idle_ns = times->idle_ns,
        .idle_cause = idled ? idle_cause_name(times->idle_cause) : "",
        .notes = times->notes | (batch->command_buffers ? note_bit(batch->shed_note) : 0) |
                 (is_untraced ? note_bit(NOTE_TRACE_SHED) : 0),
    };
    csv_row(csv, &submits_schema, &row);
    end_row(streams, STREAM_SUBMITS, batch->first_frame);
}

static void add_host_call(void *context, const struct host_call *call)
{
    struct streams *streams = context;
    struct csv_writer *csv = begin_row(streams, STREAM_HOST);
    if (!csv)
        return;
    struct host_row row = {
        .frame = call->frame,
        .thread = call->thread,
        .kind = host_kind_name(call->kind),
        .call = call->function,
        .start_ns = call->start_ns,
        .duration_ns = call->duration_ns,
        .count = number_if(call->count, call->count),
        .submit = number_if(call->submit, call->submit),
        .pipeline_id = number_if(call->pipeline_id, call->pipeline_id),
        .bytes = number_if(call->bytes, call->bytes),
    };
    csv_row(csv, &host_schema, &row);
    end_row(streams, STREAM_HOST, call->frame);
}

static void add_frame_row(struct streams *streams, const struct frame *frame, bool commands_counted)
{
    struct csv_writer *csv = begin_row(streams, STREAM_FRAMES);
    if (!csv)
        return;
    struct frame_row row = frame_as_row(frame, commands_counted);
    csv_row(csv, &streams->frame_columns, &row);
    end_row(streams, STREAM_FRAMES, frame->number);
}

static void add_frame(void *context, const struct frame *frame, bool commands_counted)
{
    struct streams *streams = context;
    add_frame_row(streams, frame, commands_counted);
    if (frame->shed_notes)
        hitches_miss_rows(&streams->hitches, frame->number);
    struct paced_frame hitch;
    bool has_found = hitches_add_frame(&streams->hitches, frame, &hitch);
    marks_add_frame(&streams->marks, frame);
    last_hitch_follow(&streams->last_hitch, streams->measurements, has_found ? &hitch : NULL);
}

struct row_sink streams_sink(struct streams *streams)
{
    return (struct row_sink){streams, add_trace, add_submit, add_host_call, add_frame, add_draws};
}
