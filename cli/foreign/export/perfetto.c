/* Chrome's trace-event JSON, as Perfetto reads it: a process for the GPU with a track for each
 * queue, and one for the program with its frames and threads.
 *
 * Of slices with one start, Perfetto takes the first in the file for the parent. The trace has the
 * children first, so events are gathered, sorted and only then written. */
#include "cli/foreign/export/disk_sort.h"
#include "cli/foreign/export/formats.h"
#include "cli/foreign/export/nesting.h"
#include "cli/foreign/export/perfetto_events.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "cli/support/progress.h"
#include "cli/support/records.h"
#include "cli/support/units.h"
#include "core/base/hash.h"
#include "core/base/log.h"

#include <string.h>

/* Ids of our own making lie past Linux's highest, so that none is a real thread's. */
#define UNKNOWN_PID 5000000
#define UNKNOWN_TID 5000001
#define FRAMES_TID 5000002
#define GPU_PID 6000000

#define EVENTS_BETWEEN_PROGRESS 4096

struct track {
    uint64_t pid, tid;
    struct piece ids; /* as its events have them */
    struct nesting nesting;
    UT_hash_handle hh;
};

/* The names of each kind of slice's arguments. */
static const struct short_piece call_arguments[] = {
    ARGUMENT(frame),    ARGUMENT(submit),   ARGUMENT(timer_id), ARGUMENT(continued),
    ARGUMENT(launch_x), ARGUMENT(launch_y), ARGUMENT(launch_z),
#define X(id, name) ARGUMENT(name),
    STATISTICS(X)
#undef X
};
static const struct short_piece host_arguments[] = {
    ARGUMENT(frame), ARGUMENT(count), ARGUMENT(submit), ARGUMENT(pipeline_id), ARGUMENT(bytes)};
static const struct short_piece frame_arguments[] = {ARGUMENT(frame), ARGUMENT(gpu_busy_ns),
                                                     ARGUMENT(submits), ARGUMENT(draws),
                                                     ARGUMENT(dispatches)};
_Static_assert(COUNT_OF(call_arguments) <= EVENT_MAX_ARGUMENTS, "an event has room for each");

struct writer {
    struct source *source;
    struct records events;
    uint64_t pid;
    uint64_t slices, overlaps;
    struct track frames, *queues, *threads;

    struct disk_sort *sorted;
    uint64_t event_count;

    struct event_style frame_style, frame_time_style, gpu_busy_style, flow_style;
    struct event_style *timer_styles; /* each is made by its timer's first call */
    ARRAY(struct event_style *) host_styles;
    struct names *host_style_places;
    ARRAY(char) host_style_key;
};

/* The caller ends the row. */
static void begin_event(struct writer *writer, const char *phase, const struct track *track,
                        const char *name)
{
    records_text(&writer->events, "ph", phase);
    records_number(&writer->events, "pid", track->pid);
    records_number(&writer->events, "tid", track->tid);
    records_text(&writer->events, "name", name);
}

static void end_with_arguments(struct writer *writer, struct records *arguments)
{
    records_end(arguments);
    records_end_row(&writer->events);
}

static void name_track(struct writer *writer, const struct track *track, const char *name,
                       uint64_t place)
{
    bool is_process = track->tid == 0;
    begin_event(writer, "M", track, is_process ? "process_name" : "thread_name");
    struct records arguments = records_begin_member(&writer->events, "args");
    records_text(&arguments, "name", name);
    end_with_arguments(writer, &arguments);
    if (!known(place))
        return;
    begin_event(writer, "M", track, is_process ? "process_sort_index" : "thread_sort_index");
    arguments = records_begin_member(&writer->events, "args");
    records_number(&arguments, "sort_index", place);
    end_with_arguments(writer, &arguments);
}

static void write_events(struct writer *writer)
{
    struct progress progress;
    progress_begin(&progress, "sorted events", writer->event_count);
    struct row_text rows = {.file = writer->events.out};
    const struct sort_head *event;
    for (uint64_t done = 1;
         outputs_are_good(writer->source->outputs) && (event = disk_sort_take(writer->sorted));
         done++) {
        event_write((const struct perfetto_event *)event, &rows);
        if (done % EVENTS_BETWEEN_PROGRESS == 0)
            progress_show(&progress, done);
    }
    row_text_finish(&rows);
    progress_end(&progress);
}

static void add_event(struct writer *writer)
{
    writer->event_count++;
    disk_sort_add(writer->sorted);
}

/* An event with an id or a value, and no arguments. */
static void add_point(struct writer *writer, char phase, const struct track *track,
                      const struct event_style *style, struct event_time time, uint64_t number)
{
    struct perfetto_event *point = disk_sort_room(writer->sorted);
    event_begin(point, phase, &track->ids, style, time);
    event_add_number(point, number);
    add_event(writer);
}

/* Any argument may be BLANK. A slice that does not nest becomes a pair of asynchronous events,
 * which may overlap anything. Returns whether it nests. */
static bool add_slice(struct writer *writer, struct track *track, const struct event_style *style,
                      struct event_time time, const uint64_t *arguments, size_t count)
{
    uint64_t end_ns = time.start_ns + time.duration_ns;
    bool nests = nesting_add(&track->nesting, time.depth, (struct interval){time.start_ns, end_ns});
    writer->slices++;
    writer->overlaps += !nests;
    struct perfetto_event *slice = disk_sort_room(writer->sorted);
    event_begin(slice, nests ? 'X' : 'b', &track->ids, style, time);
    event_set_arguments(slice, arguments, count);
    if (!nests)
        event_add_number(slice, writer->overlaps);
    add_event(writer);
    if (nests)
        return true;

    /* A frame's end needs the first argument for its name. */
    slice = disk_sort_room(writer->sorted);
    event_begin(slice, 'e', &track->ids, style, (struct event_time){end_ns, 0, time.depth});
    event_set_arguments(slice, arguments, 1);
    event_add_number(slice, writer->overlaps);
    add_event(writer);
    return false;
}

static struct track track_of(uint64_t pid, uint64_t tid)
{
    return (struct track){.pid = pid, .tid = tid, .ids = event_ids(pid, tid)};
}

static void free_track(struct track *track)
{
    nesting_free(&track->nesting);
    free(track->ids.text);
}

static struct track *thread_track(struct writer *writer, uint64_t thread)
{
    uint64_t tid = or_zero(thread) > 0 && thread < UNKNOWN_PID ? thread : UNKNOWN_TID;
    struct track *track = NULL;
    HASH_FIND(hh, writer->threads, &tid, sizeof tid, track);
    if (track)
        return track;
    track = must_calloc(1, sizeof *track);
    *track = track_of(writer->pid, tid);
    HASH_ADD(hh, writer->threads, tid, sizeof tid, track);
    must(track->hh.tbl);
    name_track(writer, track,
               tid == writer->pid   ? "main thread"
               : tid == UNKNOWN_TID ? "unknown thread"
                                    : "thread",
               tid == writer->pid ? 1 : 2);
    return track;
}

/* An arrow from the call that submitted a batch to the batch. Each end binds to the slice that is
 * open, so the second has the batch's length: that sorts it before the batch's children. */
static void add_flow(struct writer *writer, const struct source_call *call)
{
    const struct trace_row *row = &call->row;
    add_point(writer, 's', thread_track(writer, call->batch.thread), &writer->flow_style,
              (struct event_time){.start_ns = call->batch.call_start_ns}, row->submit);
    add_point(writer, 'f', &writer->queues[call->of->queue], &writer->flow_style,
              (struct event_time){row->start_ns, row->duration_ns, 0}, row->submit);
}

static void take_call(void *context, const struct source_call *call)
{
    struct writer *writer = context;
    struct track *track = &writer->queues[call->of->queue];
    const struct trace_row *row = &call->row;
    const struct timer *timer = call->of->timer;
    uint32_t depth = (uint32_t)timer->depth;
    if (!call->is_timed) {
        nesting_skip(&track->nesting, depth);
        writer->source->untimed++;
        return;
    }
    const uint64_t arguments[COUNT_OF(call_arguments)] = {
        writer->source->scope.frame_count > 0 ? row->frame : BLANK,
        row->submit,
        row->timer_id,
        row->continued == 1 ? 1 : BLANK,
        row->launch[0],
        row->launch[1],
        row->launch[2],
#define X(id, name) row->statistics[STATISTIC_##id],
        STATISTICS(X)
#undef X
    };
    struct event_style *style = &writer->timer_styles[call->timer_index];
    if (!style->names.text)
        *style = event_style_of(call->of->name, timer->kind, call_arguments);
    bool nests =
        add_slice(writer, track, style, (struct event_time){row->start_ns, row->duration_ns, depth},
                  arguments, COUNT_OF(arguments));
    if (nests && depth == 0 && row->continued != 1 && known(call->batch.host_call) &&
        row->duration_ns > 0 && call->batch.call_start_ns <= row->start_ns)
        add_flow(writer, call);
}

/* One for each name and category. */
static const struct event_style *host_style(struct writer *writer, const struct host_row *row)
{
    const char *category = event_category(row->kind);
    MUST_RESERVE(writer->host_style_key, strlen(category) + strlen(row->call) + sizeof " ");
    char *key = writer->host_style_key.items;
    stpcpy(stpcpy(stpcpy(key, category), " "), row->call);
    size_t place = names_add(&writer->host_style_places, key, writer->host_styles.count);
    if (place == writer->host_styles.count) {
        struct event_style *style = must_calloc(1, sizeof *style);
        *style = event_style_of(row->call, category, host_arguments);
        MUST_PUSH(writer->host_styles, style);
    }
    return writer->host_styles.items[place];
}

static void take_host_call(void *context, const struct host_row *row, uint64_t number)
{
    (void)number;
    struct writer *writer = context;
    const uint64_t arguments[COUNT_OF(host_arguments)] = {
        writer->source->scope.frame_count > 0 ? row->frame : BLANK, row->count, row->submit,
        row->pipeline_id, row->bytes};
    add_slice(writer, thread_track(writer, row->thread), host_style(writer, row),
              (struct event_time){row->start_ns, row->duration_ns, 0}, arguments,
              COUNT_OF(arguments));
}

static void add_counter(struct writer *writer, const struct event_style *style, uint64_t at_ns,
                        uint64_t value_ns)
{
    if (known(value_ns))
        add_point(writer, 'C', &writer->frames, style, (struct event_time){.start_ns = at_ns},
                  (value_ns + 500) / 1000);
}

static bool add_frames(struct writer *writer)
{
    const struct source *source = writer->source;
    if (source->scope.frame_count > 0)
        name_track(writer, &writer->frames, "frames", 0);
    struct frame_row row;
    struct stream *stream = stream_frames(source->scope.trace, &row);
    while (outputs_are_good(source->outputs) && stream_next(stream)) {
        if (!known(row.start_ns) || !known(row.duration_ns) ||
            !range_holds(source->scope.frames, row.frame))
            continue;
        const uint64_t arguments[COUNT_OF(frame_arguments)] = {
            row.frame, row.gpu_busy_ns, row.submits, row.draws, row.dispatches};
        add_slice(writer, &writer->frames, &writer->frame_style,
                  (struct event_time){row.start_ns, row.duration_ns, 0}, arguments,
                  COUNT_OF(arguments));
        add_counter(writer, &writer->frame_time_style, row.start_ns, row.duration_ns);
        add_counter(writer, &writer->gpu_busy_style, row.start_ns, row.gpu_busy_ns);
    }
    return stream_close(stream);
}

static void write_head(struct writer *writer)
{
    const struct capture *capture = writer->source->capture;
    const char *program = capture_text(capture, FACT_PROGRAM);
    name_track(writer, &(struct track){.pid = writer->pid}, *program ? program : "program", BLANK);

    char *gpu = must_format("GPU %s", capture_text(capture, FACT_DEVICE));
    name_track(writer, &(struct track){.pid = GPU_PID}, gpu, 1);
    free(gpu);
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct source_timer *of = &writer->source->timers[i];
        if (of->timer->parent != NO_PARENT)
            continue;
        writer->queues[of->queue] = track_of(GPU_PID, GPU_PID + of->queue);
        name_track(writer, &writer->queues[of->queue], of->name, of->queue);
    }
}

static void write_facts(struct records *file, const struct capture *capture)
{
    struct records facts = records_begin_member(file, "otherData");
    for (size_t i = 0; i < capture->facts.count; i++)
        records_text(&facts, capture->facts.items[i].key, capture->facts.items[i].value);
    records_end(&facts);
}

static void free_writer(struct writer *writer, size_t queue_count)
{
    for (size_t queue = 1; queue <= queue_count; queue++)
        free_track(&writer->queues[queue]);
    struct track *track = writer->threads;
    HASH_CLEAR(hh, writer->threads);
    for (struct track *next = NULL; track; track = next) {
        next = track->hh.next;
        free_track(track);
        free(track);
    }
    free_track(&writer->frames);
    free(writer->queues);

    free(writer->frame_style.names.text);
    free(writer->frame_time_style.names.text);
    free(writer->gpu_busy_style.names.text);
    free(writer->flow_style.names.text);
    for (size_t i = 0; i < writer->source->capture->timers.count; i++)
        free(writer->timer_styles[i].names.text);
    free(writer->timer_styles);
    for (size_t i = 0; i < writer->host_styles.count; i++) {
        free(writer->host_styles.items[i]->names.text);
        free(writer->host_styles.items[i]);
    }
    ARRAY_FREE(writer->host_styles);
    names_free(&writer->host_style_places);
    ARRAY_FREE(writer->host_style_key);
}

bool perfetto_export(struct source *source, const struct export_request *request)
{
    FILE *out = source_index_batches(source) ? outputs_open(source->outputs, request->path) : NULL;
    if (!out)
        return false;
    size_t timer_count = source->capture->timers.count;
    size_t queue_count = timer_count > 0 ? source->timers[timer_count - 1].queue : 0;
    uint64_t pid = source->pid > 0 && source->pid < UNKNOWN_PID ? source->pid : UNKNOWN_PID;
    struct records file = records_begin_compact(out);
    records_text(&file, "displayTimeUnit", "ns");
    struct writer writer = {
        .source = source,
        .events = records_begin_list(&file, "traceEvents"),
        .pid = pid,
        .frames = track_of(pid, FRAMES_TID),
        .queues = must_calloc(queue_count + 1, sizeof *writer.queues),
        .sorted = disk_sort_new(),
        .frame_style = event_style_of(NULL, "frame", frame_arguments),
        .frame_time_style = event_style_of("frame time", NULL, NULL),
        .gpu_busy_style = event_style_of("GPU busy", NULL, NULL),
        .flow_style = event_style_of("submit", "submit", NULL),
        .timer_styles = must_calloc(timer_count, sizeof *writer.timer_styles),
    };
    write_head(&writer);
    bool succeeded = add_frames(&writer) &&
                     source_each_host_call(source, take_host_call, &writer) &&
                     source_each_call(source, take_call, &writer);
    if (succeeded)
        write_events(&writer);
    succeeded &= disk_sort_free(writer.sorted);
    if (succeeded) {
        records_end(&writer.events);
        write_facts(&file, source->capture);
        records_end_output(&file);
    }
    if (succeeded && writer.overlaps > 0)
        log_line("warning: on tracks of their own, as they overlap others or are out of order: %s "
                 "slice%s",
                 show_count(writer.overlaps).text, plural(writer.overlaps));
    free_writer(&writer, queue_count);
    return succeeded && (writer.slices > 0 || source_explain_lack(source, "timeline"));
}
