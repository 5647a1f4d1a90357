/* Places GPU timestamps on the capture's clock. It moves whole batches and never bends a duration.
 * It belongs to the collector's thread. */
#ifndef VKLAP_CORE_MEASURE_GPU_CLOCK_H
#define VKLAP_CORE_MEASURE_GPU_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#define TIME_UNKNOWN UINT64_MAX

/* One moment, on both clocks. */
struct clock_pair {
    uint64_t ticks;
    uint64_t host_ns;
};

struct gpu_clock {
    double period_ns;
    bool calibrated;
    bool contradicted; /* by the batches, so the calibration is not used again */
    struct clock_pair calibration;
    uint64_t calibration_error_ns;
    uint64_t batches, contradictions;
    uint64_t error_ns;
};

/* Without calibration, each queue's clock is worked out from when its batches were submitted. */
struct queue_clock {
    uint64_t tick_mask; /* the valid bits */
    bool anchored;
    struct clock_pair anchor;
    uint64_t least_slack_ns;
    uint64_t last_end_ns;
};

void gpu_clock_calibrate(struct gpu_clock *clock, struct clock_pair pair, uint64_t error_ns);

/* When a batch's first timestamp was written. It lies between the submit and the moment at which
 * the batch was seen to be finished. */
uint64_t gpu_clock_start(struct gpu_clock *clock, struct queue_clock *queue, uint64_t ticks,
                         uint64_t submit_ns, uint64_t seen_ns);

void gpu_clock_end(struct gpu_clock *clock, struct queue_clock *queue, uint64_t end_ns,
                   uint64_t seen_ns);

/* The most ticks that a batch can last: some ten years. */
static inline uint64_t gpu_clock_max_ticks(const struct gpu_clock *clock)
{
    double ticks = 3e17 / clock->period_ns;
    return ticks < 1e18 ? (uint64_t)ticks : UINT64_C(1000000000000000000);
}

static inline uint64_t gpu_clock_ns(const struct gpu_clock *clock, uint64_t ticks)
{
    return (uint64_t)(int64_t)((double)(int64_t)ticks * clock->period_ns + 0.5);
}

/* The most that can have passed in `host_ns`. */
uint64_t gpu_clock_possible_ticks(const struct gpu_clock *clock, uint64_t host_ns);

#endif
