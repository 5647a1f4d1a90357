/* Sets warm-up and one-off work apart from what every frame or call costs. */
#include "cli/model/capture/streams.h"
#include "cli/model/view/source.h"
#include "cli/support/memory.h"

/* A first call is warm-up when it is the slowest, twice as slow as the others, too slow to be one
 * of them by chance, and enough to move the mean. */
#define WARM_UP_MIN_CALLS 4
#define WARM_UP_MIN_RATIO 2
#define WARM_UP_MIN_DEVIATIONS 6
#define WARM_UP_MIN_SHARE 0.01

/* Nor may it simply have had more to do, as the start of the trace can show. */
#define WARM_UP_MAX_WORK_RATIO 1.25
#define FIRST_CALLS_MAX_ROWS 50000

static uint64_t first_call_excess(const struct timer *timer)
{
    const struct timing *calls = &timer->gpu;
    if (or_zero(calls->count) < WARM_UP_MIN_CALLS || timer->gpu_first_ns != calls->max_ns)
        return 0;
    double count = (double)calls->count;
    double first = known_real(timer->gpu_first_ns);
    double mean = known_real(calls->mean_ns);
    double later_mean = (mean * count - first) / (count - 1);
    double later_squares = pow(known_real(calls->stddev_ns), 2) * (count - 1) -
                           pow(first - mean, 2) * count / (count - 1);
    double later_deviation = sqrt((later_squares < 0 ? 0 : later_squares) / (count - 2));
    double excess = first - later_mean;

    /* If the first call of every frame is long, then no frame stands out. */
    double frame_excess = known_real(timer->gpu_frame_max_ns) - known_real(timer->gpu_frame_p50_ns);
    bool stands_out = first > WARM_UP_MIN_RATIO * later_mean &&
                      excess > WARM_UP_MIN_DEVIATIONS * later_deviation &&
                      excess > WARM_UP_MIN_SHARE * mean * count && !(frame_excess < excess / 2);
    return stands_out ? known_round(excess) : 0;
}

static bool did_more_work(const struct timer *timer, const struct trace_row *first)
{
    for (size_t i = 0; i < STATISTIC_COUNT; i++) {
        uint64_t later = known_less(timer->statistics[i], first->statistics[i]);
        if (known_real(first->statistics[i]) >
            WARM_UP_MAX_WORK_RATIO * known_ratio(later, timer->count - 1))
            return true;
    }
    return false;
}

/* A timer under a numbered label has one call, so the first of a row's timers is judged among the
 * calls of them all. */
static struct timer with_peers(const struct view *view, size_t index)
{
    const struct timer *own = view->sources[index].timer;
    const struct view_row *row = view_tree_row(view, index);
    if (row->members < 2 || row->timer.id != own->id ||
        or_zero(own->gpu.count) >= WARM_UP_MIN_CALLS)
        return *own;
    struct timer gathered = row->timer;
    gathered.gpu_first_ns = own->gpu_first_ns;
    return gathered;
}

static bool has_statistics(const struct timer *timer)
{
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        if (known(timer->statistics[i]))
            return true;
    return false;
}

/* Looks in the trace for the first calls that `is_unchecked` marks, and takes back the warm-up of
 * those that had more to do. */
static bool check_first_calls(struct view *view, bool *is_unchecked, size_t unchecked)
{
    size_t count = view->capture->timers.count, rows = 0;
    uint64_t *starts_ns = must_calloc(count, sizeof *starts_ns);
    for (size_t i = 0; i < count; i++)
        starts_ns[i] = BLANK;
    struct trace_row row;
    struct stream *trace = stream_trace(view->scope.trace, &row);
    stream_allow_short(trace);
    for (; unchecked > 0 && rows < FIRST_CALLS_MAX_ROWS && stream_next(trace); rows++) {
        size_t index = stream_timer_index(trace, row.timer_id);
        if (index == SIZE_MAX || !is_unchecked[index])
            continue;
        /* The trace may have been sorted, but no other call is as slow as such a first one. If it
         * spans batches, no row is as slow, and the timer's earliest row stands for it. */
        struct timer timer = with_peers(view, index);
        bool is_first_call = row.duration_ns == timer.gpu_first_ns;
        if (is_first_call || row.start_ns < starts_ns[index]) {
            starts_ns[index] = row.start_ns;
            view->sources[index].warm_up_ns =
                did_more_work(&timer, &row) ? 0 : first_call_excess(&timer);
        }
        is_unchecked[index] = !is_first_call;
        unchecked -= is_first_call;
    }
    for (size_t i = 0; i < count && rows < FIRST_CALLS_MAX_ROWS; i++)
        if (is_unchecked[i] && !known(starts_ns[i]) && has_statistics(view->sources[i].timer))
            view->sources[i].unchecked_warm_up_ns = view->sources[i].warm_up_ns;
    free(starts_ns);
    return stream_close(trace);
}

/* Sets each source's `warm_up_ns` to the excess of its own first call. */
static bool find_first_calls(struct view *view)
{
    const struct capture *capture = view->capture;
    bool *is_unchecked = must_calloc(capture->timers.count, sizeof *is_unchecked);
    size_t unchecked = 0;
    for (size_t i = 0; i < capture->timers.count; i++) {
        struct view_source *source = &view->sources[i];
        struct timer timer = with_peers(view, i);
        if (timer.gpu_first_ns == capture->timers.items[i].gpu_first_ns)
            source->warm_up_ns = first_call_excess(&timer);
        is_unchecked[i] = source->warm_up_ns > 0;
        unchecked += is_unchecked[i];
    }
    bool succeeded = unchecked == 0 || check_first_calls(view, is_unchecked, unchecked);
    free(is_unchecked);
    return succeeded;
}

/* Sums over a timer's children. */
struct below {
    uint64_t warm_up_ns, unchecked_warm_up_ns, one_off_ns;
    uint64_t per_frame_ns, cost_ns;
    uint64_t frames; /* that those two are over */
};

bool sources_find_costs(struct view *view)
{
    if (!find_first_calls(view))
        return false;
    const struct capture *capture = view->capture;
    struct below *sums = must_calloc(capture->timers.count, sizeof *sums);

    for (size_t i = capture->timers.count; i-- > 0;) {
        struct view_source *source = &view->sources[i];
        const struct timer *timer = source->timer;
        const struct below *below = &sums[i];
        uint64_t frames = scope_frames_of(&view->scope, timer);

        uint64_t unexplained =
            known_less(source->warm_up_ns, known_sum(below->warm_up_ns, below->one_off_ns));
        source->self_warm_up_ns = unexplained <= or_zero(timer->gpu_self_ns) ? unexplained : 0;
        source->warm_up_ns = known_sum(source->self_warm_up_ns, below->warm_up_ns);
        source->unchecked_warm_up_ns =
            lesser(source->unchecked_warm_up_ns, source->self_warm_up_ns) +
            below->unchecked_warm_up_ns;

        /* Where timers were shed, a queue's figures are over more frames than its children's. */
        uint64_t below_apart_ns = known_less(below->per_frame_ns, below->cost_ns);
        if (below->frames && below->frames != frames)
            below_apart_ns =
                known_round(known_real(below_apart_ns) * known_ratio(below->frames, frames));
        uint64_t set_apart_ns =
            known_sum(below_apart_ns, known_quotient(source->self_warm_up_ns, frames));
        source->cost_ns = known_less(timer->gpu.per_frame_ns, set_apart_ns);
        /* Each figure per frame was rounded, which must not pass for self time. */
        source->self_cost_ns = known_less(source->cost_ns, below->cost_ns);
        if (known(source->self_cost_ns))
            source->self_cost_ns =
                known_min(source->self_cost_ns, known_quotient(timer->gpu_self_ns, frames));
        if (timer->parent == NO_PARENT)
            continue;

        struct below *above = &sums[timer->parent];
        bool is_one_off =
            view_tree_row(view, timer->parent)->per_frame && !view_tree_row(view, i)->per_frame;
        above->frames = frames;
        above->per_frame_ns = known_sum(above->per_frame_ns, timer->gpu.per_frame_ns);
        above->one_off_ns =
            known_sum(above->one_off_ns, is_one_off ? timer->gpu.total_ns : below->one_off_ns);
        if (!is_one_off) {
            above->warm_up_ns = known_sum(above->warm_up_ns, source->warm_up_ns);
            above->unchecked_warm_up_ns += source->unchecked_warm_up_ns;
            above->cost_ns = known_sum(above->cost_ns, source->cost_ns);
        }
    }
    free(sums);
    return true;
}
