/* Chrome's trace-event JSON, as Perfetto reads it: a process for the GPU with a track for each
 * queue, and one for the program with its frames and threads. */
#include "cli/foreign/export/formats.h"
#include "cli/foreign/export/nesting.h"
#include "cli/support/memory.h"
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

struct track {
    uint64_t pid, tid;
    struct nesting nesting;
    UT_hash_handle hh;
};

struct writer {
    struct source *source;
    struct records events;
    uint64_t pid;
    uint64_t slices, overlaps;
    struct track frames, *queues, *threads;

    /* Of slices with one start and length, a viewer takes the first for the parent. The trace has
     * the child first, so they wait here, deepest first. */
    ARRAY(struct source_call) alike;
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

/* Any number may be BLANK. A NULL name ends a list. */
struct argument {
    const char *name;
    uint64_t number;
};

struct slice {
    const struct track *track;
    const char *name, *category;
    uint64_t start_ns, duration_ns;
    bool nests;
};

static void begin_timed_event(struct writer *writer, const char *phase, const struct slice *slice,
                              uint64_t ns)
{
    const char *category = slice->category;
    bool is_plain = *category && !category[strspn(category, "abcdefghijklmnopqrstuvwxyz_")];
    begin_event(writer, phase, slice->track, slice->name);
    records_text(&writer->events, "cat", is_plain ? category : "other");
    records_thousandths(&writer->events, "ts", ns); /* microseconds */
}

/* One that does not nest becomes a pair of asynchronous events, which may overlap anything. */
static void write_slice(struct writer *writer, const struct slice *slice,
                        const struct argument *arguments)
{
    writer->slices++;
    begin_timed_event(writer, slice->nests ? "X" : "b", slice, slice->start_ns);
    if (slice->nests)
        records_thousandths(&writer->events, "dur", slice->duration_ns);
    else
        records_number(&writer->events, "id", ++writer->overlaps);

    struct records member = records_begin_member(&writer->events, "args");
    for (; arguments->name; arguments++)
        if (known(arguments->number))
            records_number(&member, arguments->name, arguments->number);
    end_with_arguments(writer, &member);
    if (!slice->nests) {
        begin_timed_event(writer, "e", slice, slice->start_ns + slice->duration_ns);
        records_number(&writer->events, "id", writer->overlaps);
        records_end_row(&writer->events);
    }
}

static bool fits(struct track *track, size_t depth, uint64_t start_ns, uint64_t duration_ns)
{
    return nesting_add(&track->nesting, depth, (struct interval){start_ns, start_ns + duration_ns});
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

/* An arrow from the call that submitted a batch to the batch. */
static void write_flow(struct writer *writer, const struct source_call *call)
{
    struct slice end = {thread_track(writer, call->batch.thread), "submit", "submit", 0, 0, true};
    begin_timed_event(writer, "s", &end, call->batch.call_start_ns);
    records_number(&writer->events, "id", call->row.submit);
    records_end_row(&writer->events);
    end.track = &writer->queues[call->of->queue];
    begin_timed_event(writer, "f", &end, call->row.start_ns);
    records_text(&writer->events, "bp", "e");
    records_number(&writer->events, "id", call->row.submit);
    records_end_row(&writer->events);
}

static void write_call(struct writer *writer, const struct source_call *call, bool nests)
{
    const struct trace_row *row = &call->row;
    const struct timer *timer = call->of->timer;
    const struct argument arguments[] = {
        {"frame", writer->source->scope.frame_count > 0 ? row->frame : BLANK},
        {"submit", row->submit},
        {"timer_id", row->timer_id},
        {"continued", row->continued == 1 ? 1 : BLANK},
        {"launch_x", row->launch[0]},
        {"launch_y", row->launch[1]},
        {"launch_z", row->launch[2]},
#define X(id, name) {#name, row->statistics[STATISTIC_##id]},
        STATISTICS(X)
#undef X
            {0}};
    write_slice(writer,
                &(struct slice){&writer->queues[call->of->queue], call->of->name, timer->kind,
                                row->start_ns, row->duration_ns, nests},
                arguments);
    if (nests && timer->depth == 0 && row->continued != 1 && known(call->batch.host_call) &&
        row->duration_ns > 0 && call->batch.call_start_ns <= row->start_ns)
        write_flow(writer, call);
}

static void write_alike(struct writer *writer)
{
    while (writer->alike.count > 0)
        write_call(writer, &writer->alike.items[--writer->alike.count], true);
}

static void take_call(void *context, const struct source_call *call)
{
    struct writer *writer = context;
    struct track *track = &writer->queues[call->of->queue];
    const struct trace_row *row = &call->row;
    size_t depth = call->of->timer->depth;
    if (!call->is_timed) {
        nesting_skip(&track->nesting, depth);
        writer->source->untimed++;
        return;
    }
    bool nests = fits(track, depth, row->start_ns, row->duration_ns);
    if (!nests || row->duration_ns == 0) {
        write_call(writer, call, nests);
        return;
    }
    if (writer->alike.count > 0) {
        const struct source_call *last = &writer->alike.items[writer->alike.count - 1];
        if (last->row.start_ns != row->start_ns || last->row.duration_ns != row->duration_ns ||
            last->of->timer->depth <= depth)
            write_alike(writer);
    }
    MUST_PUSH(writer->alike, *call);
}

static void take_host_call(void *context, const struct host_row *row, uint64_t number)
{
    (void)number;
    struct writer *writer = context;
    struct track *track = thread_track(writer, row->thread);
    const struct argument arguments[] = {
        {"frame", writer->source->scope.frame_count > 0 ? row->frame : BLANK},
        {"count", row->count},
        {"submit", row->submit},
        {"pipeline_id", row->pipeline_id},
        {"bytes", row->bytes},
        {0}};
    write_slice(writer,
                &(struct slice){track, row->call, row->kind, row->start_ns, row->duration_ns,
                                fits(track, 0, row->start_ns, row->duration_ns)},
                arguments);
}

static void write_counter(struct writer *writer, const char *name, uint64_t at_ns,
                          uint64_t value_ns)
{
    if (!known(value_ns))
        return;
    begin_event(writer, "C", &writer->frames, name);
    records_thousandths(&writer->events, "ts", at_ns);
    struct records arguments = records_begin_member(&writer->events, "args");
    records_thousandths(&arguments, "ms", (value_ns + 500) / 1000);
    end_with_arguments(writer, &arguments);
}

static bool write_frames(struct writer *writer)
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
        const struct argument arguments[] = {
            {"frame", row.frame}, {"gpu_busy_ns", row.gpu_busy_ns}, {"submits", row.submits},
            {"draws", row.draws}, {"dispatches", row.dispatches},   {0}};
        char name[DECIMAL_MAX_DIGITS + sizeof "frame "];
        snprintf(name, sizeof name, "frame %" PRIu64, row.frame);
        write_slice(writer,
                    &(struct slice){&writer->frames, name, "frame", row.start_ns, row.duration_ns,
                                    fits(&writer->frames, 0, row.start_ns, row.duration_ns)},
                    arguments);
        write_counter(writer, "frame time", row.start_ns, row.duration_ns);
        write_counter(writer, "GPU busy", row.start_ns, row.gpu_busy_ns);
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
    ARRAY_FREE(writer->alike);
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
                            .queues = must_calloc(queue_count + 1, sizeof *writer.queues)};
    write_head(&writer);
    bool succeeded = write_frames(&writer) &&
                     source_each_host_call(source, take_host_call, &writer) &&
                     source_each_call(source, take_call, &writer);
    write_alike(&writer);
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
