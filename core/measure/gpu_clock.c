#include "core/measure/gpu_clock.h"

#include <stdlib.h>

/* Further than any run is long, and well inside an int64_t. */
#define FAR_NS 1e18

/* A calibration may be off by this much, and by one part in this of its age, as a period drifts. */
#define TOLERANCE_NS 100000
#define DRIFT_PARTS 200

/* A counter can jump once, as when the GPU wakes. One that disagrees more often is another clock.
 */
#define BATCHES_PER_CONTRADICTION 64

static void raise_error(struct gpu_clock *clock, uint64_t error_ns)
{
    if (error_ns > clock->error_ns)
        clock->error_ns = error_ns;
}

void gpu_clock_calibrate(struct gpu_clock *clock, struct clock_pair pair, uint64_t error_ns)
{
    if (clock->contradicted)
        return;
    clock->calibrated = true;
    clock->calibration = pair;
    clock->calibration_error_ns = error_ns;
    raise_error(clock, error_ns);
}

/* Whether the calibration puts a timestamp where it cannot have been written. */
static bool contradicts(struct gpu_clock *clock, int64_t reading_ns, uint64_t earliest_ns,
                        uint64_t latest_ns)
{
    int64_t tolerance_ns = (int64_t)clock->calibration_error_ns + TOLERANCE_NS +
                           llabs(reading_ns - (int64_t)clock->calibration.host_ns) / DRIFT_PARTS;
    if (reading_ns >= (int64_t)earliest_ns - tolerance_ns &&
        reading_ns <= (int64_t)latest_ns + tolerance_ns)
        return false;
    clock->contradicted = ++clock->contradictions * BATCHES_PER_CONTRADICTION > clock->batches;
    clock->calibrated = !clock->contradicted;
    return true;
}

static int64_t bounded(double value)
{
    if (value > FAR_NS)
        return (int64_t)FAR_NS;
    return value < -FAR_NS ? -(int64_t)FAR_NS : (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

/* A counter of 36 bits can wrap in a minute, so the turn nearest to `near_ns` is taken. */
static int64_t host_time_ns(const struct gpu_clock *clock, struct clock_pair pair, uint64_t mask,
                            uint64_t ticks, uint64_t near_ns)
{
    int64_t expected = bounded((double)(int64_t)(near_ns - pair.host_ns) / clock->period_ns);
    uint64_t past = (ticks - pair.ticks - (uint64_t)expected) & mask;
    double off = past > mask / 2 ? -(double)(mask - past) - 1 : (double)past;
    return (int64_t)pair.host_ns + bounded(((double)expected + off) * clock->period_ns);
}

uint64_t gpu_clock_possible_ticks(const struct gpu_clock *clock, uint64_t host_ns)
{
    /* Wide, as some drivers only estimate their period. */
    uint64_t ticks = (uint64_t)bounded((2 * (double)host_ns + 1e9) / clock->period_ns);
    return ticks < gpu_clock_max_ticks(clock) ? ticks : gpu_clock_max_ticks(clock);
}

uint64_t gpu_clock_start(struct gpu_clock *clock, struct queue_clock *queue, uint64_t ticks,
                         uint64_t submit_ns, uint64_t seen_ns)
{
    int64_t reading_ns = (int64_t)submit_ns;
    if (clock->calibrated || queue->anchored) {
        struct clock_pair pair = clock->calibrated ? clock->calibration : queue->anchor;
        reading_ns = host_time_ns(clock, pair, queue->tick_mask, ticks, seen_ns);
    }

    uint64_t earliest_ns = submit_ns > queue->last_end_ns ? submit_ns : queue->last_end_ns;
    clock->batches++;
    if (clock->calibrated && contradicts(clock, reading_ns, submit_ns, seen_ns)) {
        reading_ns = (int64_t)earliest_ns;
        raise_error(clock, seen_ns - submit_ns);
    }
    uint64_t start_ns = reading_ns > (int64_t)earliest_ns ? (uint64_t)reading_ns : earliest_ns;
    if (clock->calibrated) {
        if (start_ns > seen_ns)
            start_ns = seen_ns > earliest_ns ? seen_ns : earliest_ns;
        raise_error(clock, (uint64_t)llabs((int64_t)start_ns - reading_ns));
        return start_ns;
    }
    if (start_ns > seen_ns)
        start_ns = earliest_ns;
    if (!queue->anchored || start_ns != (uint64_t)reading_ns) {
        queue->anchor = (struct clock_pair){ticks, start_ns};
        queue->least_slack_ns = UINT64_MAX;
        queue->anchored = true;
    }
    return start_ns;
}

void gpu_clock_end(struct gpu_clock *clock, struct queue_clock *queue, uint64_t end_ns,
                   uint64_t seen_ns)
{
    queue->last_end_ns = end_ns;
    if (end_ns > seen_ns) {
        if (clock->calibrated)
            contradicts(clock, (int64_t)end_ns, 0, seen_ns);
        raise_error(clock, end_ns - seen_ns);
        queue->anchored = false;
    } else if (!clock->calibrated && seen_ns - end_ns < queue->least_slack_ns) {
        /* With no calibration, a batch is placed at the earliest time it can have run. The time
         * from its end until we saw it finished bounds the error of that. */
        queue->least_slack_ns = seen_ns - end_ns;
        raise_error(clock, queue->least_slack_ns);
    }
}
