/* The timers that are open on one queue, and the charging of laps to them. It belongs to the
 * collector's thread.
 *
 * A lap goes to the deepest call that was open from the lap's first work to its end. Calls above
 * that one in which work was done are thereby not timed in full, and get a note. */
#ifndef VKLAP_CORE_MEASURE_CALLS_H
#define VKLAP_CORE_MEASURE_CALLS_H

#include "core/measure/measurements.h"

/* The queue, both kinds of label, a pass, a pipeline and a command. */
#define MAX_OPEN_CALLS (2 * LABEL_MAX_DEPTH + 4)

/* A reading of recording time. Only two of one clock can be subtracted. */
struct cpu_mark {
    enum {
        CPU_CLOCK_NONE,
        CPU_CLOCK_PRIMARIES,
        CPU_CLOCK_SECONDARY
    } clock;
    uint64_t ns;
    uint32_t secondary; /* its execution, as each has a clock of its own; 0 for the primaries */
};

/* The part of a call that lies in one batch and one frame, children included: one row of
 * the trace. */
struct segment {
    uint64_t start_ns; /* or TIME_UNKNOWN */
    uint64_t gpu_ns;
    uint64_t draws, dispatches;
    note_set notes;
    note_set time_lost; /* why gpu_ns is not all of its time */
    bool in_use;
    bool statistics_partial, counts_partial;
    uint8_t launch_dimensions; /* 0 unless it is one command of known size */
    uint32_t launch[3];
    statistic_set statistics_valid;
    uint64_t statistics[STATISTIC_COUNT]; /* 0 where not valid, but undefined if none is */
};

struct timer_call {
    struct measured_timer *timer;
    bool stands_in; /* it got no timer of its own, so `timer` is an ancestor's */
    bool touched;   /* the current lap has work in it */
    bool partial;
    bool continued;
    note_set own_notes;
    uint64_t gpu_ns;
    struct cpu_mark cpu_begin;
    struct segment segment;
};

#define SERIES_MAX_DRAWS 256

/* Draws that follow one another under one timer, each a whole call with a lap of its own. */
struct draw_series {
    size_t count;
    uint64_t start_ns, end_ns; /* of them all; each starts as the one before it ends */
    uint64_t laps_ns[SERIES_MAX_DRAWS];
    const struct event *events; /* for their launches */

    statistic_set counters;     /* 0 if they have no statistics */
    const uint64_t *statistics; /* the first one's, with a value for each of `counters` */
    size_t statistics_step;     /* in words, to the next one's */
};

static inline const uint64_t *draw_series_statistics(const struct draw_series *series, size_t draw)
{
    return series->counters ? series->statistics + draw * series->statistics_step : NULL;
}

struct open_calls {
    struct measurements *measurements;
    struct measured_queue *queue;
    uint64_t submit; /* 0 between batches */
    uint64_t frame_number;
    struct frame *frame; /* may be NULL */
    struct cpu_mark cpu_now;

    uint64_t lap_start_ns; /* or TIME_UNKNOWN */
    size_t lap_floor;      /* how many calls have been open since its first work; 0 before that */
    enum note lap_note;    /* why it ran past a cut */
    uint64_t batch_gpu_ns;
    note_set batch_time_lost;

    size_t depth;
    struct timer_call open[MAX_OPEN_CALLS];
};

static inline struct timer_call *calls_top(struct open_calls *calls)
{
    return &calls->open[calls->depth - 1];
}

/* Open a child of the top call. Only a queue can fail to open, which leaves the depth at 0. */
void calls_open_named(struct open_calls *calls, enum timer_kind kind, const char *name,
                      size_t name_bytes);
void calls_open_numbered(struct open_calls *calls, enum timer_kind kind, uint32_t number,
                         const char *name);

void calls_close_top(struct open_calls *calls);

static inline void calls_close_to(struct open_calls *calls, size_t depth)
{
    while (calls->depth > depth)
        calls_close_top(calls);
}

/* Closes calls that have not really ended. */
void calls_abandon(struct open_calls *calls, size_t depth);

/* The queue's call is one batch, though labels above it stay open from one to the next. */
void calls_begin_batch(struct open_calls *calls);
void calls_end_batch(struct open_calls *calls);

/* Ends a segment of each call, where the frame changes or time is skipped. */
void calls_split(struct open_calls *calls);

/* Says that work was done in the top call. */
static inline void calls_touch(struct open_calls *calls)
{
    calls_top(calls)->touched = true;
    if (!calls->lap_floor)
        calls->lap_floor = calls->depth;
}

void calls_miss_cut(struct open_calls *calls, enum note why);
void calls_end_lap(struct open_calls *calls, uint64_t now_ns);
void calls_start_lap(struct open_calls *calls, uint64_t now_ns);

/* Whether the top call is one draw, in a lap of its own, with nothing to note. */
static inline bool calls_can_repeat(struct open_calls *calls)
{
    return calls->lap_floor == calls->depth && calls->depth > 1 &&
           calls->lap_start_ns != TIME_UNKNOWN && !calls_top(calls)->own_notes &&
           !calls_top(calls)->stands_in;
}

/* The top call is the first of the series. Ends them all, and begins the draw whose event follows
 * theirs: the short way through ending a lap, closing, opening and touching. */
void calls_repeat(struct open_calls *calls, const struct draw_series *series);

void calls_note(struct open_calls *calls, struct timer_call *call, enum note note);

/* Says that the timers under the queue miss this batch. */
void calls_shed(struct open_calls *calls, enum note why);

/* `values` has one for each of `counters`. */
void calls_add_statistics(struct open_calls *calls, const uint64_t *values, statistic_set counters);

#endif
