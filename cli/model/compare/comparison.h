/* Two sides' runs, timer by timer. Runs are added one at a time, and only a few numbers for each
 * timer are kept of them. The comparison owns its strings.
 *
 * cli/inputs/sides.c calls comparison_add_run for each run. comparison_judge then gives the result,
 * from which the table, Markdown, CSV, JSON and the page are all drawn.
 */
#ifndef VKLAP_CLI_MODEL_COMPARE_COMPARISON_H
#define VKLAP_CLI_MODEL_COMPARE_COMPARISON_H

#include "cli/model/compare/edits.h"
#include "cli/model/compare/mix.h"
#include "cli/model/compare/statistics.h"
#include "cli/support/memory.h"

#include <string.h>

/* The total's key in `by_path`. No timer has it, since a path's backslashes escape something. */
#define TOTAL_KEY "\\"

/* What a cost is divided by. */
enum basis {
    PER_FRAME,
    PER_CALL,
    BASIS_COUNT,
};

/* One timer on one side. A sample has a value for each run that had the timer and knew
 * the figure. */
struct measures {
    size_t runs;
    struct sample cost_ns[BASIS_COUNT];
    struct sample total_ns, calls, calls_per_frame;

    /* For telling start-up from the rest, whichever figure is compared. */
    struct sample mean_ns[BASIS_COUNT], min_call_ns, max_call_ns;
    struct sample frames;         /* those in which it ran */
    struct sample usual_frame_ns; /* per frame, if each of those cost the median */
};

enum verdict {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_NOISE,
    VERDICT_UNTESTED, /* too few runs for an interval */
    VERDICT_UNMEASURED,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_COUNT,
};

extern const char *const verdict_names[VERDICT_COUNT];

/* What the gate makes of a timer. Each outweighs those before it. */
enum outcome {
    OUTCOME_PASSES,
    OUTCOME_UNPROVEN,   /* it would be one of the next two if the runs did not vary */
    OUTCOME_MIGHT_FAIL, /* it passes, but would not on another reading of the runs' lengths */
    OUTCOME_FAILS,
    OUTCOME_COUNT,
};

/* One of a timer's counters: its mean for a call, in each run. */
struct counter_samples {
    char *name;
    bool includes_children;
    struct sample sides[SIDE_COUNT];
};

struct diff_row {
    char *path, *name, *kind;
    char *title;    /* for people, and unique once judged */
    char *old_name; /* of a pipeline that was edited, or NULL */
    bool recurs;    /* in the frames of any run */
    bool has_children;
    note_set notes;
    struct measures sides[SIDE_COUNT];
    ARRAY(struct counter_samples) counters;

    /* Once judged. */
    enum basis basis;
    bool is_measured_by_parts; /* its doubt is that of the timers under it */
    bool is_scaled;            /* this and the doubt are as in struct mix_node */
    struct span doubt;
    double cost_ns[SIDE_COUNT], total_ns[SIDE_COUNT]; /* means over the runs, or NaN */
    struct change change;
    double share; /* the change as a signed part of the base's GPU time; 0 if unknown */
    enum verdict verdict;
    bool matters; /* it is past --min-change */
    enum outcome outcome;
};

/* A count or a shader's figure that differs. */
struct detail_change {
    char *title, *what;
    double values[SIDE_COUNT];
};

typedef ARRAY(struct detail_change) detail_changes;

struct side_summary {
    char *program, *device;
    size_t runs;
    struct sample frames, submits, frame_p50_ns, gpu_total_ns, gpu_frame_ns;
};

/* Set `options`, and leave the rest zero. */
struct comparison {
    const struct diff_options *options;
    struct side_summary sides[SIDE_COUNT];
    ARRAY(struct diff_row) rows; /* once judged, the largest change first */
    text_list warnings;
    detail_changes counts, shaders;

    /* Until judged. */
    struct names *by_path;
    struct names *pipelines; /* the hashes of those in `rows` */
    struct names *warned;
    struct mix mix;

    /* Once judged. */
    struct change frame_time;
    size_t verdicts[VERDICT_COUNT], outcomes[OUTCOME_COUNT];
};

void comparison_add_run(struct comparison *comparison, enum side side, const struct view *view,
                        const struct edits *edits);

/* `in_total` tells, for each row of the view's tree, whether it is one that the total sums. */
void comparison_add_mix(struct comparison *comparison, enum side side, const struct view *view,
                        const bool *in_total);

/* Warns of what makes this run unlike the first of its side, and of the base. */
void comparison_check_facts(struct comparison *comparison, enum side side,
                            const struct capture *run,
                            const struct capture *const first[SIDE_COUNT]);

/* From one run of each side, once the edits are applied. False after a printed fault. */
bool comparison_add_shaders(struct comparison *comparison,
                            const struct capture *const runs[SIDE_COUNT]);

void comparison_judge(struct comparison *comparison);

/* The first and the last step of judging. */
void comparison_weigh_mix(struct comparison *comparison);
void comparison_add_counts(struct comparison *comparison);

/* Whether every run has frames. */
bool comparison_has_frames(const struct comparison *comparison);

/* Only the first warning about each topic is kept. */
void comparison_warn(struct comparison *comparison, const char *topic, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline const struct timing *compared_timing(const struct diff_options *options,
                                                   const struct timer *timer)
{
    return options->cost == COST_CPU ? &timer->cpu : &timer->gpu;
}

static inline bool diff_row_is_total(const struct diff_row *row)
{
    return strcmp(row->kind, "total") == 0;
}

void diff_row_free(struct diff_row *row);
void comparison_free(struct comparison *comparison);

#endif
