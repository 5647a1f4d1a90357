/* What a view knows of each of the capture's timers, before they are gathered into rows. Only
 * cli/view uses it. */
#ifndef VKLAP_CLI_MODEL_VIEW_SOURCE_H
#define VKLAP_CLI_MODEL_VIEW_SOURCE_H

#include "cli/model/view/tally.h"
#include "cli/model/view/view.h"

#define NO_ROW SIZE_MAX

struct view_source {
    const struct timer *timer; /* the capture's, or for a range its copy among the view's */
    char *group;               /* the name that --group or its number gives it, or NULL */
    size_t tree_row, shown_row;
    struct trace_blanks blanks; /* in a range */
    bool has_untimed_below;     /* or it may have */
    struct lacks lacks;
    uint64_t warm_up_ns, self_warm_up_ns, unchecked_warm_up_ns;
    uint64_t cost_ns, self_cost_ns; /* per frame, as in struct view_row */
};

/* Gives a `group` to each numbered label that does not recur. */
void sources_gather_numbered(struct view *view);

/* Fills in warm-up and costs, once the tree's rows know whether they recur. False after a printed
 * fault. */
bool sources_find_costs(struct view *view);

#endif
