#include "cli/model/view/timing.h"

#include "cli/support/memory.h"

void timing_add_call(struct distribution *calls, uint64_t ns)
{
    if (known(ns))
        distribution_add(calls, ns);
    if (calls->percentiles_lost)
        out_of_memory();
}

struct timing timing_of(const struct distribution *calls)
{
    struct timing timing = timer_blank().gpu;
    timing.count = calls->count;
    if (calls->count == 0)
        return timing;
    timing.total_ns = known_min(calls->total_ns, NUMBER_MAX);
    timing.min_ns = calls->min_ns;
    timing.mean_ns = distribution_mean_ns(calls);
    timing.stddev_ns = calls->count > 1 ? distribution_stddev_ns(calls) : BLANK;
    struct percentiles percentiles = distribution_percentiles(calls);
    timing.p50_ns = percentiles.p50_ns;
    timing.p95_ns = percentiles.p95_ns;
    timing.p99_ns = percentiles.p99_ns;
    timing.max_ns = calls->max_ns;
    timing.last_ns = calls->last_ns;
    return timing;
}

/* The sum of squared distances from the mean. */
static double squares_of(const struct timing *timing)
{
    return timing->count > 1 ? pow(known_real(timing->stddev_ns), 2) * (double)(timing->count - 1)
                             : 0;
}

void timing_merge(struct timing *timing, const struct timing *other)
{
    struct timing merged = or_zero(other->count) ? *other : *timing;
    if (or_zero(timing->count) && or_zero(other->count)) {
        double own = (double)timing->count;
        double added = (double)other->count;
        double shift = known_real(other->mean_ns) - known_real(timing->mean_ns);
        merged.mean_ns = known_round(known_real(timing->mean_ns) + shift * added / (own + added));
        double squares =
            squares_of(timing) + squares_of(other) + shift * shift * own * added / (own + added);
        merged.stddev_ns = known_round(sqrt(squares / (own + added - 1)));
        merged.min_ns = known_min(timing->min_ns, other->min_ns);
        merged.max_ns = known_max(timing->max_ns, other->max_ns);
        merged.p50_ns = merged.p95_ns = merged.p99_ns = merged.last_ns = BLANK;
    }
    merged.count = known_sum(timing->count, other->count);
    merged.total_ns = known_sum(timing->total_ns, other->total_ns);
    merged.per_frame_ns = known_sum(timing->per_frame_ns, other->per_frame_ns);
    *timing = merged;
}
