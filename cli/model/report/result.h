/* The answer to "where did the time go?". The table, CSV, JSON and the page are all drawn from
 * this, and work nothing out themselves. It borrows the capture and the options, and must not be
 * moved. */
#ifndef VKLAP_CLI_MODEL_REPORT_RESULT_H
#define VKLAP_CLI_MODEL_REPORT_RESULT_H

#include "cli/model/view/hitches.h"
#include "cli/model/view/idle.h"
#include "cli/model/view/sensors.h"
#include "cli/model/view/view.h"
#include "cli/support/memory.h"

#define LEADERS 3

/* The rows with the most of some time, the greatest first. */
struct leaders {
    size_t count;
    const struct view_row *rows[LEADERS + 1];
    uint64_t ns[LEADERS + 1];
    uint64_t whole_ns; /* what their shares are of; or BLANK */
};

/* What a row of capture.csv says went unmeasured. */
struct gap {
    const char *reason, *cost, *explanation;
    uint64_t count;
};

/* A counter that is no column of timers.csv, such as an imported one. */
struct listed_counter {
    const struct timer *timer;
    const struct counter *counter;
};

/* One row of the trace that has no children: a command or, below detail = draw, a pipeline's
 * stretch of them. */
struct listed_command {
    uint64_t number; /* in the order of execution, from 1 */
    const struct timer *timer;
    struct trace_row row;
};

struct report {
    const struct capture *capture;
    struct view_options options; /* a copy that owns nothing, with the range that --at chose */
    struct scope scope;
    double busy_share;        /* of frame time or, with no frames, of the span of all work */
    uint64_t layer_gpu_ns;    /* BLANK if it is too little to mention */
    bool slowest_is_start_up; /* the slowest frame is the first, and stands out */
    struct idle idle;
    struct sensors sensors;
    hitch_list hitches;
    size_t hitches_explained; /* the first so many */
    uint64_t hitch_count;     /* with those that the layer only counted */
    char *hitch_caveat;       /* what was not kept of them, or NULL */
    char *missed_window;      /* why nothing was measured at all, or NULL */
    ARRAY(struct gap) gaps;
    text_list caveats; /* how far the capture can be believed */

    /* Only a report by draw has these. */
    ARRAY(struct listed_command) commands;
    uint64_t commands_ns;  /* of them all, with those that a filter or --top leaves out */
    size_t commands_cut;   /* by --top */
    bool frame_was_chosen; /* as the typical one of several */

    /* A report by frame or by draw has none of the rest. */
    bool has_timers;
    struct view view;
    shader_rows shaders;
    struct leaders costliest; /* by time of their own: per frame or, with no frames, in all */
    struct leaders warmed_up;
    uint64_t warm_up_ns;
    ARRAY(struct listed_counter) counters; /* the costliest timer's first */
    text_list hints;
};

/* What --at asks. `ns` is BLANK without it. */
struct moment {
    uint64_t ns;
    bool is_exact; /* it has a fraction, as in the list of hitches */
};

/* Each is false after a printed fault. Free the report either way. */
bool report_by_timer(struct report *report, const struct capture *capture,
                     const struct view_options *options);
bool report_by_frame(struct report *report, const struct capture *capture,
                     const struct view_options *options, struct moment at);

/* The part of report_by_frame for BY_DRAW: it narrows the range to one frame, and lists that. */
bool report_list_commands(struct report *report);

/* NULL if commands can be sorted by that key, or else the mistake, which the caller frees. */
char *commands_sort_problem(const char *key);

/* Finds the causes of the slowest `count` hitches. */
bool report_explain_hitches(struct report *report, size_t count);

void report_free(struct report *report);

/* What to set for the next run or the next report, where this one reads badly. */
text_list hints_find(const struct view *view, const shader_rows *shaders);

/* Its name or, for a sub-kernel, "KERNEL > sub-kernel 1". The caller frees it. */
char *counted_timer_title(const struct capture *capture, const struct timer *timer);

/* Whether the row has children, so that its own time is only a part of it. */
static inline bool leader_is_self(const struct view_row *row)
{
    return row->timer.gpu_self_ns != row->timer.gpu.total_ns;
}

#endif
