/* Two sides' runs, timer by timer. Runs are added one at a time, and only a few numbers for each
 * timer are kept of them. The comparison owns its strings.
 *
 * cli/inputs/sides.c adds each run, or each part of one (cli/foreign/import/parts.h).
 * comparison_judge then gives the result, from which the table, Markdown, CSV, JSON and the page
 * are all drawn.
 */
#ifndef VKLAP_CLI_MODEL_COMPARE_COMPARISON_H
#define VKLAP_CLI_MODEL_COMPARE_COMPARISON_H

#include "cli/model/compare/edits.h"
#include "cli/model/compare/statistics.h"
#include "cli/support/memory.h"

#include <string.h>

/* The total's key in `by_path`. No timer has it, since a path's backslashes escape something. */
#define TOTAL_KEY "\\"
#define RUN_TOTAL_KEY "\\run"

#define CALLS_DIFFER                                                                               \
    "the runs have no frames, and their calls differ; --per run compares whole runs, and --per "   \
    "call single calls"

/* A count moves a little with the length of a run, through what is done only at its start. */
#define MIN_COUNT_CHANGE 0.01

/* How much of a run's time is taken for start-up. */
enum start_up {
    START_UP_NONE,
    START_UP_SLOWEST, /* what its slowest frame cost beyond the median */
    START_UP_ALL,     /* what all of its frames did */
    START_UP_COUNT,
};

/* One timer in one run. NaN is unknown. */
struct run_figures {
    bool ran;
    double value[BASIS_COUNT];     /* of --figure, without warm-up */
    double unchecked[BASIS_COUNT]; /* the warm-up that may instead have been work */
    double start_up[START_UP_COUNT];
    double warm_up; /* left out of all those */
    double total_ns, calls;
};

enum verdict {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_NOISE,
    VERDICT_UNTESTED,   /* there is no interval */
    VERDICT_UNMEASURED, /* a side lacks some of the figure */
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_COUNT,
};

extern const char *const verdict_names[VERDICT_COUNT];

/* What the gate makes of a timer. Each outweighs those before it. */
enum outcome {
    OUTCOME_PASSES,
    OUTCOME_UNPROVEN,  /* it would fail if the runs did not vary */
    OUTCOME_UNSETTLED, /* the same for frame time or the total, which is shown to be slower */
    OUTCOME_UNJUDGED,
    OUTCOME_FAILS,
    OUTCOME_COUNT,
};

/* One of a timer's counters in one run: its mean for a call, or NaN. */
struct counter_mean {
    double value;
    uint32_t counter; /* an index among the comparison's `counter_names` */
    uint8_t side;
    bool includes_children;
};

/* Its text is the comparison's. */
struct diff_row {
    const char *path, *name, *kind;
    const char *title;    /* for people, and unique once judged */
    const char *old_name; /* of a pipeline that was edited, or NULL */
    bool recurs;          /* in the frames of any run */
    note_set notes;
    struct run_figures *runs[SIDE_COUNT]; /* one for each, or NULL; see diff_row_run */
    const char *lacks[SIDE_COUNT];        /* why some run has only part of the figure, or NULL */
    ARRAY(struct counter_mean) counters;

    /* From its timers' places in the tree. */
    bool has_children;
    bool calls_differ; /* its own or, for a parent, those of the timers under it */

    /* Of a group of shaders (count_groups.h): in some run, no timer's row has its counts. */
    bool stands_alone;

    /* Once judged. */
    enum basis basis;
    bool is_whole;         /* it is frame time, or all of the work that is compared */
    bool is_run_total;     /* the total of a run with frames, one-off work included */
    bool is_at_one_length; /* the shorter runs' start-up is spread as in the longer ones */
    size_t run_counts[SIDE_COUNT];
    double value[SIDE_COUNT], total_ns[SIDE_COUNT], calls[SIDE_COUNT]; /* means over the runs */
    struct change change;
    double level; /* of its test */
    double share; /* the change as a signed part of the base's total; 0 if unknown */
    enum verdict verdict;
    bool matters; /* it is past --min-change */
    enum outcome outcome;
    const char *unjudged; /* why it has no verdict, or NULL */
};

/* A count or a shader's figure that differs. */
struct detail_change {
    const char *title, *what; /* the comparison's */
    double values[SIDE_COUNT];
};

typedef ARRAY(struct detail_change) detail_changes;

/* What is compared of a shader, which is often the same for many. */
struct shader_figures {
    uint64_t occupancy_bp;
    uint64_t figures[FIGURE_COUNT];
};

struct run_facts {
    char *started_utc;
    size_t parts;                      /* that have been added */
    double place;                      /* among the runs of both sides; 0 unless they took turns */
    double frames, total[BASIS_COUNT]; /* the total is of all queues, whatever the filter */
    double timers_frames;              /* those that the timers' totals are of */
    const char *lacks_absent[2];       /* lacks_of_absent, by `is_queue` */
    bool lacks_times;                  /* as its shaders were counted */
    bool is_open_ended;                /* it was killed, so its sums are short */
};

/* Of the runs that have sensors. */
struct side_clocks {
    uint64_t samples;
    struct sample clock_mhz, memory_clock_mhz, throttled_share;
};

struct side_summary {
    char *program, *device;
    size_t runs, planned_runs; /* the reader sets the second */
    struct run_facts *facts;   /* one for each */
    struct sample frames, timers_frames, submits, frame_p50_ns;
    struct side_clocks clocks;
};

/* A timer of the tree, whichever rows are shown. */
struct tree_node {
    size_t parent; /* the first node is the total, and parents come before their children */
    size_t row;    /* NOT_NAMED if it is not listed */
    double calls[SIDE_COUNT]; /* in the mean run */
};

/* Frame time is judged twice, since a stutter does not move the median. */
enum frame_figure {
    FRAME_PERCENTILE,
    FRAME_MEAN, /* without the slowest frame, which is usually the first */
    FRAME_FIGURE_COUNT,
};

/* Set `options`, and leave the rest zero. */
struct comparison {
    const struct diff_options *options;
    struct side_summary sides[SIDE_COUNT];
    ARRAY(struct diff_row) rows; /* once judged, the largest change first */
    struct diff_row frame_time[FRAME_FIGURE_COUNT];
    text_list warnings;
    detail_changes counts, shaders;
    ARRAY(const char *) counter_names;
    struct names *warned;
    struct names *texts; /* one copy of each that rows and details point to */

    /* Until judged. */
    struct names *by_path;
    struct names *pipelines; /* the hashes of those in `rows` */
    ARRAY(struct tree_node) nodes;
    struct names *nodes_by_path;
    struct names *counters_by_name;
    ARRAY(struct shader_figures) base_figures;
    struct names *figures_by_hash, *figures_by_shader; /* indices into those */

    const char *mark_shortfall; /* of some run's mark, or NULL; the reader sets it */

    /* Once judged. */
    bool gates_frame_time;
    bool clocks_differ;
    size_t verdicts[VERDICT_COUNT]; /* of the timers */
};

/* The two steps for each run: its frames, and then its timers, which may come in several parts.
 * False after a printed fault. */
bool comparison_begin_run(struct comparison *comparison, enum side side, const struct view *view);
void comparison_add_timers(struct comparison *comparison, enum side side, const struct view *view,
                           const struct edits *edits);

/* `in_total` tells, for each row of the view's tree, whether it is one that the total sums. */
void comparison_add_tree(struct comparison *comparison, enum side side, const struct view *view,
                         const bool *in_total);

/* Warns of what makes this run unlike the first of its side, and of the base. */
void comparison_check_facts(struct comparison *comparison, enum side side,
                            const struct capture *run,
                            const struct capture *const first[SIDE_COUNT]);

/* The first is for each run, and is false after a printed fault. The second is part of judging. */
bool comparison_add_clocks(struct comparison *comparison, enum side side, const struct view *view);
void comparison_compare_clocks(struct comparison *comparison);

/* From the first run of each side, once the edits are applied and the timers are added. The first
 * is for each part, the base's before the new side's, and is false after a printed fault. */
bool comparison_add_shaders(struct comparison *comparison, enum side side,
                            const struct capture *run);
void comparison_add_shader_counts(struct comparison *comparison,
                                  const struct capture *const runs[SIDE_COUNT]);

void comparison_judge(struct comparison *comparison);

/* The first and the last step of judging. */
void comparison_compare_calls(struct comparison *comparison);
void comparison_add_counts(struct comparison *comparison);

/* Whether every run has frames. */
bool comparison_has_frames(const struct comparison *comparison);

/* Whether times are compared, and some run's are withheld. */
bool comparison_lacks_times(const struct comparison *comparison);

/* Only the first warning about each topic is kept. */
void comparison_warn(struct comparison *comparison, const char *topic, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The comparison's copy of the text. */
const char *comparison_keep(struct comparison *comparison, const char *text);

/* The same for text that the row's path often ends with, which then needs no copy. */
const char *diff_row_keep(struct comparison *comparison, const struct diff_row *row,
                          const char *text);

/* `title` must last as long as the comparison. It takes over `what`. */
void comparison_add_detail(struct comparison *comparison, detail_changes *details,
                           const char *title, char *what, double base, double new);

/* A row with no run yet. */
struct diff_row diff_row_new(struct comparison *comparison, const struct timer *timer);

/* Its figures in one run, which are all zeros if it was not in that one. */
const struct run_figures *diff_row_run(const struct diff_row *row, enum side side, size_t run);

/* The same for the side's latest run, to be filled in. */
struct run_figures *diff_row_latest_run(const struct comparison *comparison, struct diff_row *row,
                                        enum side side);

/* The last part of the side's path, which names nobody's home. The caller frees it. */
char *comparison_side_name(const struct comparison *comparison, enum side side);

static inline bool diff_row_is_total(const struct diff_row *row)
{
    return strcmp(row->kind, "total") == 0;
}

static inline bool diff_row_is_queue(const struct diff_row *row)
{
    return strcmp(row->kind, "queue") == 0;
}

static inline bool diff_row_is_shaders(const struct diff_row *row)
{
    return strcmp(row->kind, "shaders") == 0;
}

static inline bool diff_row_is_frame_time(const struct diff_row *row)
{
    return strcmp(row->kind, "frame") == 0;
}

void diff_row_free(struct diff_row *row);

/* The first frees what only adding runs needs, to make room for judging. */
void comparison_free_indices(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

#endif
