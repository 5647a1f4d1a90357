/* What a view knows of each of the capture's timers, before they are gathered into rows. Only
 * cli/view uses it. */
#ifndef VKLAP_CLI_MODEL_VIEW_SOURCE_H
#define VKLAP_CLI_MODEL_VIEW_SOURCE_H

#include "cli/model/view/view.h"

#define NO_ROW SIZE_MAX

struct view_source {
    struct timer timer; /* within the scope; the strings are the capture's */
    char *group;        /* the name that --group gives it, or NULL */
    size_t tree_row;
    uint64_t warm_up_ns, self_warm_up_ns;
    uint64_t cost_ns, self_cost_ns; /* per frame, as in struct view_row */
};

/* Fills in warm-up and costs, once the tree's rows know whether they recur. False after a printed
 * fault. */
bool sources_find_costs(struct view *view);

#endif
