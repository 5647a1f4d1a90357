/* A hitch's excess is the time that it took beyond a typical frame. Each suspect is compared with
 * its median in the nearest typical frames, and may claim what is left of the excess, in this
 * order:
 *
 *     1. Calls that work, such as a compile, on the thread that ends frames.
 *     2. The GPU's timers, of this frame and of those in flight before it.
 *     3. Calls that wait, for as long as the GPU does not explain them.
 *     4. The rest of that thread's time. Another thread's compile may be what it waited for, and
 *        otherwise it is the program's own code. */
#include "cli/model/view/frame_details.h"
#include "cli/support/memory.h"

#include <stdlib.h>
#include <string.h>

#define TYPICAL_FRAMES 5
#define TYPICAL_MARGIN 0.25
#define TYPICAL_SEARCH_FRAMES 512
/* A cause is named if it is this fraction of the excess. */
#define LEAST_SHARE 10

struct inquiry {
    const struct frame_details *details;
    struct hitch *hitch;
    struct detailed_frame *frame; /* NULL if its rows are not kept */
    struct detailed_frame *typical[TYPICAL_FRAMES];
    size_t typical_count;
    uint64_t left_ns; /* of the excess */
};

static bool is_near_typical(const struct detailed_frame *frame, const struct hitch *hitch)
{
    double ratio = known_ratio(paced_frame_ns(&frame->paced), hitch->typical_ns);
    return frame->paced.frame > 0 && fabs(ratio - 1) <= TYPICAL_MARGIN && frame->is_whole;
}

static void choose_frames(struct inquiry *inquiry)
{
    const struct frame_details *details = inquiry->details;
    inquiry->frame = frame_details_find(details, inquiry->hitch->frame);
    if (!inquiry->frame)
        return;
    size_t middle = (size_t)(inquiry->frame - details->frames.items);
    for (size_t back = 0; back <= HITCH_FRAMES_IN_FLIGHT && back <= middle; back++)
        details->frames.items[middle - back].is_wanted = true;
    for (size_t step = 2; step < 2 * (size_t)TYPICAL_SEARCH_FRAMES; step++) {
        size_t index = step % 2 ? middle + step / 2 : middle - step / 2;
        if (index >= details->frames.count ||
            !is_near_typical(&details->frames.items[index], inquiry->hitch))
            continue;
        details->frames.items[index].is_wanted = true;
        inquiry->typical[inquiry->typical_count++] = &details->frames.items[index];
        if (inquiry->typical_count == TYPICAL_FRAMES)
            return;
    }
}

static int compare_times(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

static uint64_t median_ns(uint64_t *ns, size_t count)
{
    qsort(ns, count, sizeof *ns, compare_times);
    return count > 0 ? ns[(count - 1) / 2] : 0;
}

static uint64_t typical_in(const struct inquiry *inquiry, const struct frame_times *times,
                           uint64_t column)
{
    uint64_t ns[TYPICAL_FRAMES];
    for (size_t i = 0; i < inquiry->typical_count; i++)
        ns[i] = frame_times_at(times, inquiry->typical[i]->paced.frame, column);
    return median_ns(ns, inquiry->typical_count);
}

/* The sums of one frame, in order of their columns. */
struct sums {
    const struct frame_time *items;
    size_t count;
};

static struct sums sums_of(const struct frame_times *times, uint64_t frame)
{
    size_t first = frame_times_find(times, frame, 0);
    size_t count = frame_times_find(times, frame + 1, 0) - first;
    return (struct sums){count ? &times->sums.items[first] : NULL, count};
}

static uint64_t least_named_ns(const struct inquiry *inquiry)
{
    return greater(hitch_excess_ns(inquiry->hitch) / LEAST_SHARE, 1);
}

typedef ARRAY(struct hitch_cause) suspects;

static int compare_causes(const void *first, const void *second)
{
    const struct hitch_cause *a = first, *b = second;
    int order = compare_numbers(b->extra_ns, a->extra_ns);
    return order ? order : strcmp(a->name, b->name);
}

/* Keeps the largest, in order. It takes over the name. */
static void keep_cause(struct hitch *hitch, struct hitch_cause cause)
{
    struct hitch_cause *last = &hitch->causes[HITCH_MAX_CAUSES - 1];
    if (hitch->cause_count < HITCH_MAX_CAUSES) {
        hitch->causes[hitch->cause_count++] = cause;
    } else if (cause.extra_ns > last->extra_ns) {
        hitch_cause_free(last);
        *last = cause;
    } else {
        hitch_cause_free(&cause);
    }
    qsort(hitch->causes, hitch->cause_count, sizeof cause, compare_causes);
}

/* Lets the suspects claim at most `most_ns` between them, the largest first, and frees them.
 * Returns what they got. */
static uint64_t blame(struct inquiry *inquiry, suspects *found, uint64_t most_ns)
{
    if (found->count > 0)
        qsort(found->items, found->count, sizeof *found->items, compare_causes);
    uint64_t claimed_ns = 0;
    for (size_t i = 0; i < found->count; i++) {
        struct hitch_cause cause = found->items[i];
        cause.extra_ns = lesser(cause.extra_ns, lesser(most_ns - claimed_ns, inquiry->left_ns));
        claimed_ns += cause.extra_ns;
        inquiry->left_ns -= cause.extra_ns;
        if (cause.extra_ns >= least_named_ns(inquiry))
            keep_cause(inquiry->hitch, cause);
        else
            hitch_cause_free(&cause);
    }
    ARRAY_FREE(*found);
    return claimed_ns;
}

/* With no typical frame at hand, the summary's median stands in. */
static uint64_t typical_gpu_ns(const struct inquiry *inquiry, uint64_t row)
{
    if (inquiry->typical_count > 0)
        return typical_in(inquiry, &inquiry->details->gpu, row);
    const struct view *view = inquiry->details->view;
    const struct timer *timer = &view->tree.items[row].timer;
    if (timer->frames <= view->scope.frame_count / 2)
        return 0;
    return or_zero(known_min(timer->gpu_frame_p50_ns, timer->gpu.per_frame_ns));
}

/* A timer is suspected of the extra time that no suspect under it explains. So work that is a
 * little slower everywhere is blamed on the parent of it all. */
static suspects suspect_timers(const struct inquiry *inquiry, uint64_t frame)
{
    const struct frame_times *times = &inquiry->details->gpu;
    const view_rows *tree = &inquiry->details->view->tree;
    struct sums sums = sums_of(times, frame);
    struct {
        uint64_t named_ns, unnamed_ns;
        bool has_children;
    } *below = must_calloc(sums.count, sizeof *below);
    suspects found = {0};
    for (size_t i = sums.count; i-- > 0;) {
        const struct timer *timer = &tree->items[sums.items[i].column].timer;
        uint64_t extra_ns = known_less(
            sums.items[i].ns, typical_gpu_ns(inquiry, sums.items[i].column) + below[i].named_ns);
        bool is_named = extra_ns >= least_named_ns(inquiry);
        if (is_named)
            MUST_PUSH(found,
                      (struct hitch_cause){
                          "gpu", must_strdup(timer->path),
                          view_row_title(inquiry->details->view, &tree->items[sums.items[i].column],
                                         CAPTURE_MAX_DEPTH),
                          extra_ns, below[i].has_children && below[i].unnamed_ns < extra_ns / 2,
                          inquiry->hitch->frame - frame});
        size_t parent = frame_times_find(times, frame, timer->parent) -
                        (size_t)(sums.items - times->sums.items);
        if (parent < i && sums.items[parent].column == timer->parent) {
            below[parent].named_ns += below[i].named_ns + (is_named ? extra_ns : 0);
            below[parent].unnamed_ns += is_named ? 0 : extra_ns;
            below[parent].has_children = true;
        }
    }
    free(below);
    return found;
}

/* A frame's GPU work can have held this one up only while it ran in it. */
static uint64_t overlap_ns(const struct detailed_frame *work, const struct paced_frame *frame)
{
    if (!work->gpu_ns.is_set)
        return work->paced.frame == frame->frame ? NUMBER_MAX : 0;
    return known_less(lesser(work->gpu_ns.last, frame->start_ns + frame->duration_ns),
                      greater(work->gpu_ns.first, frame->start_ns));
}

/* The oldest work ran first. Work that fits in a typical frame is blamed only as far as the host
 * was seen to wait longer. Returns the time that was blamed. */
static uint64_t blame_gpu(struct inquiry *inquiry, uint64_t waited_ns)
{
    uint64_t blamed_ns = 0, last = inquiry->hitch->frame;
    for (uint64_t frame = known_less(last, HITCH_FRAMES_IN_FLIGHT); frame <= last; frame++) {
        const struct detailed_frame *work = frame_details_find(inquiry->details, frame);
        inquiry->hitch->has_untimed_work |= work && !known(work->paced.gpu_busy_ns);
        uint64_t most_ns = work ? overlap_ns(work, &inquiry->frame->paced) : 0;
        most_ns = lesser(most_ns, greater(known_less(waited_ns, blamed_ns),
                                          known_less(most_ns, inquiry->hitch->typical_ns)));
        if (most_ns < least_named_ns(inquiry))
            continue;
        suspects found = suspect_timers(inquiry, frame);
        blamed_ns += blame(inquiry, &found, most_ns);
    }
    return blamed_ns;
}

enum call_class {
    OWN_WORK,
    OWN_WAITS,
    OTHERS_WORK,
    OTHERS_WAITS, /* never suspects, as some thread is always waiting */
};

static enum call_class class_of(const struct inquiry *inquiry, const struct host_column *column)
{
    if (column->thread == inquiry->frame->thread)
        return column->works ? OWN_WORK : OWN_WAITS;
    return column->works ? OTHERS_WORK : OTHERS_WAITS;
}

/* It takes over the name. */
static struct hitch_cause host_cause(const char *kind, char *name, uint64_t extra_ns)
{
    return (struct hitch_cause){kind, name, must_strdup(name), extra_ns, false, 0};
}

static char *name_call(const struct inquiry *inquiry, const struct host_column *column,
                       bool as_title)
{
    char *name = must_strdup(column->call);
    const struct pipeline *pipeline =
        capture_pipeline(inquiry->details->view->capture, inquiry->frame->pipeline_id);
    if (column->is_compile && pipeline)
        must_append(&name, " ", "(%s)", as_title ? pipeline_title(pipeline) : pipeline->name);
    return name;
}

/* The first `explained_ns` of their extra time is some other suspect's, which is taken from it. */
static suspects suspect_calls(const struct inquiry *inquiry, enum call_class class,
                              uint64_t *explained_ns)
{
    const struct frame_details *details = inquiry->details;
    struct sums sums = sums_of(&details->host, inquiry->hitch->frame);
    suspects found = {0};
    for (size_t i = 0; i < sums.count; i++) {
        const struct host_column *column = &details->columns.items[sums.items[i].column];
        uint64_t extra_ns =
            known_less(sums.items[i].ns, typical_in(inquiry, &details->host, sums.items[i].column));
        if (class_of(inquiry, column) != class)
            continue;
        uint64_t taken_ns = explained_ns ? lesser(extra_ns, *explained_ns) : 0;
        if (explained_ns)
            *explained_ns -= taken_ns;
        if (extra_ns <= taken_ns)
            continue;
        MUST_PUSH(found,
                  host_cause("host", name_call(inquiry, column, false), extra_ns - taken_ns));
        free(found.items[found.count - 1].title);
        found.items[found.count - 1].title = name_call(inquiry, column, true);
    }
    return found;
}

static uint64_t extra_wait_ns(const struct inquiry *inquiry)
{
    suspects waits = suspect_calls(inquiry, OWN_WAITS, NULL);
    uint64_t ns = 0;
    for (size_t i = 0; i < waits.count; i++) {
        ns += waits.items[i].extra_ns;
        hitch_cause_free(&waits.items[i]);
    }
    ARRAY_FREE(waits);
    return ns;
}

static uint64_t outside_calls_ns(const struct inquiry *inquiry, const struct detailed_frame *frame)
{
    struct sums sums = sums_of(&inquiry->details->host, frame->paced.frame);
    uint64_t ns = frame->paced.duration_ns;
    for (size_t i = 0; i < sums.count; i++)
        if (inquiry->details->columns.items[sums.items[i].column].thread == inquiry->frame->thread)
            ns = known_less(ns, sums.items[i].ns);
    return ns;
}

/* A program may poll for the GPU, so `gpu_ns` is what no wait has shown of the GPU's part. */
static void blame_own_code(struct inquiry *inquiry, uint64_t gpu_ns)
{
    uint64_t typical_ns[TYPICAL_FRAMES];
    for (size_t i = 0; i < inquiry->typical_count; i++)
        typical_ns[i] = outside_calls_ns(inquiry, inquiry->typical[i]);
    uint64_t extra_ns = known_less(outside_calls_ns(inquiry, inquiry->frame),
                                   median_ns(typical_ns, inquiry->typical_count) + gpu_ns);
    suspects found = suspect_calls(inquiry, OTHERS_WORK, NULL);
    extra_ns -= blame(inquiry, &found, extra_ns);
    if (inquiry->typical_count == 0)
        extra_ns = known_less(extra_ns, inquiry->hitch->typical_ns);
    MUST_PUSH(found, host_cause("program", must_strdup("the program's own code"), extra_ns));
    blame(inquiry, &found, extra_ns);
}

static void blame_all(struct inquiry *inquiry)
{
    const struct hitch *hitch = inquiry->hitch;
    if (hitch->slow_ns > hitch->duration_ns) {
        suspects found = suspect_timers(inquiry, hitch->frame);
        blame(inquiry, &found, NUMBER_MAX);
        return;
    }
    suspects found = suspect_calls(inquiry, OWN_WORK, NULL);
    blame(inquiry, &found, NUMBER_MAX);
    uint64_t gpu_ns = blame_gpu(inquiry, extra_wait_ns(inquiry));
    if (inquiry->typical_count == 0) /* so any wait may be as long in every frame */
        gpu_ns += hitch->typical_ns;
    found = suspect_calls(inquiry, OWN_WAITS, &gpu_ns);
    blame(inquiry, &found, hitch->has_untimed_work ? 0 : NUMBER_MAX);
    blame_own_code(inquiry, known_less(gpu_ns, inquiry->typical_count ? 0 : hitch->typical_ns));
}

static void explain(struct inquiry *inquiry)
{
    struct hitch *hitch = inquiry->hitch;
    if (!inquiry->frame)
        return;
    hitch->detail = inquiry->frame->is_whole ? DETAIL_WHOLE : DETAIL_PARTIAL;
    inquiry->left_ns = hitch->unexplained_ns = hitch_excess_ns(hitch);
    blame_all(inquiry);
    for (size_t i = 0; i < hitch->cause_count; i++)
        hitch->unexplained_ns -= hitch->causes[i].extra_ns;
}

bool hitches_explain(struct hitch *hitches, size_t count, const struct capture *capture,
                     const struct view_options *options)
{
    if (count == 0)
        return true;
    struct view_options whole = {
        .groups = options->groups, .keeps_numbers = options->keeps_numbers, .totals_only = true};
    struct view view;
    struct frame_details details = {0};
    struct inquiry *inquiries = must_calloc(count, sizeof *inquiries);
    bool succeeded =
        view_build(&view, capture, &whole) && frame_details_begin(&details, &view, hitches, count);
    for (size_t i = 0; succeeded && i < count; i++) {
        inquiries[i] = (struct inquiry){.details = &details, .hitch = &hitches[i]};
        choose_frames(&inquiries[i]);
    }
    succeeded = succeeded && frame_details_read(&details);
    for (size_t i = 0; succeeded && i < count; i++)
        explain(&inquiries[i]);
    free(inquiries);
    frame_details_free(&details);
    view_free(&view);
    return succeeded;
}
