/* The time in which any queue was busy: the length of a union of intervals, in bounded memory.
 * All zeros is an empty one. */
#ifndef VKLAP_CORE_MEASURE_BUSY_TIME_H
#define VKLAP_CORE_MEASURE_BUSY_TIME_H

#include "core/base/array.h"
#include "core/format/notes.h"

struct interval {
    uint64_t start_ns, end_ns;
};

struct busy_time {
    uint64_t busy_ns;
    struct interval span;
    note_set notes; /* why busy_ns is not to be used */

    ARRAY(struct interval) recent; /* in order and apart */
    uint64_t forgotten_until_ns;
    uint32_t first_queue_id;
};

/* `queue_id` is not 0. Intervals of different queues can be joined only on a calibrated clock. */
void busy_time_add(struct busy_time *busy, struct interval interval, uint32_t queue_id,
                   bool calibrated);

/* The busy part of `window`. False if that has been forgotten. */
bool busy_time_within(const struct busy_time *busy, struct interval window, uint64_t *busy_ns);

/* Empties it, and keeps its memory. */
void busy_time_clear(struct busy_time *busy);
void busy_time_free(struct busy_time *busy);

#endif
