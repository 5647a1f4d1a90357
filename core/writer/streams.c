#include "core/writer/streams.h"

#include "core/measure/replay.h"
#include "core/writer/writer.h"

#include <stdio.h>
#include <string.h>

#define TRACE_ROW_MAX_BYTES ((11 + STATISTIC_COUNT) * (DECIMAL_MAX_DIGITS + 1))
#define MIN_PARCEL_BYTES 4096
#define MAX_PARCEL_BYTES 262144
#define TRACE_GROUP_BYTES 16384

static const char *const columns[STREAM_COUNT] = {
    [STREAM_TRACE] =
        "frame,submit,timer_id,start_ns,duration_ns,continued,launch_x,launch_y,launch_z",
    [STREAM_SUBMITS] =
        "submit,frame,queue,thread,command_buffers,wait_semaphores,signal_semaphores,"
        "waited_on,record_start_ns,record_end_ns,submit_ns,free_ns,start_ns,end_ns,"
        "gpu_ns,idle_ns,idle_cause,note",
    [STREAM_HOST] = "frame,thread,kind,call,start_ns,duration_ns,count,submit,pipeline_id,bytes",
    [STREAM_FRAMES] =
        "frame,start_ns,duration_ns,gpu_busy_ns,submits,draws,dispatches,gpu_active_ns,bound,note",
};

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

/* No rows may be waiting to be ended. */
static void send_parcel(struct streams *streams)
{
    size_t bytes = (size_t)(streams->total_bytes - streams->sent_bytes), offset = 0;
    if (bytes == 0)
        return;
    struct parcel *parcel = malloc(sizeof *parcel + bytes);
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        struct stream *file = &streams->files[id];
        if (parcel) {
            parcel->parts[id] =
                (struct parcel_part){parcel->text + offset, file->row_start, file->kept_rows};
            if (file->row_start)
                memcpy(parcel->text + offset, file->unsent.text.items, file->row_start);
        } else if (file->state == STREAM_WHOLE || file->row_start) {
            file->state = STREAM_WRITE_FAILED;
        }
        offset += file->row_start;
        file->unsent.text.count = file->row_start = file->kept_rows = 0;
    }
    streams->sent_bytes = streams->total_bytes;
    if (parcel) {
        parcel->total_bytes = bytes;
        writer_post_parcel(streams->writer, parcel);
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
        const char *rows = csv->text.items + file->row_start;
        hitches_add_row(&streams->hitches, frame, id, rows, bytes);
        uint64_t room = room_bytes(streams, id);
        const char *last = id == STREAM_TRACE && room < bytes ? memrchr(rows, '\n', room) : NULL;
        size_t fitting = last ? (size_t)(last + 1 - rows) : 0;
        take_room(streams, id, fitting);
        for (size_t i = 0; i < fitting; i++)
            file->kept_rows += rows[i] == '\n';
        file->row_start += fitting;
        bytes -= fitting;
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
    struct csv_writer *csv = &streams->headers[id];
    csv_cells(csv, columns[id]);
    for (int i = 0; id == STREAM_TRACE && streams->statistics && i < STATISTIC_COUNT; i++)
        csv_cells(csv, statistic_name(i));
    for (unsigned i = 0; id == STREAM_FRAMES && i < streams->heap_count; i++) {
        char cells[64];
        snprintf(cells, sizeof cells, "heap%u_used_bytes,heap%u_budget_bytes", i, i);
        csv_cells(csv, cells);
    }
    csv_end_row(csv);
}

void streams_open(struct streams *streams, struct writer *writer, const struct settings *settings,
                  unsigned heap_count)
{
    streams->writer = writer;
    streams->statistics =
        settings->statistics != STATISTICS_OFF && settings->detail != DETAIL_SUBMIT;
    streams->heap_count = heap_count;
    streams->limit_bytes = settings->trace_limit_bytes;
    streams->hitches.keeps_rows = settings->trace_limit_bytes > 0;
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

static void csv_time(struct csv_writer *csv, uint64_t ns)
{
    csv_number_if(csv, ns != TIME_UNKNOWN, ns);
}

/* The busiest row of all, so it is written in place. */
__attribute__((always_inline)) static inline char *put_cell(char *out, uint64_t value)
{
    out = value < DECIMAL_GROUP ? decimal_short(out, (uint32_t)value) : format_decimal(out, value);
    *out = ',';
    return out + 1;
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
    streams->trace_frame = frame;
    streams->trace_submit = submit;
    streams->trace_prefix_bytes =
        (size_t)(put_cell(put_cell(streams->trace_prefix, frame), submit) - streams->trace_prefix);
    return true;
}

/* Most of a row's statistics are blank. So a fixed run of commas is written each time, and the next
 * cell starts after as many of them as there are blank cells before it. */
__attribute__((noinline)) static char *put_statistics(char *out, const struct segment *segment)
{
    unsigned written = 0;
    for (unsigned left = segment->statistics_partial ? 0 : segment->statistics_valid; left;
         left &= left - 1) {
        unsigned i = (unsigned)__builtin_ctz(left);
        out = put_cell((char *)memset(out, ',', STATISTIC_COUNT) + i - written,
                       segment->statistics[i]);
        written = i + 1;
    }
    return (char *)memset(out, ',', STATISTIC_COUNT) + STATISTIC_COUNT - written;
}

static void add_trace(void *context, uint64_t frame, uint64_t submit, const struct run *run)
{
    struct streams *streams = context;
    struct csv_writer *csv = &streams->files[STREAM_TRACE].unsent;
    if ((submit != streams->trace_submit || frame != streams->trace_frame ||
         csv->text.capacity - csv->text.count < TRACE_ROW_MAX_BYTES) &&
        !begin_trace_rows(streams, frame, submit))
        return;

    const struct segment *segment = &run->segment;
    char *out = memcpy(csv->text.items + csv->text.count, streams->trace_prefix,
                       sizeof streams->trace_prefix);
    out = decimal_recall(out + streams->trace_prefix_bytes, &streams->trace_timer, run->timer->id);
    *out++ = ',';
    if (!segment->time_lost && segment->start_ns != TIME_UNKNOWN) {
        out = decimal_near(out, &streams->trace_start, segment->start_ns);
        *out = ',';
        out = put_cell(out + 1, segment->gpu_ns);
    } else {
        *out++ = ',';
        *out++ = ',';
    }
    *out++ = (char)('0' + run->continued);
    *out++ = ',';
    unsigned dimensions = segment->launch_dimensions;
    for (unsigned i = 0; i < dimensions; i++)
        out = put_cell(out, segment->launch[i]);
    out = (char *)memset(out, ',', 4) + 3 - dimensions;
    if (streams->statistics)
        out = put_statistics(out, segment);
    out[-1] = '\n';
    csv->text.count = (size_t)(out - csv->text.items);
    streams->files[STREAM_TRACE].new_rows++;
}

/* Each number has a letter, or a reader would take the column for one of numbers. */
static void csv_waits(struct csv_writer *csv, const struct batch *batch)
{
    static const char *const words[] = {[SIGNALLED_UNSEEN] = "unknown",
                                        [SIGNALLED_BY_BATCH] = "s",
                                        [SIGNALLED_BY_HOST] = "host",
                                        [SIGNALLED_BY_SWAPCHAIN] = "swapchain"};
    if (!ARRAY_RESERVE(csv->text, (size_t)batch->wait_semaphores * (DECIMAL_MAX_DIGITS + 2))) {
        csv->failed = true;
        return;
    }
    size_t start = csv->text.count;
    for (uint32_t i = 0; i < batch->wait_semaphores; i++) {
        const struct signaller *wait = &batch->waits[i];
        if (!words[wait->kind])
            continue;
        char *out = csv->text.items + csv->text.count;
        out = stpcpy(stpcpy(out, csv->text.count > start ? " " : ""), words[wait->kind]);
        if (wait->kind == SIGNALLED_BY_BATCH)
            out = format_decimal(out, wait->submit);
        csv->text.count = (size_t)(out - csv->text.items);
    }
    csv_blank(csv);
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
    csv_number(csv, batch->submit);
    csv_number(csv, batch->first_frame);
    csv_quoted_text(csv, queue_name);
    csv_number(csv, batch->thread);
    csv_number(csv, batch->command_buffers);
    csv_number(csv, batch->wait_semaphores);
    csv_number(csv, batch->signal_semaphores);
    csv_waits(csv, batch);
    csv_time(csv, batch->record_start_ns);
    csv_time(csv, batch->record_end_ns);
    csv_number(csv, batch->submit_ns);
    csv_time(csv, times->free_ns);
    csv_time(csv, times->start_ns);
    csv_time(csv, times->end_ns);
    csv_time(csv, times->gpu_ns);
    csv_time(csv, times->idle_ns);
    bool idled = times->idle_ns != TIME_UNKNOWN && times->idle_ns > 0;
    csv_cells(csv, idled ? idle_cause_name(times->idle_cause) : "");
    csv_notes(csv, times->notes | (batch->command_buffers ? note_bit(batch->shed_note) : 0) |
                       (is_untraced ? note_bit(NOTE_TRACE_SHED) : 0));
    end_row(streams, STREAM_SUBMITS, batch->first_frame);
}

static void add_host_call(void *context, const struct host_call *call)
{
    struct streams *streams = context;
    static const char *const kinds[] = {"submit", "present", "acquire",
                                        "wait",   "compile", "allocation"};
    struct csv_writer *csv = begin_row(streams, STREAM_HOST);
    if (!csv)
        return;
    csv_number(csv, call->frame);
    csv_number(csv, call->thread);
    csv_cells(csv, kinds[call->kind]);
    csv_cells(csv, call->function);
    csv_number(csv, call->start_ns);
    csv_number(csv, call->duration_ns);
    csv_number_if(csv, call->count, call->count);
    csv_number_if(csv, call->submit, call->submit);
    csv_number_if(csv, call->pipeline_id, call->pipeline_id);
    csv_number_if(csv, call->bytes, call->bytes);
    end_row(streams, STREAM_HOST, call->frame);
}

static void add_frame_row(struct streams *streams, const struct frame *frame, bool commands_counted)
{
    struct csv_writer *csv = begin_row(streams, STREAM_FRAMES);
    if (!csv)
        return;
    bool bounded = frame->start_ns != TIME_UNKNOWN && frame->end_ns != TIME_UNKNOWN;
    csv_number(csv, frame->number);
    csv_time(csv, frame->start_ns);
    csv_number_if(csv, bounded, frame->end_ns - frame->start_ns);
    csv_number_if(csv, !frame->busy.notes, frame->busy.busy_ns);
    csv_number_if(csv, !frame->batches_lost, frame->submits);
    commands_counted &= !frame->counts_partial && !frame->batches_lost;
    csv_number_if(csv, commands_counted, frame->draws);
    csv_number_if(csv, commands_counted, frame->dispatches);
    note_set notes =
        frame->busy.notes | frame->doubt_notes | (bounded ? 0 : note_bit(NOTE_OUT_OF_RESOURCES));
    csv_number_if(csv, !notes, frame->active_ns);
    csv_cells(csv, notes ? "" : bound_name(frame->bound));
    csv_notes(csv, notes | frame->shed_notes);
    for (unsigned i = 0; i < streams->heap_count; i++) {
        csv_number_if(csv, frame->heaps_known, frame->heaps[i].used_bytes);
        csv_number_if(csv, frame->heaps_known, frame->heaps[i].budget_bytes);
    }
    end_row(streams, STREAM_FRAMES, frame->number);
}

static void add_frame(void *context, const struct frame *frame, bool commands_counted)
{
    struct streams *streams = context;
    add_frame_row(streams, frame, commands_counted);
    if (frame->shed_notes)
        hitches_miss_rows(&streams->hitches, frame->number);
    hitches_add_frame(&streams->hitches, frame);
}

struct row_sink streams_sink(struct streams *streams)
{
    return (struct row_sink){streams, add_trace, add_submit, add_host_call, add_frame};
}
