/* The part of a run that a view covers, and its frames in sum. */
#ifndef VKLAP_CLI_MODEL_VIEW_SCOPE_H
#define VKLAP_CLI_MODEL_VIEW_SCOPE_H

#include "cli/model/capture/capture.h"
#include "cli/model/view/options.h"

/* Any number but the counts of frames may be BLANK. They are those of capture.csv, or of the range.
 */
struct scope {
    /* With --frames or --time, one of these is set, to what the capture has of it. Time picks the
     * frames that begin in it or, with no frames, the batches that were submitted in it. */
    struct range frames, submits;

    uint64_t frame_count, submit_count;
    uint64_t stale_frames; /* of those, the frames that a stale timers.csv misses */
    uint64_t shed_frames;  /* and those that the timers under a queue miss */
    uint64_t frame_mean_ns, frame_p50_ns, frame_p95_ns, frame_p99_ns, frame_max_ns;
    uint64_t frames_duration_ns, frames_gpu_active_ns;
    uint64_t gpu_busy_ns, gpu_span_ns;
    uint64_t start_up_frame_ns; /* of frame 0, which begins with the device, if it is covered */
};

/* False after a printed fault, such as a range with nothing in it. A range is cut, with a warning,
 * where the files that the view needs stop. */
bool scope_find(struct scope *scope, const struct capture *capture,
                const struct view_options *options);

static inline bool scope_is_range(const struct scope *scope)
{
    return scope->frames.is_set || scope->submits.is_set;
}

/* The frames that a timer's totals are of. */
static inline uint64_t scope_frames_of(const struct scope *scope, const struct timer *timer)
{
    uint64_t frames = known_less(scope->frame_count, scope->stale_frames);
    return scope->shed_frames && !timer_is(timer, "queue") ? known_less(frames, scope->shed_frames)
                                                           : frames;
}

/* The frames that a timer's counts are of. BLANK if they take in parts of frames that were shed. */
static inline uint64_t scope_counted_frames_of(const struct scope *scope, const struct timer *timer)
{
    return scope->shed_frames && !timer_is(timer, "queue") ? BLANK : scope_frames_of(scope, timer);
}

/* True of any value if the range is not set. */
static inline bool range_holds(struct range range, uint64_t value)
{
    return !range.is_set || (value >= range.first && value <= range.last);
}

/* Widens the range to hold the value, or sets it to that alone. */
void range_add(struct range *range, uint64_t value);

/* The frames that frames.csv has rows for; not set if there are none. False after a fault. */
bool scope_recorded_frames(const struct capture *capture, struct range *frames, bool may_be_short);

/* The first frame and batch that the trace may not hold in full; BLANK if it holds all. */
struct trace_end {
    uint64_t frame, submit;
};

/* False after a printed fault. */
bool trace_find_end(const struct capture *capture, struct trace_end *end);

/* Whether trace.csv is there, and was not stopped by a limit or a failed write. If the capture is
 * not complete this reads its growing files once, as a short one counts as stopped. */
bool trace_is_whole(const struct capture *capture);

/* The same of frames.csv. */
bool frames_are_whole(const struct capture *capture);

#endif
