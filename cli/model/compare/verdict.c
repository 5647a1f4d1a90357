#include "cli/model/compare/verdict.h"

#include "cli/model/view/count_groups.h"

/* A capture's percentiles are within 1%, on each of two sides. */
#define PERCENTILE_STEP 0.02
#define SAME_MARGIN 0.01

/* One way to take a row's value from each run. */
struct reading {
    enum basis basis;
    enum start_up start_up; /* as far as both sides have it, it is spread over the longer one */
    bool with_unchecked_warm_up;
};

static bool is_percentile(const struct comparison *comparison, const struct diff_row *row,
                          enum basis basis)
{
    return diff_row_is_frame_time(row)
               ? row == &comparison->frame_time[FRAME_PERCENTILE]
               : diff_is_of_percentile(comparison->options) && basis != PER_RUN;
}

/* How many frames the row's figures are of, in the side's mean run. */
static double mean_frames(const struct side_summary *side, const struct diff_row *row)
{
    return diff_row_is_frame_time(row) ? side->frames.mean : side->timers_frames.mean;
}

/* A first call may stand out as warm-up in a long run and not in a short one. */
static double shared_start_up(const struct comparison *comparison, const struct diff_row *row,
                              enum start_up start_up)
{
    struct sample sides[SIDE_COUNT] = {{0}};
    for (enum side side = BASE; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparison->sides[side].runs; i++)
            sample_add(&sides[side],
                       diff_row_run(row, side, i)->start_up[start_up] +
                           (start_up == START_UP_ALL ? diff_row_run(row, side, i)->warm_up : 0));
    return fmax(0, fmin(sides[BASE].mean, sides[NEW].mean));
}

/* A run in which a timer did not occur spent nothing on it. */
static struct sample sample_of(const struct comparison *comparison, const struct diff_row *row,
                               enum side side, struct reading reading)
{
    const struct side_summary *sides = comparison->sides;
    double longest = fmax(mean_frames(&sides[BASE], row), mean_frames(&sides[NEW], row));
    double shared = shared_start_up(comparison, row, reading.start_up);
    bool absence_is_zero = row->run_counts[side] > 0 && reading.basis != PER_CALL &&
                           !is_percentile(comparison, row, reading.basis);
    struct sample sample = {0};
    for (size_t i = 0; i < sides[side].runs; i++) {
        const struct run_figures *run = diff_row_run(row, side, i);
        double value = run->ran ? run->value[reading.basis] : absence_is_zero ? 0 : NAN;
        double start_up = fmin(shared, run->start_up[reading.start_up]);
        const struct run_facts *facts = &sides[side].facts[i];
        double frames = diff_row_is_frame_time(row) ? facts->frames : facts->timers_frames;
        if (start_up > 0)
            value -= start_up / frames - start_up / longest;
        value += reading.with_unchecked_warm_up ? run->unchecked[reading.basis] : 0;
        sample_add_at(&sample, value, facts->place);
    }
    return sample;
}

/* A killed run's counts take in the frame that it did not finish. */
static double open_frame_share(const struct comparison *comparison, enum basis basis)
{
    double share = 0;
    for (enum side side = BASE; basis == PER_FRAME && side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparison->sides[side].runs; i++)
            if (comparison->sides[side].facts[i].is_open_ended)
                share = fmax(share, 1 / comparison->sides[side].facts[i].timers_frames);
    return share;
}

struct finding {
    double value[SIDE_COUNT];
    struct change change;
};

static struct finding find_change(const struct comparison *comparison, const struct diff_row *row,
                                  struct reading reading)
{
    struct sample base = sample_of(comparison, row, BASE, reading);
    struct sample new = sample_of(comparison, row, NEW, reading);
    double bias = is_percentile(comparison, row, reading.basis) ? PERCENTILE_STEP : 0;
    bool is_count = diff_is_of_count(comparison->options) && !diff_row_is_frame_time(row);
    return (struct finding){
        {sample_mean(&base), sample_mean(&new)},
        is_count ? change_in_count(&base, &new, open_frame_share(comparison, reading.basis))
                 : change_between(&base, &new, bias)};
}

static enum basis basis_of(const struct comparison *comparison, const struct diff_row *row)
{
    const struct diff_options *options = comparison->options;
    enum basis basis = options->per;
    if (diff_row_is_frame_time(row))
        return PER_FRAME;
    if (row->is_run_total)
        return PER_RUN;
    /* One-off work does not grow with the run, so more calls of it are more work. */
    if (basis == PER_FRAME || (basis == BASIS_COUNT && comparison_has_frames(comparison)))
        basis = row->recurs || diff_row_is_total(row) ? PER_FRAME
                : row->calls_differ                   ? PER_RUN
                                                      : PER_CALL;
    else if (basis == BASIS_COUNT)
        basis = row->has_children ? PER_RUN : PER_CALL;
    return basis == PER_CALL && strcmp(options->metric.name, "calls") == 0 ? PER_RUN : basis;
}

void row_sum_up(const struct comparison *comparison, struct diff_row *row)
{
    row->basis = basis_of(comparison, row);
    for (enum side side = BASE; side < SIDE_COUNT; side++) {
        struct sample totals = {0}, calls = {0};
        for (size_t i = 0; i < comparison->sides[side].runs; i++) {
            row->run_counts[side] += diff_row_run(row, side, i)->ran;
            sample_add(&totals, diff_row_run(row, side, i)->total_ns);
            sample_add(&calls, diff_row_run(row, side, i)->calls);
        }
        struct sample values =
            sample_of(comparison, row, side, (struct reading){.basis = row->basis});
        row->value[side] = sample_mean(&values);
        row->total_ns[side] = row->run_counts[side] ? sample_mean(&totals) : NAN;
        row->calls[side] = row->run_counts[side] ? sample_mean(&calls) : NAN;
    }
}

static double share_on(const struct comparison *comparison, const struct diff_row *row,
                       enum basis basis, double value)
{
    const struct side_summary *base = &comparison->sides[BASE];
    if (diff_row_is_frame_time(row))
        return value / row->value[BASE];
    /* With --per call, the total is one call of each timer. */
    bool is_by_calls = basis == PER_CALL && !diff_row_is_total(row);
    double total = 0;
    for (size_t i = 0; i < base->runs; i++)
        total += base->facts[i].total[is_by_calls ? PER_RUN : basis] / (double)base->runs;
    return value * (is_by_calls ? row->calls[row->run_counts[BASE] ? BASE : NEW] : 1) / total;
}

double row_share_of(const struct comparison *comparison, const struct diff_row *row, double value)
{
    double share = share_on(comparison, row, row->basis, value);
    return isnan(share) ? 0 : share;
}

static bool is_past_min_change(const struct comparison *comparison, const struct diff_row *row,
                               enum basis basis, double difference)
{
    return !(fabs(share_on(comparison, row, basis, difference)) < comparison->options->min_share) &&
           fabs(difference) >= comparison->options->min_ns;
}

static bool fails_on(const struct comparison *comparison, const struct diff_row *row,
                     enum basis basis, const struct finding *finding)
{
    return finding->change.low > comparison->options->threshold &&
           change_is_real(&finding->change, row->level) &&
           is_past_min_change(comparison, row, basis, finding->value[NEW] - finding->value[BASE]);
}

static bool would_fail(const struct comparison *comparison, const struct diff_row *row,
                       struct reading reading)
{
    struct finding finding = find_change(comparison, row, reading);
    return fails_on(comparison, row, reading.basis, &finding);
}

static bool differs_in_length(const struct comparison *comparison, const struct diff_row *row)
{
    return row->basis == PER_FRAME &&
           mean_frames(&comparison->sides[NEW], row) != mean_frames(&comparison->sides[BASE], row);
}

/* A longer run spreads its slowest frame, which is usually the first, over more frames. Where that
 * explains some of the change, the runs are compared as if they were equally long. */
static struct finding find_fair_change(const struct comparison *comparison, struct diff_row *row)
{
    struct finding measured = find_change(comparison, row, (struct reading){.basis = row->basis});
    if (!differs_in_length(comparison, row))
        return measured;
    struct finding levelled =
        find_change(comparison, row, (struct reading){PER_FRAME, START_UP_SLOWEST, false});
    row->is_at_one_length =
        fabs(levelled.change.estimate) < fabs(measured.change.estimate) - SAME_MARGIN &&
        levelled.change.estimate < fmax(measured.change.estimate, SAME_MARGIN);
    return row->is_at_one_length ? levelled : measured;
}

/* Why this side may have only part of the row's figure, or NULL. */
static const char *find_lack(const struct comparison *comparison, const struct diff_row *row,
                             enum side side)
{
    const char *why = row->lacks[side];
    for (size_t i = 0; !why && i < comparison->sides[side].runs; i++) {
        const struct run_facts *facts = &comparison->sides[side].facts[i];
        const struct run_figures *run = diff_row_run(row, side, i);
        if (!run->ran)
            why = facts->lacks_absent[diff_row_is_queue(row)];
        else if (isnan(run->value[row->basis]) &&
                 !(isnan(row->value[BASE]) && isnan(row->value[NEW])))
            why = "some runs do not have the figure";
        if (!why && facts->is_open_ended && row->basis == PER_RUN &&
            (facts->frames == 0 || comparison->options->per == PER_RUN))
            why = "a run was killed, or is still running";
    }
    return why;
}

/* Its parent has its time, and nothing was lost that another run could have had. */
static bool is_untimeable(const struct diff_row *row)
{
    return notes_are_by_design(row->notes) && !row->is_whole &&
           (row->lacks[BASE] || !row->run_counts[BASE]) &&
           (row->lacks[NEW] || !row->run_counts[NEW]);
}

/* Without --per, runs whose calls differ have no totals to compare. A childless timer is still
 * judged per call, but fails only if it would per run too. */
static bool depends_on_per(const struct comparison *comparison, const struct diff_row *row,
                           bool fails)
{
    if (!row->calls_differ || comparison->options->per != BASIS_COUNT ||
        comparison_has_frames(comparison) || strcmp(comparison->options->metric.name, "calls") == 0)
        return false;
    return row->basis == PER_RUN ||
           (fails && !would_fail(comparison, row, (struct reading){.basis = PER_RUN}));
}

static bool has_unchecked_warm_up(const struct comparison *comparison, const struct diff_row *row,
                                  enum side side)
{
    for (size_t i = 0; i < comparison->sides[side].runs; i++)
        if (diff_row_run(row, side, i)->unchecked[row->basis] > 0)
            return true;
    return false;
}

/* A failure stands if both sides have such a first call, as leaving both out is fair. */
static bool depends_on_warm_up(const struct comparison *comparison, const struct diff_row *row,
                               bool fails)
{
    bool in_base = has_unchecked_warm_up(comparison, row, BASE);
    bool in_new = has_unchecked_warm_up(comparison, row, NEW);
    return (fails ? in_base && !in_new : in_new) &&
           fails != would_fail(comparison, row,
                               (struct reading){
                                   row->basis,
                                   row->is_at_one_length ? START_UP_SLOWEST : START_UP_NONE, true});
}

static enum verdict verdict_of(const struct diff_row *row)
{
    if (!row->run_counts[BASE] || !row->run_counts[NEW])
        return row->run_counts[NEW] ? VERDICT_ADDED : VERDICT_REMOVED;
    if (isnan(row->value[BASE]) || isnan(row->value[NEW]))
        return VERDICT_UNMEASURED;
    if (isnan(row->change.low))
        return VERDICT_UNTESTED;
    if (!change_is_real(&row->change, row->level))
        return VERDICT_NOISE;
    return row->change.low > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
}

static void withhold_verdict(struct diff_row *row, enum verdict verdict, const char *why)
{
    row->verdict = verdict;
    row->unjudged = why;
    row->outcome = OUTCOME_UNJUDGED;
    row->change.low = row->change.high = NAN;
}

static enum outcome outcome_short_of_failing(const struct comparison *comparison,
                                             const struct diff_row *row)
{
    const struct change *change = &row->change;
    double threshold = comparison->options->threshold;
    if (!row->matters || !(change->estimate > threshold))
        return OUTCOME_PASSES;
    if (row->is_whole && change->low > 0)
        return OUTCOME_UNSETTLED;
    return (1 + change->estimate) * exp(-change->bias) - 1 > threshold ? OUTCOME_UNPROVEN
                                                                       : OUTCOME_PASSES;
}

void row_judge(const struct comparison *comparison, struct diff_row *row)
{
    struct finding finding = find_fair_change(comparison, row);
    const char *why = find_lack(comparison, row, BASE);
    why = why ? why : find_lack(comparison, row, NEW);
    memcpy(row->value, finding.value, sizeof row->value);
    row->change = finding.change;
    if (why) {
        withhold_verdict(row, VERDICT_UNMEASURED, why);
        row->change.estimate = NAN;
        bool is_judged_elsewhere = metric_is_of_shaders(&comparison->options->metric)
                                       ? why == counts_are_split && !row->is_whole
                                       : is_untimeable(row);
        row->outcome = is_judged_elsewhere ? OUTCOME_PASSES : OUTCOME_UNJUDGED;
        return;
    }

    double difference = (row->run_counts[NEW] ? row->value[NEW] : 0) -
                        (row->run_counts[BASE] ? row->value[BASE] : 0);
    row->share = row_share_of(comparison, row, difference);
    row->matters = is_past_min_change(comparison, row, row->basis, difference);
    row->verdict = verdict_of(row);
    bool fails = fails_on(comparison, row, row->basis, &finding);
    row->outcome = fails ? OUTCOME_FAILS : outcome_short_of_failing(comparison, row);
    if (row->verdict < VERDICT_UNMEASURED && depends_on_per(comparison, row, fails))
        withhold_verdict(row, VERDICT_UNTESTED, CALLS_DIFFER);
    else if (fails && differs_in_length(comparison, row) &&
             !would_fail(comparison, row, (struct reading){PER_FRAME, START_UP_ALL, false}))
        withhold_verdict(row, VERDICT_UNTESTED,
                         "the runs differ in length, and start-up could explain the change; run as "
                         "many frames on each side, or leave start-up out with skip_frames");
    else if (depends_on_warm_up(comparison, row, fails))
        withhold_verdict(row, VERDICT_UNTESTED,
                         "the trace is needed to tell whether a slow first call was warm-up");
    else if (row->verdict == VERDICT_UNTESTED && diff_is_of_count(comparison->options))
        withhold_verdict(row, VERDICT_UNTESTED, "the count varies, so each side needs two runs");
    else if (row->verdict == VERDICT_ADDED && row->is_whole)
        withhold_verdict(row, VERDICT_ADDED, "the base has none of this work");
}
