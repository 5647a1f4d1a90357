/* From each timer's samples to its change, its verdict and its place in the list. */
#include "cli/model/compare/comparison.h"

#include "cli/support/memory.h"

#include <string.h>

/* A capture's percentiles are within 1%, on each of two sides. */
#define PERCENTILE_STEP 0.02
#define ADVISED_RUNS 5

/* Start-up that moves a mean by this much may put a percentile among other calls or frames. */
#define RESHAPING_START_UP 0.1

/* A run in which a timer did not occur spent nothing on it. */
static void count_absences(struct measures *measures, size_t runs, enum cost cost)
{
    for (size_t run = measures->runs; measures->runs > 0 && run < runs; run++) {
        if (!cost_is_percentile(cost) && measures->cost_ns[PER_FRAME].count > 0)
            sample_add(&measures->cost_ns[PER_FRAME], 0);
        if (measures->total_ns.count > 0)
            sample_add(&measures->total_ns, 0);
        sample_add(&measures->calls, 0);
        sample_add(&measures->calls_per_frame, 0);
    }
}

static void find_costs(const struct comparison *comparison, struct diff_row *row)
{
    row->basis = row->recurs && comparison_has_frames(comparison) ? PER_FRAME : PER_CALL;
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        struct measures *measures = &row->sides[side];
        count_absences(measures, comparison->sides[side].runs, comparison->options->cost);
        row->cost_ns[side] = sample_mean(&measures->cost_ns[row->basis]);
        row->total_ns[side] = sample_mean(&measures->total_ns);
    }
}

/* A cost of this row as a part of the base's GPU time; 0 if unknown. */
static double share_of(const struct comparison *comparison, const struct diff_row *row, double ns)
{
    const struct side_summary *base = &comparison->sides[BASE];
    double calls = row->sides[row->sides[BASE].runs ? BASE : NEW].calls.mean;
    double share = row->basis == PER_FRAME ? ns / base->gpu_frame_ns.mean
                                           : ns * calls / base->gpu_total_ns.mean;
    return isfinite(share) ? share : 0;
}

static bool has_both_costs(const struct diff_row *row)
{
    return !isnan(row->cost_ns[BASE]) && !isnan(row->cost_ns[NEW]);
}

/* Both sides count alike, so that the weight says nothing of the change. */
static double weight_of(const struct comparison *comparison, const struct diff_row *row)
{
    return has_both_costs(row) ? share_of(comparison, row, row->cost_ns[BASE] + row->cost_ns[NEW])
                               : 0;
}

static enum verdict verdict_of(const struct diff_row *row)
{
    if (!row->sides[BASE].runs || !row->sides[NEW].runs)
        return row->sides[NEW].runs ? VERDICT_ADDED : VERDICT_REMOVED;
    if (!has_both_costs(row))
        return VERDICT_UNMEASURED;
    if (isnan(row->change.low))
        return VERDICT_UNTESTED;
    if (!change_is_real(&row->change))
        return VERDICT_NOISE;
    return row->change.low > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
}

static struct usage usage_of(const struct comparison *comparison, const struct diff_row *row,
                             enum side side)
{
    const struct measures *measures = &row->sides[side];
    double mean_ns = sample_mean(&measures->mean_ns[row->basis]);
    if (row->basis == PER_CALL)
        return (struct usage){measures->calls.mean, measures->calls.mean * mean_ns,
                              sample_mean(&measures->min_call_ns),
                              sample_mean(&measures->max_call_ns)};

    /* What runs in as many frames of a longer run is all start-up. */
    bool is_start_up =
        sample_mean(&row->sides[BASE].frames) == sample_mean(&row->sides[NEW].frames);
    double frames = comparison->sides[side].frames.mean;
    double usual_ns = is_start_up ? 0 : sample_mean(&measures->usual_frame_ns);
    return (struct usage){frames, frames * mean_ns, usual_ns, usual_ns};
}

static void doubt_start_up(const struct comparison *comparison, struct diff_row *row)
{
    const struct usage usage[] = {usage_of(comparison, row, BASE), usage_of(comparison, row, NEW)};
    double factor = usage_start_up_factor(usage);
    if (!cost_is_percentile(comparison->options->cost))
        span_cover(&row->doubt, 1 / factor);
    else if (fabs(factor - 1) > RESHAPING_START_UP && row->cost_ns[NEW] > 0)
        span_cover(&row->doubt, usage[NEW].least_ns / usage[BASE].least_ns * row->cost_ns[BASE] /
                                    row->cost_ns[NEW]);
}

static bool is_past_min_change(const struct comparison *comparison, const struct diff_row *row,
                               double change_ns)
{
    return fabs(share_of(comparison, row, change_ns)) >= comparison->options->min_share &&
           fabs(change_ns) >= comparison->options->min_ns;
}

static void judge_row(const struct comparison *comparison, struct diff_row *row, double level)
{
    const struct diff_options *options = comparison->options;
    if (!row->is_measured_by_parts)
        doubt_start_up(comparison, row);
    double step = cost_is_percentile(options->cost) ? PERCENTILE_STEP : 0;
    row->change = change_between(&row->sides[BASE].cost_ns[row->basis],
                                 &row->sides[NEW].cost_ns[row->basis], level, step);
    double low_without_noise = (1 + row->change.estimate) * exp(-step) * row->doubt.most - 1;
    double low_at_worst = (1 + row->change.low) * row->doubt.most - 1;
    row->change.low = (1 + row->change.low) * row->doubt.least - 1;
    row->change.high = (1 + row->change.high) * row->doubt.most - 1;
    row->verdict = verdict_of(row);

    double base_ns = row->sides[BASE].runs ? row->cost_ns[BASE] : 0;
    double new_ns = row->sides[NEW].runs ? row->cost_ns[NEW] : 0;
    row->share = share_of(comparison, row, new_ns - base_ns);
    row->matters = is_past_min_change(comparison, row, new_ns - base_ns);
    bool could_matter = is_past_min_change(comparison, row, new_ns * row->doubt.most - base_ns);
    if (row->matters && row->change.low > options->threshold)
        row->outcome = OUTCOME_FAILS;
    else if (could_matter && low_at_worst > options->threshold)
        row->outcome = OUTCOME_MIGHT_FAIL;
    else if (could_matter && low_without_noise > options->threshold)
        row->outcome = OUTCOME_UNPROVEN;
}

/* The total is worth a row only where it has a unit and no one queue's row is the same. It is also
 * there for an added timer to fail by, where a filter hides the queue or a percentile of the
 * queue's calls could miss it. */
static bool needs_total(const struct comparison *comparison, const struct diff_row *total)
{
    bool has_frames = comparison_has_frames(comparison), could_miss = false;
    size_t queues = 0, added = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        added += row->sides[BASE].runs == 0;
        if (strcmp(row->kind, "queue") == 0 &&
            row->sides[BASE].total_ns.count + row->sides[NEW].total_ns.count > 0) {
            queues++;
            could_miss |=
                !has_frames && !row->is_scaled && cost_is_percentile(comparison->options->cost);
        }
    }
    if (!(has_frames ? total->recurs : total->is_scaled))
        return false;
    return comparison->options->view.filters.count > 0 ? added > 0
                                                       : queues != 1 || (could_miss && added > 0);
}

static void drop_needless_total(struct comparison *comparison)
{
    size_t total = names_find(comparison->by_path, TOTAL_KEY);
    if (total == NOT_NAMED || needs_total(comparison, &comparison->rows.items[total]))
        return;
    diff_row_free(&comparison->rows.items[total]);
    comparison->rows.items[total] = comparison->rows.items[--comparison->rows.count];
}

static void tell_titles_apart(struct comparison *comparison)
{
    struct names *seen = NULL, *shared = NULL;
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (names_add(&seen, comparison->rows.items[i].title, i) != i)
            names_add(&shared, comparison->rows.items[i].title, i);
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct diff_row *row = &comparison->rows.items[i];
        if (names_have(shared, row->title)) {
            free(row->title);
            row->title = must_strdup(row->path);
        }
    }
    names_free(&seen);
    names_free(&shared);
}

static int compare_rows(const void *a, const void *b)
{
    const struct diff_row *left = a, *right = b;
    if (left->basis != right->basis)
        return left->basis == PER_FRAME ? -1 : 1;
    if (fabs(left->share) != fabs(right->share))
        return fabs(left->share) > fabs(right->share) ? -1 : 1;
    return strverscmp(left->path, right->path);
}

static void warn_of_weak_evidence(struct comparison *comparison)
{
    const struct side_summary *base = &comparison->sides[BASE], *new = &comparison->sides[NEW];
    if (base->runs < 2 || new->runs < 2)
        comparison_warn(comparison, "runs",
                        "one run cannot show how much runs vary, so any change in time here may be "
                        "noise; 'vklap run --repeat %d' on each side gives intervals",
                        ADVISED_RUNS);
    else if (base->runs < ADVISED_RUNS - 1 || new->runs < ADVISED_RUNS - 1)
        comparison_warn(comparison, "runs",
                        "so few runs can show only large changes; take %d or more on each side",
                        ADVISED_RUNS);
    if (!comparison_has_frames(comparison) && base->frames.max + new->frames.max > 0)
        comparison_warn(comparison, "frames", "only some runs have frames, so costs are per call");

    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        if (row->verdict == VERDICT_UNMEASURED && !isnan(row->cost_ns[BASE]))
            comparison_warn(comparison, "lost",
                            "some timers, such as '%s', have a time only in base", row->title);
    }
}

void comparison_judge(struct comparison *comparison)
{
    comparison_weigh_mix(comparison);
    drop_needless_total(comparison);
    tell_titles_apart(comparison);

    size_t tests = 0;
    double weights = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct diff_row *row = &comparison->rows.items[i];
        find_costs(comparison, row);
        tests += has_both_costs(row);
        weights += weight_of(comparison, row);
    }
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct diff_row *row = &comparison->rows.items[i];
        double weight = weights > 0 ? weight_of(comparison, row) / weights : 0;
        judge_row(comparison, row, level_among(tests ? tests : 1, weight));
        comparison->verdicts[row->verdict]++;
        comparison->outcomes[row->outcome]++;
    }
    if (comparison->rows.count > 0)
        qsort(comparison->rows.items, comparison->rows.count, sizeof(struct diff_row),
              compare_rows);

    comparison->frame_time =
        change_between(&comparison->sides[BASE].frame_p50_ns, &comparison->sides[NEW].frame_p50_ns,
                       1 - CONFIDENCE, PERCENTILE_STEP);
    warn_of_weak_evidence(comparison);
    comparison_add_counts(comparison);
}
