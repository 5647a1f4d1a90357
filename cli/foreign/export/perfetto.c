/* Chrome's trace-event JSON, as Perfetto reads it: a process for the GPU with a track for each
 * queue, and one for the program with its frames and threads.
 *
 * Of slices with one start, Perfetto takes the first in the file for the parent. The trace has the
 * children first, so events are gathered, sorted and only then written. */
#include "cli/foreign/export/disk_sort.h"
#include "cli/foreign/export/formats.h"
#include "cli/foreign/export/nesting.h"
#include "cli/support/memory.h"
#include "cli/support/names.h"
#include "cli/support/progress.h"
#include "cli/support/records.h"
#include "cli/support/units.h"
#include "core/base/hash.h"
#include "core/base/log.h"

#include <inttypes.h>
#include <string.h>

/* Ids of our own making lie past Linux's highest, so that none is a real thread's. */
#define UNKNOWN_PID 5000000
#define UNKNOWN_TID 5000001
#define FRAMES_TID 5000002
#define GPU_PID 6000000

#define EVENTS_BETWEEN_PROGRESS 4096

struct track {
    uint64_t pid, tid;
    struct nesting nesting;
    UT_hash_handle hh;
};

/* The names of each kind of slice's arguments. */
static const char *const call_arguments[] = {"frame",      "submit",   "timer_id", "continued",
                                             "launch_x",   "launch_y", "launch_z",
#define X(id, name) #name,
                                             STATISTICS(X)
#undef X
};
static const char *const host_arguments[] = {"frame", "count", "submit", "pipeline_id", "bytes"};
static const char *const frame_arguments[] = {"frame", "gpu_busy_ns", "submits", "draws",
                                              "dispatches"};
_Static_assert(COUNT_OF(call_arguments) <= 32, "an event has a bit for each");

struct event {
    uint64_t start_ns, duration_ns;
    uint64_t sequence; /* in which they were gathered */
    const struct track *track;
    const char *name, *category; /* a frame has no name but its number */
    const char *const *argument_names;
    uint64_t first_number;  /* in the writer's `numbers`: its arguments, and then its id or value */
    uint32_t has_arguments; /* a bit for each name */
    uint16_t depth;
    char phase;
};

struct writer {
    struct source *source;
    struct records events;
    uint64_t pid;
    uint64_t slices, overlaps;
    struct track frames, *queues, *threads;

    struct disk_sort *sorted;
    struct disk_array *numbers;
    uint64_t event_count, number_count;
    text_list texts; /* from host.csv, whose rows do not last */
    struct names *text_places;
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

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->duration_ns != b->duration_ns)
        return a->duration_ns > b->duration_ns ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void write_event(struct writer *writer, const struct event *event)
{
    uint64_t numbers[COUNT_OF(call_arguments) + 1] = {0};
    int count = __builtin_popcount(event->has_arguments);
    for (int i = 0; i < count + (event->phase != 'X'); i++)
        disk_array_get(writer->numbers, event->first_number + (uint64_t)i, &numbers[i]);
    char frame[DECIMAL_MAX_DIGITS + sizeof "frame "];
    if (!event->name)
        snprintf(frame, sizeof frame, "frame %" PRIu64, numbers[0]);

    struct records *row = &writer->events;
    begin_event(writer, (char[]){event->phase, '\0'}, event->track,
                event->name ? event->name : frame);
    const char *category = event->category;
    if (category) {
        bool is_plain = *category && !category[strspn(category, "abcdefghijklmnopqrstuvwxyz_")];
        records_text(row, "cat", is_plain ? category : "other");
    }
    records_thousandths(row, "ts", event->start_ns); /* microseconds */
    if (event->phase == 'f')
        records_text(row, "bp", "e");
    if (event->phase == 'X')
        records_thousandths(row, "dur", event->duration_ns);
    else if (event->phase != 'C')
        records_number(row, "id", numbers[count]);
    if (!event->argument_names && event->phase != 'C') {
        records_end_row(row);
        return;
    }

    struct records arguments = records_begin_member(row, "args");
    if (event->phase == 'C')
        records_thousandths(&arguments, "ms", numbers[0]);
    const uint64_t *number = numbers;
    for (uint32_t bits = event->has_arguments; bits && event->argument_names; bits &= bits - 1)
        records_number(&arguments, event->argument_names[__builtin_ctz(bits)], *number++);
    end_with_arguments(writer, &arguments);
}

static void write_events(struct writer *writer)
{
    struct progress progress;
    progress_begin(&progress, "sorted events", writer->event_count);
    struct event event;
    for (uint64_t done = 1;
         outputs_are_good(writer->source->outputs) && disk_sort_take(writer->sorted, &event);
         done++) {
        write_event(writer, &event);
        if (done % EVENTS_BETWEEN_PROGRESS == 0)
            progress_show(&progress, done);
    }
    progress_end(&progress);
}

/* Any argument may be BLANK. `id` is a counter's value, and unused for a complete slice. */
static void add_event(struct writer *writer, struct event event, const uint64_t *arguments,
                      size_t count, uint64_t id)
{
    event.sequence = writer->event_count++;
    event.first_number = writer->number_count;
    for (size_t i = 0; i < count; i++) {
        if (known(arguments[i])) {
            event.has_arguments |= 1U << i;
            disk_array_set(writer->numbers, writer->number_count++, &arguments[i]);
        }
    }
    if (event.phase != 'X')
        disk_array_set(writer->numbers, writer->number_count++, &id);
    disk_sort_add(writer->sorted, &event);
}

/* One that does not nest becomes a pair of asynchronous events, which may overlap anything.
 * Returns whether it nests. */
static bool add_slice(struct writer *writer, struct track *track, struct event slice,
                      const uint64_t *arguments, size_t count)
{
    uint64_t end_ns = slice.start_ns + slice.duration_ns;
    bool nests =
        nesting_add(&track->nesting, slice.depth, (struct interval){slice.start_ns, end_ns});
    writer->slices++;
    writer->overlaps += !nests;
    slice.track = track;
    slice.phase = nests ? 'X' : 'b';
    add_event(writer, slice, arguments, count, writer->overlaps);
    if (nests)
        return true;
    slice.phase = 'e';
    slice.start_ns = end_ns;
    slice.duration_ns = 0;
    slice.argument_names = NULL;
    add_event(writer, slice, arguments, slice.name ? 0 : 1, writer->overlaps);
    return false;
}

static struct track *thread_track(struct writer *writer, uint64_t thread)
{
    uint64_t tid = or_zero(thread) > 0 && thread < UNKNOWN_PID ? thread : UNKNOWN_TID;
    struct track *track = NULL;
    HASH_FIND(hh, writer->threads, &tid, sizeof tid, track);
    if (track)
        return track;
    track = must_calloc(1, sizeof *track);
    track->pid = writer->pid;
    track->tid = tid;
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
    struct event end = {.phase = 's',
                        .track = thread_track(writer, call->batch.thread),
                        .name = "submit",
                        .category = "submit",
                        .start_ns = call->batch.call_start_ns};
    add_event(writer, end, NULL, 0, call->row.submit);
    end.phase = 'f';
    end.track = &writer->queues[call->of->queue];
    end.start_ns = call->row.start_ns;
    end.duration_ns = call->row.duration_ns;
    add_event(writer, end, NULL, 0, call->row.submit);
}

static void take_call(void *context, const struct source_call *call)
{
    struct writer *writer = context;
    struct track *track = &writer->queues[call->of->queue];
    const struct trace_row *row = &call->row;
    const struct timer *timer = call->of->timer;
    uint16_t depth = (uint16_t)known_min(timer->depth, UINT16_MAX);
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
    struct event slice = {.name = call->of->name,
                          .category = timer->kind,
                          .start_ns = row->start_ns,
                          .duration_ns = row->duration_ns,
                          .depth = depth,
                          .argument_names = call_arguments};
    bool nests = add_slice(writer, track, slice, arguments, COUNT_OF(arguments));
    if (nests && depth == 0 && row->continued != 1 && known(call->batch.host_call) &&
        row->duration_ns > 0 && call->batch.call_start_ns <= row->start_ns)
        add_flow(writer, call);
}

static const char *keep_text(struct writer *writer, const char *text)
{
    size_t place = names_add(&writer->text_places, text, writer->texts.count);
    if (place == writer->texts.count)
        MUST_PUSH(writer->texts, must_strdup(text));
    return writer->texts.items[place];
}

static void take_host_call(void *context, const struct host_row *row, uint64_t number)
{
    (void)number;
    struct writer *writer = context;
    const uint64_t arguments[COUNT_OF(host_arguments)] = {
        writer->source->scope.frame_count > 0 ? row->frame : BLANK, row->count, row->submit,
        row->pipeline_id, row->bytes};
    struct event slice = {.name = keep_text(writer, row->call),
                          .category = keep_text(writer, row->kind),
                          .start_ns = row->start_ns,
                          .duration_ns = row->duration_ns,
                          .argument_names = host_arguments};
    add_slice(writer, thread_track(writer, row->thread), slice, arguments, COUNT_OF(arguments));
}

static void add_counter(struct writer *writer, const char *name, uint64_t at_ns, uint64_t value_ns)
{
    struct event point = {.phase = 'C', .track = &writer->frames, .name = name, .start_ns = at_ns};
    if (known(value_ns))
        add_event(writer, point, NULL, 0, (value_ns + 500) / 1000);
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
        struct event slice = {.category = "frame",
                              .start_ns = row.start_ns,
                              .duration_ns = row.duration_ns,
                              .argument_names = frame_arguments};
        add_slice(writer, &writer->frames, slice, arguments, COUNT_OF(arguments));
        add_counter(writer, "frame time", row.start_ns, row.duration_ns);
        add_counter(writer, "GPU busy", row.start_ns, row.gpu_busy_ns);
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
        writer->queues[of->queue] = (struct track){.pid = GPU_PID, .tid = GPU_PID + of->queue};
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
        nesting_free(&writer->queues[queue].nesting);
    struct track *track = writer->threads;
    HASH_CLEAR(hh, writer->threads);
    for (struct track *next = NULL; track; track = next) {
        next = track->hh.next;
        nesting_free(&track->nesting);
        free(track);
    }
    nesting_free(&writer->frames.nesting);
    free(writer->queues);
    text_list_free(&writer->texts);
    names_free(&writer->text_places);
}

bool perfetto_export(struct source *source, const struct export_request *request)
{
    FILE *out = outputs_open(source->outputs, request->path);
    if (!out)
        return false;
    size_t timer_count = source->capture->timers.count;
    size_t queue_count = timer_count > 0 ? source->timers[timer_count - 1].queue : 0;
    uint64_t pid = source->pid > 0 && source->pid < UNKNOWN_PID ? source->pid : UNKNOWN_PID;
    struct records file = records_begin_compact(out);
    records_text(&file, "displayTimeUnit", "ns");
    struct writer writer = {.source = source,
                            .events = records_begin_list(&file, "traceEvents"),
                            .pid = pid,
                            .frames = {.pid = pid, .tid = FRAMES_TID},
                            .queues = must_calloc(queue_count + 1, sizeof *writer.queues),
                            .sorted = disk_sort_new(sizeof(struct event), compare_events),
                            .numbers = disk_array_new(sizeof(uint64_t))};
    write_head(&writer);
    bool succeeded = add_frames(&writer) &&
                     source_each_host_call(source, take_host_call, &writer) &&
                     source_each_call(source, take_call, &writer);
    if (succeeded)
        write_events(&writer);
    succeeded &= disk_sort_free(writer.sorted);
    succeeded &= disk_array_free(writer.numbers);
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
