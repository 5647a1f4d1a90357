/* One way of sharing rows among a capture's timers, and the sums that follow. Only cli/view uses
 * it. Fill `row_of`, then call the functions in order. */
#ifndef VKLAP_CLI_MODEL_VIEW_GATHERING_H
#define VKLAP_CLI_MODEL_VIEW_GATHERING_H

#include "cli/model/view/source.h"
#include "cli/model/view/tally.h"

struct gathering {
    const struct view *view;
    view_rows *rows;

    /* For each timer. One that is inside another of its row adds only its self time. */
    size_t *row_of;
    bool *is_nested;
    struct tally **tally_of;

    struct tally **tallies; /* for each row; NULL where one timer's summary will do */
};

/* No timer has a row yet. */
struct gathering gathering_new(const struct view *view, view_rows *rows);

/* Returns whether any row needs the trace, and prepares `tally_of` for it. */
bool gathering_plan(struct gathering *gathering);

/* Call this if the trace did not fill the tallies. */
void gathering_drop_tallies(struct gathering *gathering);

/* Gives the rows their figures, once the trace is read; then their costs, once the sources have
 * any. */
void gathering_sum(struct gathering *gathering);
void gathering_sum_costs(struct gathering *gathering);

void gathering_free(struct gathering *gathering);

#endif
