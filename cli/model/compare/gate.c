#include "cli/model/compare/gate.h"

#include "cli/model/capture/withheld_times.h"
#include "cli/model/compare/verdict.h"
#include "cli/support/units.h"

#include <stdlib.h>

#define MOST_RUNS 500

static const struct diff_row *row_at(const struct comparison *comparison, size_t index)
{
    return index < FRAME_FIGURE_COUNT ? &comparison->frame_time[index]
                                      : &comparison->rows.items[index - FRAME_FIGURE_COUNT];
}

static size_t least_runs(const struct comparison *comparison)
{
    return lesser(comparison->sides[BASE].runs, comparison->sides[NEW].runs);
}

/* Timers that the runs have lost are in no row. Only a gate on queues or on frames alone can do
 * without them. */
static const char *find_lost_timers(const struct comparison *comparison)
{
    const struct view_options *view = &comparison->options->view;
    bool only_queues = view->depth.is_set && view->depth.last == 0 && view->by == BY_TREE;
    if (view->filters.count > 0 && comparison->rows.count == 0 && comparison->gates_frame_time)
        return NULL;
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparison->sides[side].runs; i++)
            if (comparison->sides[side].facts[i].lacks_absent[only_queues])
                return comparison->sides[side].facts[i].lacks_absent[only_queues];
    return NULL;
}

/* A gate that could not have failed must not pass. The caller frees the text. */
static char *find_obstacle(const struct comparison *comparison)
{
    const struct diff_options *options = comparison->options;
    const size_t *verdicts = comparison->verdicts;
    if (comparison->mark_shortfall)
        return must_strdup(comparison->mark_shortfall);
    if (find_lost_timers(comparison))
        return must_format("timers may be missing, as %s", find_lost_timers(comparison));
    if (verdicts[VERDICT_SLOWER] + verdicts[VERDICT_FASTER] + verdicts[VERDICT_NOISE] > 0 ||
        (comparison->gates_frame_time && options->view.filters.count > 0 &&
         comparison->rows.count == 0))
        return NULL;
    return must_format("--fail-above has nothing to check: no timer%s has %s%s on both sides",
                       options->view.filters.count > 0 ? " that --filter matches" : "",
                       diff_is_of_count(options) ? "any " : "a time",
                       diff_is_of_count(options) ? options->metric.name : "");
}

/* Such as "frame time and 2 timers are". The caller frees it. */
static char *name_subject(const struct gate *gate)
{
    size_t timers = 0;
    for (size_t i = 0; i < gate->rows.count; i++)
        timers += !diff_row_is_frame_time(gate->rows.items[i]);
    char *text = timers < gate->rows.count ? must_strdup("frame time") : NULL;
    bool is_plural = timers > 1 || (text && timers > 0);
    if (timers > 0)
        must_append(&text, " and ", "%zu timer%s", timers, plural(timers));
    must_append(&text, " ", is_plural ? "are" : "is");
    return text;
}

static void find_more_runs(struct gate *gate, const struct comparison *comparison)
{
    size_t runs = least_runs(comparison), wanted = MOST_RUNS + 1;
    for (size_t i = 0; i < gate->rows.count; i++) {
        const struct diff_row *row = gate->rows.items[i];
        size_t enough = runs_to_settle(&row->change, runs, comparison->options->threshold,
                                       row->level, MOST_RUNS);
        wanted = enough ? lesser(wanted, enough) : wanted;
    }
    gate->more_runs = wanted <= MOST_RUNS ? wanted - runs : 0;
}

static char *describe(const struct gate *gate, const struct comparison *comparison)
{
    double percent = 100 * comparison->options->threshold;
    const char *worse = diff_is_of_count(comparison->options) ? "higher" : "slower";
    if (gate->outcome == OUTCOME_UNJUDGED)
        return must_strdup(gate->rows.items[0]->unjudged);
    char *subject = gate_passes(gate) ? NULL : name_subject(gate), *text = NULL;
    if (gate->outcome == OUTCOME_FAILS)
        text = must_format("%s %s by more than %g%%", subject, worse, percent);
    else if (gate->outcome == OUTCOME_UNSETTLED)
        text = must_format("%s %s, and probably by more than %g%%", subject, worse, percent);
    else
        text = must_format("%s is shown to be %s by more than %g%%",
                           comparison->gates_frame_time ? "nothing" : "no timer", worse, percent);
    free(subject);
    if (gate->outcome == OUTCOME_UNSETTLED && gate->more_runs > 0)
        must_append(&text, "; ", "about %zu more run%s a side would settle it", gate->more_runs,
                    plural(gate->more_runs));
    else if (gate->outcome == OUTCOME_UNSETTLED)
        must_append(&text, "; ", "it is so near to that, that %d more runs would not settle it",
                    MOST_RUNS);
    else if (gate->outcome == OUTCOME_UNPROVEN)
        must_append(&text, ", ", "but %zu may be, as the runs vary too much; to tell, add runs",
                    gate->rows.count);
    return text;
}

static bool could_hide(const struct diff_row *row)
{
    return row->change.high > row->change.low && row->change.high > 0;
}

/* Frame time, the total, and the one other timer whose interval reaches highest. */
static void find_hiding(struct gate *gate, const struct comparison *comparison)
{
    const struct diff_row *widest = NULL, *frames = &comparison->frame_time[FRAME_PERCENTILE];
    if (!diff_is_of_percentile(comparison->options) &&
        comparison->frame_time[FRAME_MEAN].change.high > frames->change.high)
        frames = &comparison->frame_time[FRAME_MEAN];
    if (comparison->gates_frame_time && could_hide(frames))
        MUST_PUSH(gate->hiding, frames);
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        if (!could_hide(row))
            continue;
        double hidden = row->value[BASE] * row->change.high;
        if (row->is_whole)
            MUST_PUSH(gate->hiding, row);
        else if (row_share_of(comparison, row, hidden) >= comparison->options->min_share &&
                 hidden >= comparison->options->min_ns &&
                 (!widest || row->change.high > widest->change.high))
            widest = row;
    }
    if (widest)
        MUST_PUSH(gate->hiding, widest);
}

struct gate gate_of(const struct comparison *comparison)
{
    struct gate gate = {0};
    if (comparison_lacks_times(comparison))
        return (struct gate){OUTCOME_UNJUDGED, must_strdup(TIMES_ARE_WITHHELD), .more_runs = 0};
    if (least_runs(comparison) < 2 && !find_lost_timers(comparison) &&
        !diff_is_of_count(comparison->options))
        return (struct gate){OUTCOME_UNJUDGED,
                             must_strdup("--fail-above needs two runs or more on each side; use "
                                         "'vklap run --repeat 5'"),
                             .more_runs = 0};
    for (size_t i = 0; i < FRAME_FIGURE_COUNT + comparison->rows.count; i++) {
        const struct diff_row *row = row_at(comparison, i);
        if (row->outcome > gate.outcome) {
            gate.outcome = row->outcome;
            gate.rows.count = 0;
        }
        if (row->outcome == gate.outcome && gate.outcome != OUTCOME_PASSES)
            MUST_PUSH(gate.rows, row);
    }
    gate.summary = gate.outcome < OUTCOME_UNJUDGED ? find_obstacle(comparison) : NULL;
    if (gate.summary) {
        gate.outcome = OUTCOME_UNJUDGED;
        gate.rows.count = 0;
        return gate;
    }
    if (gate.outcome == OUTCOME_UNSETTLED)
        find_more_runs(&gate, comparison);
    if (gate_passes(&gate))
        find_hiding(&gate, comparison);
    gate.summary = describe(&gate, comparison);
    return gate;
}

void gate_free(struct gate *gate)
{
    free(gate->summary);
    ARRAY_FREE(gate->rows);
    ARRAY_FREE(gate->hiding);
}
