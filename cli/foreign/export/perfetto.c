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
    FILE *out;
    uint64_t pid;
    uint64_t slices, overlaps;
    char **names; /* as JSON, for each timer */
    struct track frames, *queues, *threads;

    /* Of slices with one start and length, a viewer takes the first for the parent. The trace has
     * the child first, so they wait here, deepest first. */
    ARRAY(struct source_run) alike;
};

static void put(struct writer *writer, const char *text)
{
    fputs_unlocked(text, writer->out);
}

static void put_number(struct writer *writer, const char *before, uint64_t number)
{
    char digits[DECIMAL_MAX_DIGITS + 1];
    *format_decimal(digits, number) = '\0';
    put(writer, before);
    put(writer, digits);
}

/* In thousandths, exactly: microseconds from nanoseconds. */
static void put_time(struct writer *writer, const char *before, uint64_t ns)
{
    put_number(writer, before, ns / 1000);
    char fraction[DECIMAL_MAX_DIGITS + 1];
    *format_decimal(fraction, 1000 + ns % 1000) = '\0';
    fraction[0] = '.';
    put(writer, fraction);
}

static void put_text(struct writer *writer, const char *before, const char *text)
{
    char *quoted = records_json_string(text);
    put(writer, before);
    put(writer, quoted);
    free(quoted);
}

/* The caller ends the object. */
static void begin_event(struct writer *writer, const char *phase, const struct track *track,
                        const char *quoted_name)
{
    put(writer, ",\n{\"ph\":\"");
    put(writer, phase);
    put_number(writer, "\",\"pid\":", track->pid);
    put_number(writer, ",\"tid\":", track->tid);
    put(writer, ",\"name\":");
    put(writer, quoted_name);
}

static void name_track(struct writer *writer, const struct track *track, const char *name,
                       uint64_t place)
{
    bool is_process = track->tid == 0;
    begin_event(writer, "M", track, is_process ? "\"process_name\"" : "\"thread_name\"");
    put_text(writer, ",\"args\":{\"name\":", name);
    put(writer, "}}");
    begin_event(writer, "M", track,
                is_process ? "\"process_sort_index\"" : "\"thread_sort_index\"");
    put_number(writer, ",\"args\":{\"sort_index\":", place);
    put(writer, "}}");
}

/* Any number may be BLANK. A NULL name ends a list. */
struct argument {
    const char *name;
    uint64_t number;
};

struct slice {
    const struct track *track;
    const char *quoted_name, *category;
    uint64_t start_ns, duration_ns;
    bool nests;
};

static void begin_timed_event(struct writer *writer, const char *phase, const struct slice *slice,
                              uint64_t ns)
{
    const char *category = slice->category;
    bool is_plain = *category && !category[strspn(category, "abcdefghijklmnopqrstuvwxyz_")];
    begin_event(writer, phase, slice->track, slice->quoted_name);
    put(writer, ",\"cat\":\"");
    put(writer, is_plain ? category : "other");
    put_time(writer, "\",\"ts\":", ns);
}

/* One that does not nest becomes a pair of asynchronous events, which may overlap anything. */
static void write_slice(struct writer *writer, const struct slice *slice,
                        const struct argument *arguments)
{
    writer->slices++;
    begin_timed_event(writer, slice->nests ? "X" : "b", slice, slice->start_ns);
    if (slice->nests)
        put_time(writer, ",\"dur\":", slice->duration_ns);
    else
        put_number(writer, ",\"id\":", ++writer->overlaps);

    put(writer, ",\"args\":{");
    for (const char *before = "\""; arguments->name; arguments++) {
        if (!known(arguments->number))
            continue;
        put(writer, before);
        put(writer, arguments->name);
        put_number(writer, "\":", arguments->number);
        before = ",\"";
    }
    put(writer, "}}");
    if (!slice->nests) {
        begin_timed_event(writer, "e", slice, slice->start_ns + slice->duration_ns);
        put_number(writer, ",\"id\":", writer->overlaps);
        put(writer, "}");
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
static void write_flow(struct writer *writer, const struct source_run *run)
{
    struct slice end = {
        thread_track(writer, run->batch.thread), "\"submit\"", "submit", 0, 0, true};
    begin_timed_event(writer, "s", &end, run->batch.call_start_ns);
    put_number(writer, ",\"id\":", run->row.submit);
    put(writer, "}");
    end.track = &writer->queues[run->of->queue];
    begin_timed_event(writer, "f", &end, run->row.start_ns);
    put_number(writer, ",\"bp\":\"e\",\"id\":", run->row.submit);
    put(writer, "}");
}

static void write_run(struct writer *writer, const struct source_run *run, bool nests)
{
    const struct trace_row *row = &run->row;
    const struct timer *timer = run->of->timer;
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
                &(struct slice){&writer->queues[run->of->queue], writer->names[run->timer_index],
                                timer->kind, row->start_ns, row->duration_ns, nests},
                arguments);
    if (nests && timer->depth == 0 && row->continued != 1 && known(run->batch.call) &&
        row->duration_ns > 0 && run->batch.call_start_ns <= row->start_ns)
        write_flow(writer, run);
}

static void write_alike(struct writer *writer)
{
    while (writer->alike.count > 0)
        write_run(writer, &writer->alike.items[--writer->alike.count], true);
}

static void take_run(void *context, const struct source_run *run)
{
    struct writer *writer = context;
    struct track *track = &writer->queues[run->of->queue];
    const struct trace_row *row = &run->row;
    size_t depth = run->of->timer->depth;
    if (!run->is_timed) {
        nesting_skip(&track->nesting, depth);
        writer->source->untimed++;
        return;
    }
    bool nests = fits(track, depth, row->start_ns, row->duration_ns);
    if (!nests || row->duration_ns == 0) {
        write_run(writer, run, nests);
        return;
    }
    if (writer->alike.count > 0) {
        const struct source_run *last = &writer->alike.items[writer->alike.count - 1];
        if (last->row.start_ns != row->start_ns || last->row.duration_ns != row->duration_ns ||
            last->of->timer->depth <= depth)
            write_alike(writer);
    }
    MUST_PUSH(writer->alike, *run);
}

static void take_call(void *context, const struct host_row *row, uint64_t number)
{
    (void)number;
    struct writer *writer = context;
    struct track *track = thread_track(writer, row->thread);
    char *name = records_json_string(row->call);
    const struct argument arguments[] = {
        {"frame", writer->source->scope.frame_count > 0 ? row->frame : BLANK},
        {"count", row->count},
        {"submit", row->submit},
        {"pipeline_id", row->pipeline_id},
        {"bytes", row->bytes},
        {0}};
    write_slice(writer,
                &(struct slice){track, name, row->kind, row->start_ns, row->duration_ns,
                                fits(track, 0, row->start_ns, row->duration_ns)},
                arguments);
    free(name);
}

static void write_counter(struct writer *writer, const char *quoted_name, uint64_t at_ns,
                          uint64_t value_ns)
{
    if (!known(value_ns))
        return;
    begin_event(writer, "C", &writer->frames, quoted_name);
    put_time(writer, ",\"ts\":", at_ns);
    put_time(writer, ",\"args\":{\"ms\":", (value_ns + 500) / 1000);
    put(writer, "}}");
}

static bool write_frames(struct writer *writer)
{
    const struct source *source = writer->source;
    if (source->scope.frame_count > 0)
        name_track(writer, &writer->frames, "frames", 0);
    struct frame_row row;
    struct stream *stream = stream_frames(source->capture, &row);
    while (outputs_are_good(source->outputs) && stream_next(stream)) {
        if (!known(row.start_ns) || !known(row.duration_ns) ||
            !range_holds(source->scope.frames, row.frame))
            continue;
        const struct argument arguments[] = {
            {"frame", row.frame}, {"gpu_busy_ns", row.gpu_busy_ns}, {"submits", row.submits},
            {"draws", row.draws}, {"dispatches", row.dispatches},   {0}};
        char name[DECIMAL_MAX_DIGITS + sizeof "\"frame \""];
        snprintf(name, sizeof name, "\"frame %" PRIu64 "\"", row.frame);
        write_slice(writer,
                    &(struct slice){&writer->frames, name, "frame", row.start_ns, row.duration_ns,
                                    fits(&writer->frames, 0, row.start_ns, row.duration_ns)},
                    arguments);
        write_counter(writer, "\"frame time\"", row.start_ns, row.duration_ns);
        write_counter(writer, "\"GPU busy\"", row.start_ns, row.gpu_busy_ns);
    }
    return stream_close(stream);
}

static void write_head(struct writer *writer)
{
    const struct capture *capture = writer->source->capture;
    const char *program = capture_text(capture, FACT_PROGRAM);
    put(writer, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    put_number(writer, "{\"ph\":\"M\",\"name\":\"process_name\",\"tid\":0,\"pid\":", writer->pid);
    put_text(writer, ",\"args\":{\"name\":", *program ? program : "program");
    put(writer, "}}");

    char *gpu = must_format("GPU %s", capture_text(capture, FACT_DEVICE));
    name_track(writer, &(struct track){.pid = GPU_PID}, gpu, 1);
    free(gpu);
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct source_timer *of = &writer->source->timers[i];
        writer->names[i] = records_json_string(of->name);
        if (of->timer->parent != NO_PARENT)
            continue;
        writer->queues[of->queue] = (struct track){.pid = GPU_PID, .tid = GPU_PID + of->queue};
        name_track(writer, &writer->queues[of->queue], of->name, of->queue);
    }
}

static void write_tail(struct writer *writer)
{
    const struct capture *capture = writer->source->capture;
    put(writer, "\n],\"otherData\":{");
    for (size_t i = 0; i < capture->facts.count; i++) {
        put_text(writer, i > 0 ? "," : "", capture->facts.items[i].key);
        put_text(writer, ":", capture->facts.items[i].value);
    }
    put(writer, "}}\n");
}

static void free_writer(struct writer *writer, size_t queue_count)
{
    for (size_t i = 0; i < writer->source->capture->timers.count; i++)
        free(writer->names[i]);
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
    free(writer->names);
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
    struct writer writer = {.source = source,
                            .out = out,
                            .pid = pid,
                            .names = must_calloc(timer_count, sizeof *writer.names),
                            .frames = {.pid = pid, .tid = FRAMES_TID},
                            .queues = must_calloc(queue_count + 1, sizeof *writer.queues)};
    write_head(&writer);
    bool succeeded = write_frames(&writer) && source_each_call(source, take_call, &writer) &&
                     source_each_run(source, take_run, &writer);
    write_alike(&writer);
    if (succeeded)
        write_tail(&writer);
    if (succeeded && writer.overlaps > 0)
        log_line("warning: on tracks of their own, as they overlap others or are out of order: %s "
                 "slice%s",
                 show_count(writer.overlaps).text, plural(writer.overlaps));
    free_writer(&writer, queue_count);
    return succeeded && (writer.slices > 0 || source_explain_lack(source, "timeline"));
}
