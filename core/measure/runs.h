/* The timers that are open on one queue, and the charging of laps to them. It belongs to the
 * collector's thread.
 *
 * A lap goes to the deepest run that was open from the lap's first work to its end. Runs above that
 * one in which work was done are thereby not timed in full, and get a note. */
#ifndef VKLAP_CORE_MEASURE_RUNS_H
#define VKLAP_CORE_MEASURE_RUNS_H

#include "core/measure/measurements.h"

/* The queue, both kinds of label, a pass, a pipeline and a command. */
#define MAX_OPEN_RUNS (2 * LABEL_MAX_DEPTH + 4)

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

/* The part of a run that lies in one batch and one frame, children included: one row of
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
    uint64_t statistics[STATISTIC_COUNT]; /* undefined where not valid */
};

struct run {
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

struct runs {
    struct measurements *measurements;
    struct measured_queue *queue;
    uint64_t submit; /* 0 between batches */
    uint64_t frame_number;
    struct frame *frame; /* may be NULL */
    struct cpu_mark cpu_now;

    uint64_t lap_start_ns; /* or TIME_UNKNOWN */
    size_t lap_floor;      /* how many runs have been open since its first work; 0 before that */
    enum note lap_note;    /* why it ran past a cut */
    uint64_t batch_gpu_ns;
    note_set batch_time_lost;

    size_t depth;
    struct run open[MAX_OPEN_RUNS];
};

static inline struct run *runs_top(struct runs *runs)
{
    return &runs->open[runs->depth - 1];
}

/* Open a child of the top run. Only a queue can fail to open, which leaves the depth at 0. */
void runs_open_named(struct runs *runs, enum timer_kind kind, const char *name, size_t name_bytes);
void runs_open_numbered(struct runs *runs, enum timer_kind kind, uint32_t number, const char *name);

void runs_close_to(struct runs *runs, size_t depth);

/* Closes runs that have not really ended. */
void runs_abandon(struct runs *runs, size_t depth);

/* The queue's run is one batch, though labels above it stay open from one to the next. */
void runs_begin_batch(struct runs *runs);
void runs_end_batch(struct runs *runs);

/* Ends a segment of each run, where the frame changes or time is skipped. */
void runs_split(struct runs *runs);

/* Says that work was done in the top run. */
void runs_touch(struct runs *runs);

void runs_miss_cut(struct runs *runs, enum note why);
void runs_end_lap(struct runs *runs, uint64_t now_ns);
void runs_start_lap(struct runs *runs, uint64_t now_ns);

/* Whether the top run is one draw, in a lap of its own, with nothing to note. */
static inline bool runs_can_repeat(struct runs *runs)
{
    return runs->lap_floor == runs->depth && runs->depth > 1 &&
           runs->lap_start_ns != TIME_UNKNOWN && !runs_top(runs)->own_notes &&
           !runs_top(runs)->stands_in;
}

/* Ends that lap and that run, and begins another like them: the short way through ending a lap,
 * closing, opening and touching. */
void runs_repeat(struct runs *runs, uint64_t now_ns, const uint32_t launch[3]);

void runs_note(struct runs *runs, struct run *run, enum note note);

/* Says that the timers under the queue miss this batch. */
void runs_shed(struct runs *runs, enum note why);

/* `values` has one for each of `counters`. */
void runs_add_statistics(struct runs *runs, const uint64_t *values, statistic_set counters);

#endif
