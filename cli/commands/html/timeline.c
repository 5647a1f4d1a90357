/* The files are read twice: to weigh each frame's rows, and to write those that were chosen. The
 * cells of each row are named where cli/web/model.js takes them apart. */
#include "cli/commands/html/timeline.h"

#include "cli/commands/html/timeline_units.h"
#include "cli/model/capture/streams.h"
#include "cli/support/names.h"
#include "cli/support/units.h"
#include "core/format/idle_causes.h"

#include <string.h>

#define BUDGET_BYTES 10000000

/* A browser takes much longer over a batch than over its bytes of any other row. */
#define BATCH_EXTRA_BYTES 150

#define MAX_NAMES 10000
#define MAX_QUEUES 64

/* How full the budget may be after each kind of frame is added. */
enum {
    HITCHES_PERCENT = 45,
    IDLE_PERCENT = 55,
    FIRST_PERCENT = 65,
    LAST_PERCENT = 85,
    SLOWEST_PERCENT = 95,
};

struct longest_gap {
    uint64_t queue, cause, idle_ns, key;
};

struct detail {
    const struct page_timers *timers;
    const struct scope *scope;
    bool by_frame;
    ARRAY(struct capture) sources; /* each borrows all but its folder from the first */
    struct timeline_units units;
    ARRAY(struct longest_gap) gaps;
    struct range traced; /* the keys of the capture's own batches */
    text_list names;
    struct names *name_places;

    /* While a file is read. */
    uint32_t source;
    struct number_rows *out; /* NULL while weighing */
};

static uint64_t place_of_name(struct detail *detail, const char *name)
{
    if (!*name)
        return BLANK;
    size_t place = names_find(detail->name_places, name);
    if (place == NOT_NAMED && detail->names.count < MAX_NAMES) {
        place = detail->names.count;
        names_add(&detail->name_places, name, place);
        MUST_PUSH(detail->names, must_strdup(name));
    }
    return place == NOT_NAMED ? BLANK : place;
}

static bool is_traced(const struct detail *detail)
{
    return trace_is_whole(detail->sources.items) || scope_is_range(detail->scope);
}

/* BLANK for a row outside the scope. */
static uint64_t key_of(const struct detail *detail, uint64_t frame, uint64_t submit)
{
    const struct scope *scope = detail->scope;
    if (!range_holds(scope->frames, frame) || !range_holds(scope->submits, submit))
        return BLANK;
    return detail->by_frame ? frame : submit;
}

static void add_row(struct detail *detail, uint64_t key, const uint64_t *cells, size_t count,
                    size_t extra_bytes)
{
    if (!known(key))
        return;
    size_t bytes = number_row_bytes(cells, count) + extra_bytes;
    if (!detail->out)
        units_weigh(&detail->units, key, detail->source, bytes);
    else if (units_admit(&detail->units, key, detail->source, bytes))
        number_rows_add(detail->out, cells, count);
}

static bool read_frames(struct detail *detail, const struct capture *source)
{
    struct frame_row row;
    struct stream *frames = stream_frames(source, &row);
    while (detail->by_frame && stream_next(frames)) {
        uint64_t cells[4 + 2 * MAX_HEAPS] = {row.frame, row.start_ns, row.duration_ns,
                                             row.gpu_busy_ns};
        for (size_t i = 0; i < MAX_HEAPS; i++) {
            cells[4 + 2 * i] = row.heap_used_bytes[i];
            cells[5 + 2 * i] = row.heap_budget_bytes[i];
        }
        /* frames.csv goes on after the trace has stopped. */
        bool has_trace = detail->source > 0 || is_traced(detail) ||
                         (detail->traced.is_set && row.frame <= detail->traced.last);
        if (has_trace && known(row.start_ns) && known(row.duration_ns))
            add_row(detail, key_of(detail, row.frame, BLANK), cells, COUNT_OF(cells), 0);
    }
    return stream_close(frames);
}

static void note_gap(struct detail *detail, struct longest_gap gap)
{
    if (!known(gap.idle_ns) || !known(gap.key))
        return;
    for (size_t i = 0; i < detail->gaps.count; i++) {
        struct longest_gap *longest = &detail->gaps.items[i];
        if (longest->queue == gap.queue && longest->cause == gap.cause) {
            *longest = gap.idle_ns > longest->idle_ns ? gap : *longest;
            return;
        }
    }
    if (detail->gaps.count < (size_t)MAX_QUEUES * IDLE_CAUSE_COUNT)
        MUST_PUSH(detail->gaps, gap);
}

static bool read_batches(struct detail *detail, const struct capture *source)
{
    struct submit_row row;
    struct stream *submits = stream_submits(source, &row);
    while (stream_next(submits)) {
        uint64_t key = key_of(detail, row.frame, row.submit);
        uint64_t queue = place_of_name(detail, row.queue);
        uint64_t cause = place_of_name(detail, row.idle_cause);
        char *note = notes_text(row.notes);
        const uint64_t cells[] = {
            row.submit,
            row.frame,
            queue,
            row.thread,
            row.submit_ns,
            row.free_ns,
            row.start_ns,
            row.end_ns,
            row.gpu_ns,
            row.record_start_ns,
            row.record_end_ns,
            row.idle_ns,
            cause,
            place_of_name(detail, note),
        };
        free(note);
        if (!known(row.submit_ns))
            continue;
        add_row(detail, key, cells, COUNT_OF(cells), BATCH_EXTRA_BYTES);
        if (known(key) && detail->source == 0)
            range_add(&detail->traced, key);
        if (!detail->out)
            note_gap(detail, (struct longest_gap){queue, cause, row.idle_ns, key});
    }
    return stream_close(submits);
}

static bool read_waits(struct detail *detail, const struct capture *source)
{
    struct submit_row row;
    struct stream *submits = stream_submits(source, &row);
    while (stream_next(submits)) {
        char *words = must_strdup(row.waited_on), *rest = words;
        for (char *word; (word = strsep(&rest, " "));) {
            uint64_t cells[] = {row.submit, BLANK, BLANK};
            if (*word != 's' || !quantity_parse_whole(word + 1, &cells[1]))
                cells[2] = place_of_name(detail, word);
            if (*word)
                add_row(detail, key_of(detail, row.frame, row.submit), cells, COUNT_OF(cells), 0);
        }
        free(words);
    }
    return stream_close(submits);
}

static bool read_calls(struct detail *detail, const struct capture *source)
{
    uint64_t latest_submit = 1; /* with no frames, a call goes with the batch before it */
    struct host_row row;
    struct stream *host = stream_host(source, &row);
    while (stream_next(host)) {
        latest_submit = known(row.submit) ? row.submit : latest_submit;
        const struct pipeline *pipeline = capture_pipeline(source, row.pipeline_id);
        const uint64_t cells[] = {
            row.start_ns,
            row.duration_ns,
            row.thread,
            place_of_name(detail, row.kind),
            place_of_name(detail, row.call),
            place_of_name(detail, pipeline ? pipeline->name : ""),
            row.submit,
            row.bytes,
        };
        if (known(row.start_ns) && known(row.duration_ns))
            add_row(detail, key_of(detail, row.frame, latest_submit), cells, COUNT_OF(cells), 0);
    }
    return stream_close(host);
}

static bool read_spans(struct detail *detail, const struct capture *source)
{
    struct trace_row row;
    struct stream *trace = stream_trace(source, &row);
    while (stream_next(trace)) {
        if (stream_timer_index(trace, source, row.timer_id) == SIZE_MAX)
            continue;
        uint64_t place = page_timers_place_of_id(detail->timers, row.timer_id);
        const uint64_t cells[] = {
            place,
            row.start_ns,
            row.duration_ns,
            row.submit,
            row.continued,
            row.statistics[STATISTIC_VS_INVOCATIONS],
            row.statistics[STATISTIC_FS_INVOCATIONS],
            row.statistics[STATISTIC_CS_INVOCATIONS],
            row.launch[0],
            row.launch[1],
            row.launch[2],
        };
        /* A queue's own runs are its batches. */
        if (known(place) && known(detail->timers->list.items[place].parent) &&
            known(row.start_ns) && known(row.duration_ns))
            add_row(detail, key_of(detail, row.frame, row.submit), cells, COUNT_OF(cells), 0);
    }
    return stream_close(trace);
}

/* Batches say how far the trace goes. Spans are last, as a frame that is too large loses them. */
static const struct part {
    const char *name;
    bool (*read)(struct detail *detail, const struct capture *source);
} parts[] = {
    {"batches", read_batches}, {"frames", read_frames}, {"waits", read_waits},
    {"calls", read_calls},     {"spans", read_spans},
};

static bool read_part(struct detail *detail, const struct part *part)
{
    for (detail->source = 0; detail->source < detail->sources.count; detail->source++)
        if (!part->read(detail, &detail->sources.items[detail->source]))
            return false;
    return true;
}

static int compare_durations(const void *a, const void *b)
{
    const struct frame_sample *left = a, *right = b;
    return (left->duration_ns < right->duration_ns) - (left->duration_ns > right->duration_ns);
}

static void keep_slowest(struct timeline_units *units, const frame_samples *samples)
{
    struct frame_sample *sorted = must_calloc(samples->count, sizeof *sorted);
    for (size_t i = 0; i < samples->count; i++)
        sorted[i] = samples->items[i];
    qsort(sorted, samples->count, sizeof *sorted, compare_durations);
    for (size_t i = 0; i < samples->count; i++)
        units_keep(units, units_find(units, sorted[i].frame), SLOWEST_PERCENT);
    free(sorted);
}

static void keep_first(struct timeline_units *units, unsigned percent)
{
    for (size_t i = 0; i < units->list.count; i++)
        if (!units_keep(units, &units->list.items[i], percent))
            return;
}

static void keep_neighbours(struct timeline_units *units, uint64_t key, unsigned percent)
{
    units_keep(units, units_find(units, key - 1), percent);
    units_keep(units, units_find(units, key + 1), percent);
}

static void choose(struct detail *detail, const struct overview *overview,
                   const hitch_list *hitches)
{
    struct timeline_units *units = &detail->units;
    /* A trace stops in the middle of a frame, which would look short of work. */
    if (!is_traced(detail) && detail->traced.last > detail->traced.first)
        units_forget_from(units, detail->traced.last);
    units_settle(units);
    for (size_t i = 0; i < hitches->count; i++)
        units_keep(units, units_find(units, hitches->items[i].frame), HITCHES_PERCENT);
    for (size_t i = 0; i < hitches->count; i++)
        keep_neighbours(units, hitches->items[i].frame, HITCHES_PERCENT);
    for (size_t i = 0; i < detail->gaps.count; i++) {
        units_keep(units, units_find(units, detail->gaps.items[i].key), IDLE_PERCENT);
        keep_neighbours(units, detail->gaps.items[i].key, IDLE_PERCENT);
    }
    keep_first(units, known_min(FIRST_PERCENT, 10 + 100 * units->kept_bytes / BUDGET_BYTES));
    for (size_t back = 1; back <= RECENT_FRAMES + 1 && back <= units->list.count; back++)
        if (!units_keep(units, &units->list.items[units->list.count - back], LAST_PERCENT))
            break;
    keep_slowest(units, &overview->slowest);
    keep_first(units, 100);
}

/* Returns whether the timeline has all of the scope. */
static bool say_what_is_left_out(struct page *page, const struct detail *detail)
{
    const struct timeline_units *units = &detail->units;
    const struct capture *capture = detail->sources.items;
    const char *noun = detail->by_frame ? "frames" : "batches";
    size_t cut = 0;
    for (size_t i = 0; i < units->list.count; i++)
        cut += units->list.items[i].is_cut;
    if (units->kept_count < units->list.count)
        page_leave_out(
            page,
            "The timeline has %s of the %s %s that were traced: %sthe longest idle gaps, "
            "the first and the last. 'vklap html %s A:B' shows others.",
            show_count(units->kept_count).text, show_count(units->list.count).text, noun,
            detail->by_frame ? "hitches, other slow frames, " : "",
            detail->by_frame ? "--frames" : "--time");
    if (cut > 0)
        page_leave_out(page, "The timeline lacks the later timers of very large %s: %s of them.",
                       noun, show_count(cut).text);
    if (!capture->folder)
        page_leave_out(page, "Another profiler's files have no timeline here.");
    else if (!is_traced(detail))
        page_leave_out(page, "Where the capture has no trace, the timeline has only hitches.");
    return is_traced(detail) && units->kept_count == units->list.count;
}

static void add_sources(struct detail *detail, const hitch_list *hitches)
{
    const struct capture *capture = detail->timers->view->capture;
    MUST_PUSH(detail->sources, *capture);
    for (size_t i = 0; !trace_is_whole(capture) && i < hitches->count; i++)
        MUST_PUSH(detail->sources, hitch_capture(capture, hitches->items[i].frame));
}

static bool write_parts(struct page *page, struct detail *detail)
{
    bool succeeded = true;
    struct records object = page_begin_data(page, "detail");
    records_flag(&object, "by_frame", detail->by_frame);
    records_flag(&object, "is_whole", say_what_is_left_out(page, detail));
    for (size_t i = 0; succeeded && i < COUNT_OF(parts); i++) {
        struct number_rows rows = number_rows_begin(&object, parts[i].name);
        detail->out = &rows;
        succeeded = read_part(detail, &parts[i]);
        detail->out = NULL;
        number_rows_end(&rows);
    }
    records_texts(&object, "names", &detail->names);
    page_end_data(page, &object);
    return succeeded;
}

bool timeline_write(struct page *page, const struct page_timers *timers,
                    const struct overview *overview, const hitch_list *hitches)
{
    const struct scope *scope = &timers->view->scope;
    struct detail detail = {.timers = timers, .scope = scope, .by_frame = scope->frame_count > 0};
    detail.units.budget_bytes = BUDGET_BYTES;
    add_sources(&detail, hitches);
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < COUNT_OF(parts); i++)
        succeeded = read_part(&detail, &parts[i]);
    if (succeeded) {
        choose(&detail, overview, hitches);
        succeeded = write_parts(page, &detail);
    }

    for (size_t i = 1; i < detail.sources.count; i++)
        free(detail.sources.items[i].folder);
    ARRAY_FREE(detail.sources);
    ARRAY_FREE(detail.units.list);
    ARRAY_FREE(detail.gaps);
    text_list_free(&detail.names);
    names_free(&detail.name_places);
    return succeeded;
}
