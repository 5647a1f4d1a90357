/* A hitch's excess is the time that it took beyond a typical frame. Each suspect is compared with
 * its median in the nearest typical frames, and may claim what is left of the excess, in this
 * order:
 *
 *     1. Calls that work, such as a compile, on the thread that ends frames.
 *     2. The GPU's timers, of this frame and of those in flight before it.
 *     3. Calls that wait, for as long as the GPU does not explain them.
 *     4. The rest of that thread's time. Another thread's compile may be what it waited for, and
 *        otherwise it is the program's own code. */
#include "core/measure/blame.h"

#include <inttypes.h>
#include <stdio.h>

/* A frame is typical if it is off by no more than this fraction. */
#define TYPICAL_MARGIN 4
#define TYPICAL_SEARCH_FRAMES 512
/* A cause is named if it is this fraction of the excess. */
#define LEAST_SHARE 10

static bool is_near_typical(const struct detailed_frame *frame, uint64_t typical_ns)
{
    uint64_t ns = paced_frame_ns(&frame->paced);
    uint64_t off_ns = greater(ns, typical_ns) - lesser(ns, typical_ns);
    return frame->paced.frame > 0 && frame->is_whole && known(typical_ns) &&
           off_ns <= typical_ns / TYPICAL_MARGIN;
}

void blame_choose_frames(struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    inquiry->frame = evidence_frame(evidence, inquiry->hitch.frame);
    if (!inquiry->frame)
        return;
    size_t middle = (size_t)(inquiry->frame - evidence->frames.items);
    for (size_t back = 0; back <= HITCH_FRAMES_IN_FLIGHT && back <= middle; back++)
        evidence->frames.items[middle - back].is_wanted = true;
    for (size_t step = 2; step < 2 * (size_t)TYPICAL_SEARCH_FRAMES; step++) {
        size_t index = step % 2 ? middle + step / 2 : middle - step / 2;
        if (index >= evidence->frames.count ||
            !is_near_typical(&evidence->frames.items[index], inquiry->hitch.typical_ns))
            continue;
        evidence->frames.items[index].is_wanted = true;
        inquiry->typical[inquiry->typical_count++] = &evidence->frames.items[index];
        if (inquiry->typical_count == BLAME_TYPICAL_FRAMES)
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
    uint64_t ns[BLAME_TYPICAL_FRAMES];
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

static uint64_t excess_ns(const struct inquiry *inquiry)
{
    return known_less(paced_frame_ns(&inquiry->hitch), inquiry->hitch.typical_ns);
}

static uint64_t least_named_ns(const struct inquiry *inquiry)
{
    return greater(excess_ns(inquiry) / LEAST_SHARE, 1);
}

typedef ARRAY(struct culprit) suspects;

static void suspect(const struct inquiry *inquiry, suspects *found, struct culprit culprit)
{
    inquiry->evidence->failed |= !ARRAY_PUSH(*found, culprit);
}

static int compare_culprits(const void *first, const void *second)
{
    const struct culprit *a = first, *b = second;
    int order = compare_numbers(b->extra_ns, a->extra_ns);
    order = order ? order : compare_numbers(a->kind, b->kind);
    return order ? order : compare_numbers(a->column, b->column);
}

/* Keeps the largest, in order. */
static void keep_culprit(struct inquiry *inquiry, struct culprit culprit)
{
    struct culprit *last = &inquiry->culprits[HITCH_MAX_CAUSES - 1];
    if (inquiry->culprit_count < HITCH_MAX_CAUSES)
        inquiry->culprits[inquiry->culprit_count++] = culprit;
    else if (culprit.extra_ns > last->extra_ns)
        *last = culprit;
    qsort(inquiry->culprits, inquiry->culprit_count, sizeof culprit, compare_culprits);
}

/* Lets the suspects claim at most `most_ns` between them, the largest first, and frees them.
 * Returns what they got. */
static uint64_t blame(struct inquiry *inquiry, suspects *found, uint64_t most_ns)
{
    if (found->count > 0)
        qsort(found->items, found->count, sizeof *found->items, compare_culprits);
    uint64_t claimed_ns = 0;
    for (size_t i = 0; i < found->count; i++) {
        struct culprit cause = found->items[i];
        cause.extra_ns = lesser(cause.extra_ns, lesser(most_ns - claimed_ns, inquiry->left_ns));
        claimed_ns += cause.extra_ns;
        inquiry->left_ns -= cause.extra_ns;
        if (cause.extra_ns >= least_named_ns(inquiry))
            keep_culprit(inquiry, cause);
    }
    ARRAY_FREE(*found);
    return claimed_ns;
}

/* With no typical frame at hand, the summary's median stands in. */
static uint64_t typical_gpu_ns(const struct inquiry *inquiry, uint64_t row)
{
    if (inquiry->typical_count > 0)
        return typical_in(inquiry, &inquiry->evidence->gpu, row);
    struct timer_record timer = inquiry->record_of(inquiry->context, row);
    if (timer.frames <= timer.run_frames / 2)
        return 0;
    return or_zero(known_min(timer.frame_p50_ns, timer.per_frame_ns));
}

/* A timer is suspected of the extra time that no suspect under it explains. So work that is a
 * little slower everywhere is blamed on the parent of it all. */
static suspects suspect_timers(const struct inquiry *inquiry, uint64_t frame)
{
    const struct frame_times *times = &inquiry->evidence->gpu;
    struct sums sums = sums_of(times, frame);
    struct {
        uint64_t named_ns, unnamed_ns;
        bool has_children;
    } *below = calloc(sums.count + 1, sizeof *below);
    suspects found = {0};
    inquiry->evidence->failed |= !below;
    for (size_t i = sums.count; below && i-- > 0;) {
        uint64_t above = inquiry->record_of(inquiry->context, sums.items[i].column).parent;
        uint64_t extra_ns = known_less(
            sums.items[i].ns, typical_gpu_ns(inquiry, sums.items[i].column) + below[i].named_ns);
        bool is_named = extra_ns >= least_named_ns(inquiry);
        bool is_self = below[i].has_children && below[i].unnamed_ns < extra_ns / 2;
        if (is_named)
            suspect(inquiry, &found,
                    (struct culprit){CULPRIT_GPU, sums.items[i].column, extra_ns, is_self,
                                     inquiry->hitch.frame - frame});
        size_t parent =
            frame_times_find(times, frame, above) - (size_t)(sums.items - times->sums.items);
        if (parent < i && sums.items[parent].column == above) {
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
    if (!work->gpu_end_ns)
        return work->paced.frame == frame->frame ? NUMBER_MAX : 0;
    return known_less(lesser(work->gpu_end_ns, frame->start_ns + frame->duration_ns),
                      greater(work->gpu_start_ns, frame->start_ns));
}

/* The oldest work ran first. Work that fits in a typical frame is blamed only as far as the host
 * was seen to wait longer. Returns the time that was blamed. */
static uint64_t blame_gpu(struct inquiry *inquiry, uint64_t waited_ns)
{
    uint64_t blamed_ns = 0, last = inquiry->hitch.frame;
    for (uint64_t frame = known_less(last, HITCH_FRAMES_IN_FLIGHT); frame <= last; frame++) {
        const struct detailed_frame *work = evidence_frame(inquiry->evidence, frame);
        inquiry->has_untimed_work |= work && !known(work->paced.gpu_busy_ns);
        uint64_t most_ns = work ? overlap_ns(work, &inquiry->frame->paced) : 0;
        most_ns = lesser(most_ns, greater(known_less(waited_ns, blamed_ns),
                                          known_less(most_ns, inquiry->hitch.typical_ns)));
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

/* The first `explained_ns` of their extra time is some other suspect's, which is taken from it. */
static suspects suspect_calls(const struct inquiry *inquiry, enum call_class class,
                              uint64_t *explained_ns)
{
    const struct evidence *evidence = inquiry->evidence;
    struct sums sums = sums_of(&evidence->host, inquiry->hitch.frame);
    suspects found = {0};
    for (size_t i = 0; i < sums.count; i++) {
        const struct host_column *column = &evidence->columns.items[sums.items[i].column];
        uint64_t extra_ns = known_less(sums.items[i].ns,
                                       typical_in(inquiry, &evidence->host, sums.items[i].column));
        if (class_of(inquiry, column) != class)
            continue;
        uint64_t taken_ns = explained_ns ? lesser(extra_ns, *explained_ns) : 0;
        if (explained_ns)
            *explained_ns -= taken_ns;
        if (extra_ns > taken_ns)
            suspect(inquiry, &found,
                    (struct culprit){CULPRIT_HOST, sums.items[i].column,
                                     .extra_ns = extra_ns - taken_ns});
    }
    return found;
}

static uint64_t extra_wait_ns(const struct inquiry *inquiry)
{
    suspects waits = suspect_calls(inquiry, OWN_WAITS, NULL);
    uint64_t ns = 0;
    for (size_t i = 0; i < waits.count; i++)
        ns += waits.items[i].extra_ns;
    ARRAY_FREE(waits);
    return ns;
}

static uint64_t outside_calls_ns(const struct inquiry *inquiry, const struct detailed_frame *frame)
{
    struct sums sums = sums_of(&inquiry->evidence->host, frame->paced.frame);
    uint64_t ns = frame->paced.duration_ns;
    for (size_t i = 0; i < sums.count; i++)
        if (inquiry->evidence->columns.items[sums.items[i].column].thread == inquiry->frame->thread)
            ns = known_less(ns, sums.items[i].ns);
    return ns;
}

/* A program may poll for the GPU, so `gpu_ns` is what no wait has shown of the GPU's part. */
static void blame_own_code(struct inquiry *inquiry, uint64_t gpu_ns)
{
    uint64_t typical_ns[BLAME_TYPICAL_FRAMES];
    for (size_t i = 0; i < inquiry->typical_count; i++)
        typical_ns[i] = outside_calls_ns(inquiry, inquiry->typical[i]);
    uint64_t extra_ns = known_less(outside_calls_ns(inquiry, inquiry->frame),
                                   median_ns(typical_ns, inquiry->typical_count) + gpu_ns);
    suspects found = suspect_calls(inquiry, OTHERS_WORK, NULL);
    extra_ns -= blame(inquiry, &found, extra_ns);
    if (inquiry->typical_count == 0)
        extra_ns = known_less(extra_ns, inquiry->hitch.typical_ns);
    suspect(inquiry, &found, (struct culprit){CULPRIT_PROGRAM, .extra_ns = extra_ns});
    blame(inquiry, &found, extra_ns);
}

void blame_find_culprits(struct inquiry *inquiry)
{
    const struct paced_frame *hitch = &inquiry->hitch;
    if (!inquiry->frame)
        return;
    inquiry->left_ns = excess_ns(inquiry);
    if (paced_frame_ns(hitch) > hitch->duration_ns) {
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
    blame(inquiry, &found, inquiry->has_untimed_work ? 0 : NUMBER_MAX);
    blame_own_code(inquiry, known_less(gpu_ns, inquiry->typical_count ? 0 : hitch->typical_ns));
}

void culprit_words(const struct culprit *culprit, const char *title, char *words, size_t bytes)
{
    char when[BLAME_WORDS_BYTES] = "";
    if (culprit->frames_before == 1)
        snprintf(when, sizeof when, " in the frame before");
    else if (culprit->frames_before > 1)
        snprintf(when, sizeof when, ", %" PRIu64 " frames before", culprit->frames_before);
    snprintf(words, bytes, "%s %s%s%s", culprit->kind == CULPRIT_GPU ? "on the GPU in" : "in",
             title, culprit->is_self ? " (self)" : "", when);
}

const char *blame_caveat(bool is_whole, bool has_untimed_work, size_t culprit_count)
{
    if (!is_whole)
        return "part of its detail was not kept";
    if (has_untimed_work)
        return "some GPU work around it was not timed";
    return culprit_count > 0 ? NULL : "no one cause is known";
}
