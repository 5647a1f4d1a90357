/* How much of each timer's time another queue was busy too. A lap waits here until no unfinished
 * batch of another queue can have begun before its end. It belongs to the collector's thread. All
 * zeros is the start of a capture. */
#ifndef VKLAP_CORE_MEASURE_OVERLAP_H
#define VKLAP_CORE_MEASURE_OVERLAP_H

#include "core/measure/busy_time.h"
#include "core/measure/timer_tree.h"

struct waiting_lap {
    struct interval time;
    struct measured_timer *timer;
};

struct queue_overlap {
    struct queue_overlap *next;
    uint64_t known_until_ns; /* the owner's: any work before this has been added */

    ARRAY(struct waiting_lap) laps;
    ARRAY(struct interval) busy;
    bool laps_lost; /* so its own timers' overlap is not known */
    bool busy_lost; /* so other queues' is not */
};

struct overlap {
    struct queue_overlap *queues;
    ARRAY(struct interval) others; /* scratch */
};

void overlap_join(struct overlap *overlap, struct queue_overlap *queue);

/* While only one queue has had work, nothing need be added. */
static inline bool overlap_is_possible(const struct overlap *overlap)
{
    return overlap->queues && overlap->queues->next;
}

void overlap_add_lap(struct queue_overlap *queue, struct measured_timer *timer,
                     struct interval time);
void overlap_add_busy(struct queue_overlap *queue, struct interval time);

/* Adds to the timers what the queues' `known_until_ns` now allow. */
void overlap_settle(struct overlap *overlap);

/* Whether the overlap of that queue's timers is complete. */
bool overlap_is_known(const struct overlap *overlap, const struct queue_overlap *queue);

void overlap_free(struct overlap *overlap);

#endif
