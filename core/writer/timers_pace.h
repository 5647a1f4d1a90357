/* Says which snapshots of a running capture have the timers' figures. Those of a large tree take
 * megabytes, so they are written less often than the other summaries. capture.csv always says how
 * many frames and batches they cover.
 *
 * Only figures may lag. Readers of the newer files go by timers.csv for which timers there are, and
 * for why any lacks a time, so a change in either is written at once.
 *
 * It belongs to the collector's thread. All zeros is the start of a capture. */
#ifndef VKLAP_CORE_WRITER_TIMERS_PACE_H
#define VKLAP_CORE_WRITER_TIMERS_PACE_H

#include "core/measure/measurements.h"

struct timers_pace {
    /* At the last snapshot that had the figures. */
    uint64_t taken_ns, frames, tree_changes;

    uint64_t frames_seen; /* at the last snapshot of either kind */
    bool is_behind;       /* that had no figures */
};

/* Call it once for each snapshot. It returns whether that has the figures, which is always so with
 * `is_needed`. */
bool timers_pace_step(struct timers_pace *pace, const struct measurements *measurements,
                      uint64_t now_ns, bool is_needed);

#endif
