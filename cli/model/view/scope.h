/* The part of a run that a view covers, and its frames in sum. */
#ifndef VKLAP_CLI_MODEL_VIEW_SCOPE_H
#define VKLAP_CLI_MODEL_VIEW_SCOPE_H

#include "cli/model/capture/capture.h"
#include "cli/model/view/options.h"

/* The numbers are those of capture.csv, or of the range. Any but the counts of frames may be
 * BLANK. */
struct scope {
    const struct trace_folder *trace; /* where its rows are */

    /* With --frames or --time, one of these is set, to what the capture has of it. Time picks the
     * frames that begin in it or, with no frames, the batches that were submitted in it. */
    struct range frames, submits;
    bool is_cut;         /* the run had more of the range than the files hold */
    bool ends_early;     /* the run was killed before the end that was asked for */
    bool is_all_counted; /* a range of frames, in which the layer is known to have seen all work */

    uint64_t frame_count, submit_count;
    uint64_t stale_frames, shed_frames; /* of those, as in struct coverage */
    uint64_t frame_mean_ns, frame_p50_ns, frame_p95_ns, frame_p99_ns, frame_max_ns;
    uint64_t frames_duration_ns, frames_gpu_active_ns;
    uint64_t gpu_busy_ns, gpu_span_ns;
    uint64_t start_up_frame_ns; /* of frame 0, which begins with the device, if it is covered */
};

/* False after a printed fault, such as a range with nothing in it. A range is cut, with a warning,
 * where the files that the view needs stop. */
bool scope_find(struct scope *scope, const struct capture *capture,
                const struct view_options *options);

/* The same for the frames' own times, which go on after the trace has stopped. */
bool scope_find_frames(struct scope *scope, const struct capture *capture,
                       const struct view_options *options);

static inline bool scope_is_range(const struct scope *scope)
{
    return scope->frames.is_set || scope->submits.is_set;
}

static inline bool scope_holds(const struct scope *scope, uint64_t frame, uint64_t submit)
{
    return range_holds(scope->frames, frame) && range_holds(scope->submits, submit);
}

/* Whether the trace has all of the scope. A range has been cut to fit it. */
static inline bool scope_is_traced(const struct scope *scope)
{
    return scope->trace->is_whole || scope_is_range(scope);
}

/* The frames that the queues' totals are of. */
static inline uint64_t scope_timers_frames(const struct scope *scope)
{
    return known_less(scope->frame_count, scope->stale_frames);
}

/* The same for any one timer. */
static inline uint64_t scope_frames_of(const struct scope *scope, const struct timer *timer)
{
    uint64_t frames = scope_timers_frames(scope);
    return scope->shed_frames && !timer_is(timer, TIMER_QUEUE)
               ? known_less(frames, scope->shed_frames)
               : frames;
}

/* The frames that a timer's counts are of. BLANK if they take in parts of frames that were shed. */
static inline uint64_t scope_counted_frames_of(const struct scope *scope, const struct timer *timer)
{
    return scope->shed_frames && !timer_is(timer, TIMER_QUEUE) ? BLANK
                                                               : scope_frames_of(scope, timer);
}

#endif
