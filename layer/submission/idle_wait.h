/* The program's latest wait for a queue to be idle. The work submitted before it was over by its
 * end, which is a closer bound than the collector's own looks give. Any thread may use it. */
#ifndef VKLAP_LAYER_SUBMISSION_IDLE_WAIT_H
#define VKLAP_LAYER_SUBMISSION_IDLE_WAIT_H

#include "core/measure/batch.h"

#include <stdatomic.h>

/* The end is written first and read last, so a reader never pairs a start with too early an end. */
struct idle_wait {
    _Atomic uint64_t start_ns, end_ns;
};

static inline void idle_wait_note(struct idle_wait *wait, const struct host_call *call)
{
    wait->end_ns = call->start_ns + call->duration_ns;
    wait->start_ns = call->start_ns;
}

/* The earliest time at which the batch is known to have been finished. */
static inline uint64_t idle_wait_bound_ns(const struct idle_wait *wait, const struct batch *batch,
                                          uint64_t seen_ns)
{
    if (wait->start_ns <= batch->submit_end_ns)
        return seen_ns;
    uint64_t end_ns = wait->end_ns;
    return end_ns < seen_ns ? end_ns : seen_ns;
}

#endif
