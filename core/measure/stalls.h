/* Splits each idle gap on a queue among its causes. It belongs to the collector's thread. All zeros
 * is the start of a capture, for both structures. */
#ifndef VKLAP_CORE_MEASURE_STALLS_H
#define VKLAP_CORE_MEASURE_STALLS_H

#include "core/measure/batch.h"
#include "core/measure/present_waits.h"

#define STALLS_HOST_CALLS 16384
#define STALLS_BATCHES 4096

struct host_span {
    struct interval time;
    const char *function; /* static */
    uint32_t thread, pipeline_id;
    uint8_t kind;         /* an enum host_kind */
    uint8_t cause;        /* of its own thread's idle time */
    uint8_t others_cause; /* of other threads' idle time, or IDLE_CAUSE_COUNT for none */
    uint64_t pace_ns;     /* for a wait for a present, the usual time between two; else 0 */
};

struct finished_batch {
    uint64_t submit;
    uint64_t end_ns;    /* or TIME_UNKNOWN */
    uint64_t copies_ns; /* going by the batch before it, as its own are timed only with the next */
};

/* The device's recent past. */
struct stalls {
    ARRAY(struct host_span) host; /* a ring once it is full, in the order in which they ended */
    uint64_t host_count;
    struct finished_batch finished[STALLS_BATCHES]; /* by submit number */
    struct present_waits present_waits;
    struct busy_time explained; /* scratch */
};

/* What held a batch back, after it was submitted. */
struct blockers {
    uint64_t queue_ns, host_ns; /* until when */
    uint64_t copies_ns;         /* the layer's, which delay that queue's signal further */
    bool swapchain, unknown;
};

struct idle_total {
    uint64_t idle_ns;
    uint64_t gaps;       /* of which this was the main cause */
    uint64_t longest_ns; /* its largest part of one gap */
};

struct queue_stalls {
    bool after_timed; /* so `last_end_ns` is where a gap starts */
    uint64_t last_end_ns;
    struct blockers carried; /* from batches with no commands, whose waits hold back the next */
    struct idle_total totals[IDLE_CAUSE_COUNT];
};

/* One of the last `host.count` calls, which are numbered from 0. */
static inline const struct host_span *stalls_host_span(const struct stalls *stalls, uint64_t number)
{
    return &stalls->host.items[number % STALLS_HOST_CALLS];
}

void stalls_add_host_call(struct stalls *stalls, const struct host_call *call);

/* Whether a batch of another queue that this one waited on has yet to be replayed. */
bool stalls_await_producer(const struct stalls *stalls, const struct batch *batch,
                           uint32_t queue_number);

/* Call it for every batch, in its queue's order. It fills in the free and idle times. */
void stalls_explain(struct stalls *stalls, struct queue_stalls *queue, uint32_t queue_number,
                    const struct gpu_clock *clock, const struct batch *batch,
                    struct batch_times *times);

void stalls_free(struct stalls *stalls);

#endif
