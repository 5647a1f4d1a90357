/* A capture's timers as the options ask for them: cut to a range, gathered, filtered and sorted.
 *
 *     struct view view;
 *     if (view_build(&view, capture, &options)) {
 *         view_select(&view, &options);
 *         for (size_t i = 0; i < view.rows.count; i++)
 *             use(view.rows.items[i]);
 *     }
 *     view_free(&view);
 *
 * The summaries are enough, but for a range and for the percentiles of gathered rows: those take
 * one pass over the trace. The capture and the options must outlive the view. */
#ifndef VKLAP_CLI_MODEL_VIEW_VIEW_H
#define VKLAP_CLI_MODEL_VIEW_VIEW_H

#include "cli/model/capture/shader_counts.h"
#include "cli/model/view/lacks.h"
#include "cli/model/view/scope.h"

struct view_row {
    /* Its members' figures, with time that one spends inside another counted once. `path` is unique
     * in the view and the same in every run; outside the tree it is made from the name alone.
     * `parent` is an index into `all`. */
    struct timer timer;
    size_t members;
    const struct pipeline *pipeline; /* NULL unless all have the same */

    /* What a frame costs, without warm-up and one-off children; or, unless `per_frame`, what a call
     * costs, without warm-up. */
    bool per_frame;
    uint64_t cost_ns, self_cost_ns;

    /* By how much first calls were slower than the rest, where that stands out. In the totals. */
    uint64_t warm_up_ns, self_warm_up_ns;
    /* The part of that which may instead have been more work, as the trace was not there to tell.
     */
    uint64_t unchecked_warm_up_ns;

    /* Only with_shader_counts. The second is a lower bound, for where the first is blank. */
    struct count_totals counts, least_counts;

    struct lacks lacks;
    bool may_be_one_off; /* it gathers one-off timers, and only the trace could say if they recur */
};

typedef ARRAY(struct view_row) view_rows;

struct view {
    const struct capture *capture;
    const struct view_options *options;
    struct scope scope;
    uint64_t total_ns; /* of all queues */
    uint64_t frame_ns; /* the cost per frame of all queues; blank with no frames */

    view_rows tree;         /* with --group applied; parents come first */
    view_rows flat;         /* by name or by pipeline */
    const view_rows *all;   /* the one that the options ask for */
    bool lacks_percentiles; /* gathered rows have none, for want of a whole trace */

    note_set hiding_notes; /* why timers may be missing from under some parent */

    /* After view_select: in the order to show, each followed by its children. */
    ARRAY(const struct view_row *) rows;
    size_t rows_cut; /* by --top */

    struct count_groups *groups; /* NULL unless with_shader_counts */
    struct view_source *sources; /* one for each of the capture's timers */
    struct timer *in_range;      /* likewise, with the figures of the range; NULL without one */
};

/* Not for BY_FRAME. False after a printed fault. Free the view either way. It must not be moved. */
bool view_build(struct view *view, const struct capture *capture,
                const struct view_options *options);
void view_free(struct view *view);

/* Adds the names of the numbered labels that recur in the capture. */
void labels_note_fixed(struct names **fixed, const struct capture *capture);

/* Applies the filters, depth, order and top N. The options may differ from those of view_build in
 * just these. */
void view_select(struct view *view, const struct view_options *options);

/* NULL if rows of timers can be sorted by that key, or else the mistake, which the caller frees. */
char *view_sort_problem(const char *key);

/* The short keys in turn, for an option's `word_at`. */
struct term view_sort_word_at(size_t index);

/* The name that --group gives a timer, which the caller frees, or NULL. */
char *view_group_name(const struct view_options *options, const struct timer *timer);

/* Whether the name passes --filter. */
bool view_filter_accepts(const struct view_options *options, const char *name);

/* Whether its name or its title does. */
bool view_filter_accepts_timer(const struct view_options *options, const struct timer *timer);

/* The same for a timer that --group has not been applied to yet. */
bool view_filter_accepts_group(const struct view_options *options, const struct timer *timer);

struct view_search {
    const char *name;
    /* One row for the timers with that name, title or group, or whose path is or ends with it.
     * With shader counts, a pipeline of that name is in it even if it has no timer. `members` is 0
     * if there are none. Its strings last as long as the view, and the caller frees the array of
     * its `counters`. */
    struct view_row row;
    bool has_failed; /* it needed the trace, and a fault in that was printed */
};

/* Answers each search, with at most one reading of the trace for them all. */
void view_find(const struct view *view, struct view_search *searches, size_t count);

/* The titles from below the queue down to the row, at most the last `levels`, for people to read.
 * The caller frees it. */
char *view_row_title(const struct view *view, const struct view_row *row, size_t levels);

/* The row of the tree that holds the capture's timer with that index. */
const struct view_row *view_tree_row(const struct view *view, size_t timer_index);

/* The same in `all`, or NULL if it is in none. */
const struct view_row *view_shown_row(const struct view *view, size_t timer_index);

#endif
