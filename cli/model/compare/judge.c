/* Chooses the rows of a comparison, shares the chance of a false verdict among them, and puts them
 * in order. */
#include "cli/model/compare/verdict.h"

#include "cli/model/view/count_groups.h"

#include <stdlib.h>

#define ADVISED_RUNS 5

static int compare_starts(const void *a, const void *b)
{
    return strcmp((*(struct run_facts *const *)a)->started_utc,
                  (*(struct run_facts *const *)b)->started_utc);
}

/* A run's place is the number of those that started before it, on either side. */
static void rank_runs(struct side_summary sides[SIDE_COUNT])
{
    struct run_facts **runs = must_calloc(sides[BASE].runs + sides[NEW].runs, sizeof *runs);
    size_t count = 0;
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].runs; i++)
            runs[count++] = &sides[side].facts[i];
    qsort(runs, count, sizeof *runs, compare_starts);
    for (size_t i = 1; i < count; i++)
        runs[i]->place = compare_starts(&runs[i - 1], &runs[i]) ? (double)i : runs[i - 1]->place;
    free(runs);
}

/* Drift can be told from the change only if the sides took turns. */
static void find_places(struct comparison *comparison)
{
    struct side_summary *sides = comparison->sides;
    rank_runs(sides);
    double least[SIDE_COUNT] = {INFINITY, INFINITY}, most[SIDE_COUNT] = {0, 0};
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides[side].runs; i++) {
            const struct run_facts *run = &sides[side].facts[i];
            least[side] = fmin(least[side], run->place);
            most[side] = fmax(most[side], run->place);
        }
    }
    bool took_turns = least[BASE] < most[NEW] && least[NEW] < most[BASE];
    for (enum side side = BASE; !took_turns && side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].runs; i++)
            sides[side].facts[i].place = 0;
}

static bool has_both_values(const struct diff_row *row)
{
    return !isnan(row->value[BASE]) && !isnan(row->value[NEW]);
}

static bool has_any_value(const struct diff_row *row)
{
    return !isnan(row->value[BASE]) || !isnan(row->value[NEW]);
}

static bool is_same_as(const struct diff_row *row, const struct diff_row *total)
{
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        if (row->value[side] != total->value[side] || !row->lacks[side] != !total->lacks[side])
            return false;
    return row != total && row->basis == total->basis && row->calls_differ == total->calls_differ;
}

/* One row, such as the only queue's, may say all that the total would. */
static bool give_total_to_a_row(struct comparison *comparison, const struct diff_row *total)
{
    for (size_t i = 0; i < comparison->rows.count; i++) {
        if (is_same_as(&comparison->rows.items[i], total)) {
            comparison->rows.items[i].is_whole = true;
            return true;
        }
    }
    return false;
}

static bool says_nothing(const struct comparison *comparison, const struct diff_row *row)
{
    bool is_empty =
        !(row->value[BASE] > 0) && !(row->value[NEW] > 0) && !row->lacks[BASE] && !row->lacks[NEW];
    /* A queue's calls are batches, which a program may regroup without any change in its work. */
    bool is_per_batch =
        comparison->options->per == PER_CALL && row->has_children && diff_row_is_queue(row);
    /* Each shader's counts are judged once: in its timer's row, or else in a row of its own. */
    bool is_split = !row->is_whole && !has_any_value(row) &&
                    (!row->lacks[BASE] || row->lacks[BASE] == counts_are_split) &&
                    (!row->lacks[NEW] || row->lacks[NEW] == counts_are_split) &&
                    metric_is_of_shaders(&comparison->options->metric);
    return is_per_batch || is_split || (diff_row_is_shaders(row) && !row->stands_alone) ||
           (is_empty && (diff_row_is_total(row) || diff_is_of_count(comparison->options)));
}

static void drop_needless_rows(struct comparison *comparison)
{
    struct diff_row *rows = comparison->rows.items;
    bool needs_run_total = false;
    for (size_t i = 0; i < comparison->rows.count; i++)
        needs_run_total |= !rows[i].recurs && !rows[i].run_counts[BASE] &&
                           comparison_has_frames(comparison) && comparison->options->per != PER_RUN;
    size_t kept = 0, total = NOT_NAMED;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        if (says_nothing(comparison, &rows[i]) || (rows[i].is_run_total && !needs_run_total)) {
            diff_row_free(&rows[i]);
            continue;
        }
        total = rows[i].is_whole ? kept : total;
        rows[kept++] = rows[i];
    }
    comparison->rows.count = kept;
    if (total != NOT_NAMED && give_total_to_a_row(comparison, &rows[total])) {
        diff_row_free(&rows[total]);
        rows[total] = rows[--comparison->rows.count];
    }
}

static void tell_titles_apart(struct comparison *comparison)
{
    struct names *seen = NULL, *shared = NULL;
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (names_add_borrowed(&seen, comparison->rows.items[i].title, i) != i)
            names_add_borrowed(&shared, comparison->rows.items[i].title, i);
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct diff_row *row = &comparison->rows.items[i];
        if (names_have(shared, row->title))
            row->title = row->path;
    }
    names_free(&seen);
    names_free(&shared);
}

static int compare_rows(const void *a, const void *b)
{
    const struct diff_row *left = a, *right = b;
    if (left->basis != right->basis) {
        static const int ranks[] = {[PER_FRAME] = 0, [PER_RUN] = 1, [PER_CALL] = 2};
        return ranks[left->basis] - ranks[right->basis];
    }
    if (fabs(left->share) != fabs(right->share))
        return fabs(left->share) > fabs(right->share) ? -1 : 1;
    return strverscmp(left->path, right->path);
}

static void warn_of_weak_evidence(struct comparison *comparison)
{
    const struct side_summary *base = &comparison->sides[BASE], *new = &comparison->sides[NEW];
    bool is_of_time = !diff_is_of_count(comparison->options) && !comparison_lacks_times(comparison);
    if (is_of_time && (base->runs < 2 || new->runs < 2))
        comparison_warn(comparison, "runs",
                        "one run cannot show how much runs vary, so any change in time here may be "
                        "noise; 'vklap run --repeat %d' on each side gives intervals",
                        ADVISED_RUNS);
    else if (is_of_time && (base->runs < ADVISED_RUNS - 1 || new->runs < ADVISED_RUNS - 1))
        comparison_warn(comparison, "runs",
                        "so few runs can show only large changes; take %d or more on each side",
                        ADVISED_RUNS);
    if (!comparison_has_frames(comparison) && base->frames.max + new->frames.max > 0)
        comparison_warn(comparison, "frames", "only some runs have frames, so costs are per call");
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        if (row->outcome == OUTCOME_UNJUDGED)
            comparison_warn(comparison, row->unjudged, "no verdict on '%s', as %s", row->title,
                            row->unjudged);
    }
}

/* Both sides count alike, so that the weight says nothing of the change. */
static double weight_of(const struct comparison *comparison, const struct diff_row *row)
{
    double weight = row_share_of(comparison, row, row->value[BASE] + row->value[NEW]);
    return isfinite(weight) ? weight : 0;
}

static void judge_timers(struct comparison *comparison)
{
    size_t tests = 0;
    double weights = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        tests += has_both_values(&comparison->rows.items[i]);
        weights += weight_of(comparison, &comparison->rows.items[i]);
    }
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct diff_row *row = &comparison->rows.items[i];
        row->level =
            level_among(tests ? tests : 1, weights > 0 ? weight_of(comparison, row) / weights : 0);
        row_judge(comparison, row);
        comparison->verdicts[row->verdict]++;
    }
}

static void judge_frame_time(struct comparison *comparison)
{
    const struct diff_options *options = comparison->options;
    bool has_any_frames =
        comparison->sides[BASE].frames.max + comparison->sides[NEW].frames.max > 0;
    comparison->gates_frame_time = has_any_frames && !diff_is_of_count(options) &&
                                   view_filter_accepts(&options->view, FRAME_TIME);
    for (size_t i = 0; i < FRAME_FIGURE_COUNT; i++) {
        struct diff_row *row = &comparison->frame_time[i];
        row_sum_up(comparison, row);
        row->level = 1 - CONFIDENCE;
        row_judge(comparison, row);
        /* A percentile was asked for because the mean is too noisy, or says too little. */
        if (!comparison->gates_frame_time ||
            (i == FRAME_MEAN &&
             (diff_is_of_percentile(options) || isnan(row->value[BASE]) || isnan(row->value[NEW]))))
            row->outcome = OUTCOME_PASSES;
    }
}

void comparison_judge(struct comparison *comparison)
{
    find_places(comparison);
    comparison_compare_calls(comparison);
    comparison_free_indices(comparison);
    for (size_t i = 0; i < comparison->rows.count; i++)
        row_sum_up(comparison, &comparison->rows.items[i]);
    drop_needless_rows(comparison);
    tell_titles_apart(comparison);
    judge_timers(comparison);
    judge_frame_time(comparison);
    if (comparison->rows.count > 0)
        qsort(comparison->rows.items, comparison->rows.count, sizeof(struct diff_row),
              compare_rows);
    comparison_compare_clocks(comparison);
    warn_of_weak_evidence(comparison);
    comparison_add_counts(comparison);
}
