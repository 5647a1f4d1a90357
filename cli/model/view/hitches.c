#include "cli/model/view/hitches.h"

#include "cli/model/view/scope.h"
#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"
#include "core/measure/busy_time.h"

#include <inttypes.h>
#include <string.h>

#define MAX_CALL_NAMES 64

/* A difference is named if it is this fraction of the frame's extra time. */
#define LEAST_SHARE 10

/* The frames of a hitch's folder. */
enum {
    BEFORE,
    ITSELF,
    AFTER,
    NEIGHBOURHOOD
};

static int compare_hitches(const void *first, const void *second)
{
    const struct hitch *a = first, *b = second;
    if (a->slow_ns != b->slow_ns)
        return a->slow_ns < b->slow_ns ? 1 : -1;
    return compare_numbers(a->frame, b->frame);
}

hitch_list hitches_find(const struct capture *capture, struct range frames, struct range time_ns)
{
    hitch_list hitches = {0};
    for (size_t i = 0; i < capture->coverage.slow_frames.count; i++) {
        const struct slow_frame *slow = &capture->coverage.slow_frames.items[i];
        /* The first frame includes start-up, which the report sets apart already. */
        bool stands_out = slow->frame > 0 && known(slow->typical_ns) &&
                          slow_frame_ns(slow) / 3 * 2 > slow->typical_ns;
        if (stands_out && range_holds(frames, slow->frame) && range_holds(time_ns, slow->start_ns))
            MUST_PUSH(hitches,
                      (struct hitch){slow->frame, slow->start_ns, slow->duration_ns,
                                     slow->gpu_busy_ns, slow->typical_ns, slow_frame_ns(slow),
                                     .trace = slow->has_folder ? &slow->trace : NULL,
                                     .detail = slow->detail});
    }
    if (hitches.items)
        qsort(hitches.items, hitches.count, sizeof *hitches.items, compare_hitches);
    return hitches;
}

void hitches_free(hitch_list *hitches)
{
    for (size_t i = 0; i < hitches->count; i++)
        for (size_t j = 0; j < hitches->items[i].difference_count; j++)
            free(hitches->items[i].differences[j].name);
    ARRAY_FREE(*hitches);
}

/* NEIGHBOURHOOD for any other frame. */
static size_t place_of(const struct hitch *hitch, uint64_t frame)
{
    uint64_t place = frame + ITSELF - hitch->frame;
    return known(frame) && place < NEIGHBOURHOOD ? (size_t)place : NEIGHBOURHOOD;
}

static bool is_worth_naming(const struct hitch *hitch, uint64_t extra_ns)
{
    return extra_ns > 0 && extra_ns >= known_less(hitch->slow_ns, hitch->typical_ns) / LEAST_SHARE;
}

/* Keeps the largest, in order. It takes over the name. */
static void add_difference(struct hitch *hitch, struct difference difference)
{
    struct difference *kept = hitch->differences;
    size_t place = hitch->difference_count;
    if (place < HITCH_MAX_DIFFERENCES) {
        hitch->difference_count++;
    } else if (difference.extra_ns > kept[--place].extra_ns) {
        free(kept[place].name);
    } else {
        free(difference.name);
        return;
    }
    for (; place > 0 && kept[place - 1].extra_ns < difference.extra_ns; place--)
        kept[place] = kept[place - 1];
    kept[place] = difference;
}

/* Its own time in a typical frame: none, if it is missing from most. */
static int64_t typical_total_ns(const struct timer *timer, uint64_t frames)
{
    return or_zero(timer->frames) > frames / 2 ? (int64_t)or_zero(timer->gpu_frame_p50_ns) : 0;
}

/* Blames each timer for the extra time that its children do not explain. Returns the sum named. */
static uint64_t blame_timers(struct hitch *hitch, const struct capture *capture,
                             const uint64_t *totals_ns, size_t place)
{
    uint64_t frames = or_zero(capture_number(capture, FACT_FRAMES)), named_ns = 0;
    double *extra_ns = must_calloc(capture->timers.count, sizeof *extra_ns);
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        double extra =
            (double)totals_ns[i * NEIGHBOURHOOD + place] - (double)typical_total_ns(timer, frames);
        extra_ns[i] += extra;
        if (timer->parent != NO_PARENT && extra > 0)
            extra_ns[timer->parent] -= extra;
    }
    for (size_t i = 0; i < capture->timers.count; i++) {
        const struct timer *timer = &capture->timers.items[i];
        uint64_t extra = or_zero(known_round(extra_ns[i]));
        if (!is_worth_naming(hitch, extra))
            continue;
        const char *suffix = place == BEFORE ? " in the frame before" : "";
        bool has_children = i + 1 < capture->timers.count && timer[1].parent == i;
        add_difference(hitch, (struct difference){"gpu", must_format("%s%s", timer->path, suffix),
                                                  extra, has_children});
        named_ns = known_sum(named_ns, extra);
    }
    free(extra_ns);
    return named_ns;
}

static bool sum_timers(const struct hitch *hitch, const struct trace_folder *detail,
                       uint64_t *totals_ns)
{
    struct trace_row row;
    struct stream *trace = stream_trace(detail, &row);
    while (stream_next(trace)) {
        size_t index = stream_timer_index(trace, row.timer_id), place = place_of(hitch, row.frame);
        if (index != SIZE_MAX && place < NEIGHBOURHOOD) {
            uint64_t *total_ns = &totals_ns[index * NEIGHBOURHOOD + place];
            *total_ns = known_sum(*total_ns, row.duration_ns);
        }
    }
    return stream_close(trace);
}

struct call_sum {
    char *call;
    bool waits; /* so it is long because something else is */
    uint64_t ns[NEIGHBOURHOOD];
    uint64_t longest_ns, pipeline_id; /* in the hitch itself */
};

struct host_sums {
    ARRAY(struct call_sum) calls;
    struct interval frames[NEIGHBOURHOOD]; /* zeros where there is none */
    struct busy_time in_calls[NEIGHBOURHOOD];
    uint64_t thread; /* the one that ends frames */
};

static struct call_sum *sum_of(struct host_sums *sums, const struct host_row *row)
{
    for (size_t i = 0; i < sums->calls.count; i++)
        if (strcmp(sums->calls.items[i].call, row->call) == 0)
            return &sums->calls.items[i];
    if (sums->calls.count == MAX_CALL_NAMES)
        return NULL;
    bool works = spelling_equal(row->kind, "compile") || spelling_equal(row->kind, "allocation");
    MUST_PUSH(sums->calls, (struct call_sum){.call = must_strdup(row->call), .waits = !works});
    return &sums->calls.items[sums->calls.count - 1];
}

/* A call counts for the part of it that lies in each frame. */
static void add_call(struct host_sums *sums, const struct host_row *row)
{
    struct call_sum *sum = known(row->start_ns) ? sum_of(sums, row) : NULL;
    /* Some other thread is always waiting. */
    if (!sum || (spelling_equal(row->kind, "wait") && row->thread != sums->thread))
        return;
    for (size_t place = 0; place < NEIGHBOURHOOD; place++) {
        struct interval part = {
            known_max(row->start_ns, sums->frames[place].start_ns),
            known_min(known_sum(row->start_ns, row->duration_ns), sums->frames[place].end_ns)};
        if (part.end_ns <= part.start_ns)
            continue;
        sum->ns[place] = known_sum(sum->ns[place], part.end_ns - part.start_ns);
        busy_time_add(&sums->in_calls[place], part, 1, true);
        if (place == ITSELF && part.end_ns - part.start_ns > sum->longest_ns) {
            sum->longest_ns = part.end_ns - part.start_ns;
            sum->pipeline_id = row->pipeline_id;
        }
    }
}

static bool sum_calls(const struct hitch *hitch, const struct trace_folder *detail,
                      struct host_sums *sums)
{
    struct frame_row frame;
    struct stream *stream = stream_frames(detail, &frame);
    while (stream_next(stream))
        if (place_of(hitch, frame.frame) < NEIGHBOURHOOD && known(frame.start_ns) &&
            known(frame.duration_ns))
            sums->frames[place_of(hitch, frame.frame)] =
                (struct interval){frame.start_ns, known_sum(frame.start_ns, frame.duration_ns)};
    bool succeeded = stream_close(stream);

    struct submit_row submit;
    stream = stream_submits(detail, &submit);
    while (succeeded && stream_next(stream))
        if (!sums->thread || submit.frame <= hitch->frame)
            sums->thread = submit.thread;
    succeeded &= stream_close(stream);

    struct host_row row;
    stream = stream_host(detail, &row);
    while (succeeded && stream_next(stream))
        add_call(sums, &row);
    return stream_close(stream) && succeeded;
}

/* Host calls have no percentiles, so the quicker neighbour stands for a typical frame. */
static uint64_t beyond_neighbours(const struct host_sums *sums, const uint64_t ns[NEIGHBOURHOOD])
{
    uint64_t before = sums->frames[BEFORE].end_ns ? ns[BEFORE] : BLANK;
    uint64_t after = sums->frames[AFTER].end_ns ? ns[AFTER] : BLANK;
    return known_less(ns[ITSELF], known_min(before, after));
}

static void blame_host(struct hitch *hitch, const struct capture *capture,
                       const struct host_sums *sums, uint64_t gpu_ns)
{
    for (size_t i = 0; i < sums->calls.count; i++) {
        const struct call_sum *sum = &sums->calls.items[i];
        uint64_t extra_ns = known_less(beyond_neighbours(sums, sum->ns), sum->waits ? gpu_ns : 0);
        if (!is_worth_naming(hitch, extra_ns))
            continue;
        char *name = must_strdup(sum->call);
        const struct pipeline *pipeline = capture_pipeline(capture, sum->pipeline_id);
        if (pipeline)
            must_append(&name, " ", "(%s)", pipeline->name);
        add_difference(hitch, (struct difference){"host", name, extra_ns, false});
    }

    uint64_t outside_ns[NEIGHBOURHOOD];
    for (size_t place = 0; place < NEIGHBOURHOOD; place++)
        outside_ns[place] = known_less(sums->frames[place].end_ns - sums->frames[place].start_ns,
                                       sums->in_calls[place].busy_ns);
    /* A program may poll for the GPU, and a frame may end on the GPU's time. */
    uint64_t waited_ns = 0;
    for (size_t i = 0; i < sums->calls.count; i++)
        if (sums->calls.items[i].waits)
            waited_ns = known_sum(waited_ns, beyond_neighbours(sums, sums->calls.items[i].ns));
    uint64_t extra_ns =
        known_less(beyond_neighbours(sums, outside_ns), known_less(gpu_ns, waited_ns));
    if (is_worth_naming(hitch, extra_ns))
        add_difference(hitch, (struct difference){"program", must_strdup("the program's own code"),
                                                  extra_ns, false});
}

bool hitch_explain(struct hitch *hitch, const struct capture *capture)
{
    if (!hitch->trace)
        return true;
    uint64_t *totals_ns = must_calloc(capture->timers.count, NEIGHBOURHOOD * sizeof *totals_ns);
    struct host_sums sums = {0};
    bool succeeded =
        sum_timers(hitch, hitch->trace, totals_ns) && sum_calls(hitch, hitch->trace, &sums);
    if (succeeded && sums.frames[ITSELF].end_ns) {
        uint64_t gpu_ns = blame_timers(hitch, capture, totals_ns, ITSELF);
        /* With frames in flight, the host waits here for the work of the frame before. */
        uint64_t earlier_ns = sums.frames[BEFORE].end_ns - sums.frames[BEFORE].start_ns;
        if (gpu_ns == 0 && sums.frames[BEFORE].end_ns && earlier_ns < hitch->slow_ns / 2)
            gpu_ns = blame_timers(hitch, capture, totals_ns, BEFORE);
        blame_host(hitch, capture, &sums, gpu_ns);
    }

    for (size_t i = 0; i < sums.calls.count; i++)
        free(sums.calls.items[i].call);
    ARRAY_FREE(sums.calls);
    for (size_t place = 0; place < NEIGHBOURHOOD; place++)
        busy_time_free(&sums.in_calls[place]);
    free(totals_ns);
    return succeeded;
}

char *difference_describe(const struct difference *difference)
{
    return must_format("+%s %s %s%s", show_duration(difference->extra_ns).text,
                       strcmp(difference->kind, "gpu") == 0 ? "on the GPU in" : "in",
                       difference->name, difference->is_self ? " (self)" : "");
}

const char *hitch_caveat(const struct hitch *hitch)
{
    if (!hitch->trace)
        return hitch->detail == DETAIL_NONE ? "its detail was not kept; see trace_limit_mb"
                                            : "its detail was not kept";
    if (hitch->detail == DETAIL_PARTIAL)
        return "part of its detail was not kept";
    return hitch->difference_count > 0 ? NULL : "no one cause is known";
}
