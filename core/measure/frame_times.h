/* Sums of time by frame and by column, where a column is whatever the caller makes of a row: a
 * timer, a line of a chart, a kind of host call. Rows may come in any order. */
#ifndef VKLAP_CORE_MEASURE_FRAME_TIMES_H
#define VKLAP_CORE_MEASURE_FRAME_TIMES_H

#include "core/base/array.h"
#include "core/format/blank.h"

struct frame_time {
    uint64_t frame, column;
    uint64_t ns; /* BLANK if any part was */
};

/* All zeros is empty. Add to it, finish it, and then read it. Free `sums`. */
struct frame_times {
    ARRAY(struct frame_time) sums; /* once finished, in order of frame and column */
    size_t merged;                 /* how many there were when they were last put in order */
};

/* False if there was no memory for it. */
bool frame_times_try_add(struct frame_times *times, uint64_t frame, uint64_t column, uint64_t ns);
void frame_times_finish(struct frame_times *times);

/* The index of the first sum that is not before this one. */
size_t frame_times_find(const struct frame_times *times, uint64_t frame, uint64_t column);

/* 0 if nothing was added there. */
uint64_t frame_times_at(const struct frame_times *times, uint64_t frame, uint64_t column);

#endif
