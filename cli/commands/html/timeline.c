/* A page has room for only some of a long trace, so the trace is scanned twice by the same
 * functions. The first scan weighs each frame's rows. `choose` then picks the frames that matter
 * most, and the second scan goes back to their rows and writes them. Where the capture's own trace
 * has stopped, the folders of its hitches are scanned too.
 *
 * A row is an array of numbers. Its cells are named where cli/web/model.js takes them apart. */
#include "cli/commands/html/timeline.h"

#include "cli/commands/html/timeline_units.h"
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

enum part {
    PART_FRAMES,
    PART_BATCHES,
    PART_WAITS,
    PART_CALLS,
    PART_SPANS, /* last, so they are what a frame that is too large loses */
    PART_COUNT,
};

static const char *const part_names[] = {"frames", "batches", "waits", "calls", "spans"};

/* The cells of the rows that were chosen, each row after the count of its cells. */
typedef ARRAY(uint64_t) kept_rows;

struct timeline {
    const struct page_timers *timers;
    const hitch_list *hitches;
    const struct scope *scope;
    bool by_frame;
    ARRAY(const struct trace_folder *) folders; /* the scope's is first */
    struct timeline_units units;
    row_stretches stretches; /* of the first folder */
    ARRAY(struct longest_gap) gaps;
    struct range traced; /* the keys of the first folder's batches */
    text_list names;
    struct names *name_places;
    kept_rows parts[PART_COUNT];

    /* During a scan. */
    bool is_weighing;
    uint32_t folder;
    uint64_t latest_submit; /* with no frames, a host call goes with the batch before it */
};

static uint64_t place_of_name(struct timeline *timeline, const char *name)
{
    if (!*name)
        return BLANK;
    size_t place = names_find(timeline->name_places, name);
    if (place == NOT_NAMED && timeline->names.count < MAX_NAMES) {
        place = timeline->names.count;
        names_add(&timeline->name_places, name, place);
        MUST_PUSH(timeline->names, must_strdup(name));
    }
    return place == NOT_NAMED ? BLANK : place;
}

/* BLANK for a row outside the scope. */
static uint64_t key_of(const struct timeline *timeline, uint64_t frame, uint64_t submit)
{
    if (!scope_holds(timeline->scope, frame, submit))
        return BLANK;
    return timeline->by_frame ? frame : submit;
}

static void add_row(struct timeline *timeline, enum part part, uint64_t key, const uint64_t *cells,
                    size_t count)
{
    if (!known(key))
        return;
    size_t bytes =
        records_numbers_bytes(cells, count) + (part == PART_BATCHES ? BATCH_EXTRA_BYTES : 0);
    if (timeline->is_weighing) {
        units_weigh(&timeline->units, key, timeline->folder, bytes);
    } else if (units_admit(&timeline->units, key, timeline->folder, bytes)) {
        MUST_PUSH(timeline->parts[part], count);
        for (size_t i = 0; i < count; i++)
            MUST_PUSH(timeline->parts[part], cells[i]);
    }
}

static void take_frame(void *context, const struct frame_row *row)
{
    struct timeline *timeline = context;
    uint64_t cells[4 + 2 * MAX_HEAPS] = {row->frame, row->start_ns, row->duration_ns,
                                         row->gpu_busy_ns};
    for (size_t i = 0; i < MAX_HEAPS; i++) {
        cells[4 + 2 * i] = row->heap_used_bytes[i];
        cells[5 + 2 * i] = row->heap_budget_bytes[i];
    }
    if (timeline->by_frame && known(row->start_ns) && known(row->duration_ns))
        add_row(timeline, PART_FRAMES, key_of(timeline, row->frame, BLANK), cells, COUNT_OF(cells));
}

static void note_gap(struct timeline *timeline, struct longest_gap gap)
{
    if (!known(gap.idle_ns) || !known(gap.key))
        return;
    for (size_t i = 0; i < timeline->gaps.count; i++) {
        struct longest_gap *longest = &timeline->gaps.items[i];
        if (longest->queue == gap.queue && longest->cause == gap.cause) {
            *longest = gap.idle_ns > longest->idle_ns ? gap : *longest;
            return;
        }
    }
    if (timeline->gaps.count < (size_t)MAX_QUEUES * IDLE_CAUSE_COUNT)
        MUST_PUSH(timeline->gaps, gap);
}

static void add_waits(struct timeline *timeline, const struct submit_row *row, uint64_t key)
{
    char *words = must_strdup(row->waited_on), *rest = words;
    for (char *word; (word = strsep(&rest, " "));) {
        uint64_t cells[] = {row->submit, BLANK, BLANK};
        if (*word != 's' || !quantity_parse_whole(word + 1, &cells[1]))
            cells[2] = place_of_name(timeline, word);
        if (*word)
            add_row(timeline, PART_WAITS, key, cells, COUNT_OF(cells));
    }
    free(words);
}

static void take_batch(void *context, const struct submit_row *row)
{
    struct timeline *timeline = context;
    uint64_t key = key_of(timeline, row->frame, row->submit);
    if (!known(key) || !known(row->submit_ns))
        return;
    uint64_t queue = place_of_name(timeline, row->queue);
    uint64_t cause = place_of_name(timeline, row->idle_cause);
    char *note = row->notes ? notes_text(row->notes) : NULL;
    const uint64_t cells[] = {
        row->submit,
        row->frame,
        queue,
        row->thread,
        row->submit_ns,
        row->free_ns,
        row->start_ns,
        row->end_ns,
        row->gpu_ns,
        row->record_start_ns,
        row->record_end_ns,
        row->idle_ns,
        cause,
        note ? place_of_name(timeline, note) : BLANK,
    };
    free(note);
    add_row(timeline, PART_BATCHES, key, cells, COUNT_OF(cells));
    if (*row->waited_on)
        add_waits(timeline, row, key);
    if (timeline->folder == 0)
        range_add(&timeline->traced, key);
    if (timeline->is_weighing)
        note_gap(timeline, (struct longest_gap){queue, cause, row->idle_ns, key});
}

static void take_host_call(void *context, const struct host_row *row)
{
    struct timeline *timeline = context;
    timeline->latest_submit = known(row->submit) ? row->submit : timeline->latest_submit;
    const struct pipeline *pipeline =
        capture_pipeline(timeline->timers->view->capture, row->pipeline_id);
    const uint64_t cells[] = {
        row->start_ns,
        row->duration_ns,
        row->thread,
        place_of_name(timeline, row->kind),
        place_of_name(timeline, row->call),
        place_of_name(timeline, pipeline ? pipeline_title(pipeline) : ""),
        row->submit,
        row->bytes,
    };
    if (known(row->start_ns) && known(row->duration_ns))
        add_row(timeline, PART_CALLS, key_of(timeline, row->frame, timeline->latest_submit), cells,
                COUNT_OF(cells));
}

static void take_timer_call(void *context, const struct trace_row *row, size_t timer)
{
    struct timeline *timeline = context;
    uint64_t place = page_timers_place(timeline->timers, timer);
    const uint64_t cells[] = {
        place,
        row->start_ns,
        row->duration_ns,
        row->submit,
        row->continued,
        row->statistics[STATISTIC_VS_INVOCATIONS],
        row->statistics[STATISTIC_FS_INVOCATIONS],
        row->statistics[STATISTIC_CS_INVOCATIONS],
        row->launch[0],
        row->launch[1],
        row->launch[2],
    };
    /* A queue's own calls are its batches. */
    if (known(place) && known(timeline->timers->list.items[place].parent) && known(row->start_ns) &&
        known(row->duration_ns))
        add_row(timeline, PART_SPANS, key_of(timeline, row->frame, row->submit), cells,
                COUNT_OF(cells));
}

static struct consumer timeline_consumer(struct timeline *timeline)
{
    timeline->latest_submit = 1;
    return (struct consumer){timeline, take_frame, take_batch, take_host_call, take_timer_call};
}

bool timeline_weigh(struct timeline *timeline, struct consumer other)
{
    const struct consumer consumers[] = {other, timeline_consumer(timeline)};
    return scan_trace_into_stretches(timeline->scope->trace, consumers, COUNT_OF(consumers),
                                     &timeline->stretches);
}

/* With no frames, a host call goes with an earlier row's batch, so none can be passed over. */
static bool has_kept_rows(const struct timeline *timeline, const struct row_stretch *stretch)
{
    if (timeline->by_frame)
        return units_keep_any(&timeline->units, stretch->frames);
    return stretch->file == STREAM_HOST || units_keep_any(&timeline->units, stretch->submits);
}

static bool scan_kept_stretches(struct timeline *timeline)
{
    row_stretches *stretches = &timeline->stretches;
    size_t count = 0;
    for (size_t i = 0; i < stretches->count; i++)
        if (has_kept_rows(timeline, &stretches->items[i]))
            stretches->items[count++] = stretches->items[i];
    stretches->count = count;
    timeline->folder = 0;
    struct consumer consumer = timeline_consumer(timeline);
    return scan_stretches(timeline->scope->trace, &consumer, stretches);
}

static bool scan_hitch_folders(struct timeline *timeline)
{
    for (timeline->folder = 1; timeline->folder < timeline->folders.count; timeline->folder++) {
        struct consumer consumer = timeline_consumer(timeline);
        if (!scan_trace(timeline->folders.items[timeline->folder], &consumer, 1, NULL))
            return false;
    }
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

static void choose(struct timeline *timeline, const struct overview *overview)
{
    const hitch_list *hitches = timeline->hitches;
    struct timeline_units *units = &timeline->units;
    /* frames.csv goes on after the trace, whose last frame would look short of work. The first
     * frame is kept even so, as it may be all there is. */
    const struct trace_folder *trace = timeline->scope->trace;
    uint64_t end = timeline->by_frame ? trace->end_frame : trace->end_submit;
    if (!scope_is_traced(timeline->scope))
        units_forget_from(units,
                          timeline->traced.is_set ? greater(end, timeline->traced.first + 1) : 0);
    units_settle(units);
    for (size_t i = 0; i < hitches->count; i++)
        units_keep(units, units_find(units, hitches->items[i].frame), HITCHES_PERCENT);
    for (size_t i = 0; i < hitches->count; i++)
        keep_neighbours(units, hitches->items[i].frame, HITCHES_PERCENT);
    for (size_t i = 0; i < timeline->gaps.count; i++) {
        units_keep(units, units_find(units, timeline->gaps.items[i].key), IDLE_PERCENT);
        keep_neighbours(units, timeline->gaps.items[i].key, IDLE_PERCENT);
    }
    keep_first(units, known_min(FIRST_PERCENT, 10 + 100 * units->kept_bytes / BUDGET_BYTES));
    for (size_t back = 1; back <= RECENT_FRAMES + 1 && back <= units->list.count; back++)
        if (!units_keep(units, &units->list.items[units->list.count - back], LAST_PERCENT))
            break;
    keep_slowest(units, &overview->slowest);
    keep_first(units, 100);
}

/* Returns whether the timeline has all of the scope. */
static bool say_what_is_left_out(struct page *page, const struct timeline *timeline)
{
    const struct timeline_units *units = &timeline->units;
    const char *noun = timeline->by_frame ? "frames" : "batches";
    size_t cut = 0;
    for (size_t i = 0; i < units->list.count; i++)
        cut += units->list.items[i].is_cut;
    if (units->kept_count < units->list.count)
        page_leave_out(
            page,
            "The timeline has %s of the %s %s that were traced: %sthe longest idle gaps, "
            "the first and the last. 'vklap html %s A:B' shows others.",
            show_count(units->kept_count).text, show_count(units->list.count).text, noun,
            timeline->by_frame ? "hitches, other slow frames, " : "",
            timeline->by_frame ? "--frames" : "--time");
    if (cut > 0)
        page_leave_out(page, "The timeline lacks the later timers of very large %s: %s of them.",
                       noun, show_count(cut).text);
    if (capture_is_imported(timeline->timers->view->capture))
        page_leave_out(page, "Another profiler's files have no timeline here.");
    else if (!scope_is_traced(timeline->scope))
        page_leave_out(page, "Where the capture has no trace, the timeline has only hitches.");
    return scope_is_traced(timeline->scope) && units->kept_count == units->list.count;
}

/* Many hitches may be in one folder, which is scanned only once. */
static void add_folder(struct timeline *timeline, const struct trace_folder *folder)
{
    for (size_t i = 0; i < timeline->folders.count; i++)
        if (timeline->folders.items[i] == folder)
            return;
    MUST_PUSH(timeline->folders, folder);
}

struct timeline *timeline_new(const struct page_timers *timers, const hitch_list *hitches)
{
    const struct scope *scope = &timers->view->scope;
    struct timeline *timeline = must_calloc(1, sizeof *timeline);
    *timeline = (struct timeline){timers,
                                  hitches,
                                  scope,
                                  .by_frame = scope->frame_count > 0,
                                  .units.budget_bytes = BUDGET_BYTES,
                                  .is_weighing = true};
    MUST_PUSH(timeline->folders, scope->trace);
    for (size_t i = 0; !scope->trace->is_whole && i < hitches->count; i++)
        if (hitches->items[i].trace)
            add_folder(timeline, hitches->items[i].trace);
    return timeline;
}

static void write_part(struct records *object, const char *name, const kept_rows *rows)
{
    struct records list = records_begin_list(object, name);
    for (size_t at = 0; at < rows->count; at += 1 + rows->items[at])
        records_number_row(&list, &rows->items[at + 1], rows->items[at]);
    records_end(&list);
}

bool timeline_write(struct timeline *timeline, struct page *page, const struct overview *overview)
{
    if (!scan_hitch_folders(timeline))
        return false;
    choose(timeline, overview);
    bool is_whole = say_what_is_left_out(page, timeline);
    units_forget_unkept(&timeline->units);
    timeline->is_weighing = false;
    if (!scan_kept_stretches(timeline) || !scan_hitch_folders(timeline))
        return false;

    struct records object = page_begin_data(page, "detail");
    records_flag(&object, "by_frame", timeline->by_frame);
    records_flag(&object, "is_whole", is_whole);
    records_flag(&object, "is_traced", scope_is_traced(timeline->scope));
    for (enum part part = 0; part < PART_COUNT; part++)
        write_part(&object, part_names[part], &timeline->parts[part]);
    records_texts(&object, "names", &timeline->names);
    page_end_data(page, &object);
    return true;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    for (enum part part = 0; part < PART_COUNT; part++)
        ARRAY_FREE(timeline->parts[part]);
    ARRAY_FREE(timeline->folders);
    ARRAY_FREE(timeline->units.list);
    ARRAY_FREE(timeline->stretches);
    ARRAY_FREE(timeline->gaps);
    text_list_free(&timeline->names);
    names_free(&timeline->name_places);
    free(timeline);
}
