/* How the program is doing just now, over its last RECENT_FRAMES frames. The overlay is given this
 * in memory, and `vklap top` reads its head from the capture, so the two agree.
 *
 * It is plain data, which points to nothing. A number that is not known is BLANK. Names are the
 * program's text: cut to fit, and not always valid UTF-8. */
#ifndef VKLAP_CORE_MEASURE_LIVE_H
#define VKLAP_CORE_MEASURE_LIVE_H

#include "core/format/bound.h"
#include "core/format/schema.h"
#include "core/format/timer_kinds.h"
#include "core/measure/window.h"

#define LIVE_MAX_TIMERS 256
#define LIVE_TEXT_BYTES 192
#define LIVE_NO_PARENT UINT32_MAX

struct measurements;

struct live_hitch {
    uint64_t frame; /* BLANK if there has been none */
    uint64_t end_ns, slow_ns, typical_ns;

    /* Its largest cause as the report words it, after the time: "on the GPU in Shadows". If
     * `cause_ns` is BLANK, this says why there is none. */
    uint64_t cause_ns;
    char cause[LIVE_TEXT_BYTES];
};

#define NO_LIVE_HITCH ((struct live_hitch){BLANK, BLANK, BLANK, BLANK, .cause_ns = BLANK})

struct live_head {
    size_t frame_count, untimed_frames; /* the GPU's figures leave out the untimed ones */
    uint64_t frame_ns[RECENT_FRAMES], gpu_busy_ns[RECENT_FRAMES]; /* the oldest first */
    uint64_t last_frame, end_ns;
    uint64_t frame_mean_ns, frame_max_ns;
    uint64_t fps_tenths;
    uint64_t gpu_mean_ns;  /* of a frame's own work */
    uint64_t gpu_busy_pct; /* the share of the time in which any queue ran */
    enum bound bound;      /* of most frames, or BOUND_COUNT if that cannot be judged */
    struct live_hitch hitch;
};

/* A timer's time in one frame, children included. */
struct live_figures {
    uint64_t last_ns, mean_ns, min_ns, max_ns; /* over the frames that it ran in */
    uint64_t per_frame_ns; /* over all of the frames, so that children add up within a parent */
};

struct live_timer {
    uint32_t id;     /* the same from one result to the next */
    uint32_t parent; /* an index, or LIVE_NO_PARENT for a queue */
    uint32_t depth;  /* 0 for a queue */
    enum timer_kind kind;
    char title[LIVE_TEXT_BYTES];
    struct live_figures gpu, cpu;
    float gpu_history_ns[RECENT_FRAMES]; /* as `frame_ns`; 0 if it did not run, -1 if untimed */
};

/* What came of the latest request for a mark. */
struct live_mark {
    uint64_t answers;           /* how many there have been, so it changes with each */
    char text[LIVE_TEXT_BYTES]; /* such as "mark 2 holds 10.0 s" */
};

struct live {
    enum window_state window;
    bool withholds_times; /* shaders are counted, which slows them, so show no figure */
    struct live_head head;
    struct live_mark mark;
    size_t timer_count, timers_left_out; /* past LIVE_MAX_TIMERS, the cheapest are left out */
    struct live_timer timers[];          /* in tree order, with siblings by their first call */
};

/* Works out the head from these rows, the oldest first. It leaves the hitch alone. */
void live_head_fill(struct live_head *head, const struct recent_frame_row *frames, size_t count);

/* The next two run on the collector's thread. */

/* Returns how many there are. */
size_t live_list_frames(const struct measurements *measurements,
                        struct recent_frame_row rows[RECENT_FRAMES]);

/* With the head's figures and the timers. The caller frees it. NULL if there is no memory. */
struct live *live_make(const struct measurements *measurements);

#endif
