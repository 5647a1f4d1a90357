/* Changes that may explain a change in time: in calls, and in what a call counted. */
#include "cli/model/compare/comparison.h"

#include "cli/support/memory.h"

#define SAME_LENGTH_MARGIN 0.05

/* One counter of the row in hand. */
struct counter_samples {
    bool includes_children;
    struct sample sides[SIDE_COUNT];
};

/* Whether every run of one side has more than every run of the other. */
static bool count_changed(const struct sample *base, const struct sample *new)
{
    return base->count > 0 && new->count > 0 && (base->max < new->min || new->max < base->min) &&
           fabs(new->mean - base->mean) >= MIN_COUNT_CHANGE * base->mean;
}

static void add_count(struct comparison *comparison, const char *title, const char *name,
                      const char *unit, const struct sample *base, const struct sample *new)
{
    if (count_changed(base, new))
        comparison_add_detail(comparison, &comparison->counts, title,
                              must_format("%s per %s", name, unit), base->mean, new->mean);
}

static struct sample calls_of(const struct comparison *comparison, const struct diff_row *row,
                              enum side side)
{
    struct sample calls = {0};
    for (size_t i = 0; row->run_counts[side] > 0 && i < comparison->sides[side].runs; i++)
        sample_add(
            &calls,
            diff_row_run(row, side, i)->calls /
                (row->basis == PER_FRAME ? comparison->sides[side].facts[i].timers_frames : 1));
    return calls;
}

static void add_row_calls(struct comparison *comparison, const struct diff_row *row,
                          double length_ratio)
{
    struct sample base = calls_of(comparison, row, BASE), new = calls_of(comparison, row, NEW);
    if (row->basis == PER_FRAME ||
        !(fabs(new.mean / base.mean / length_ratio - 1) < SAME_LENGTH_MARGIN))
        add_count(comparison, row->title, "calls", row->basis == PER_FRAME ? "frame" : "run", &base,
                  &new);
}

/* `samples` has one for each of the comparison's counters, and is all zeros before and after. */
static void add_row_counters(struct comparison *comparison, const struct diff_row *row,
                             struct counter_samples *samples)
{
    for (size_t i = 0; i < row->counters.count; i++) {
        const struct counter_mean *mean = &row->counters.items[i];
        struct counter_samples *counter = &samples[mean->counter];
        counter->includes_children |= mean->includes_children;
        sample_add(&counter->sides[mean->side], mean->value);
    }
    for (size_t i = 0; i < row->counters.count; i++) {
        struct counter_samples *counter = &samples[row->counters.items[i].counter];
        const char *name = comparison->counter_names.items[row->counters.items[i].counter];
        /* A parent's work is its children's, so it would only say the same again. */
        if ((!row->has_children || !counter->includes_children) &&
            strcmp(name, comparison->options->metric.name) != 0)
            add_count(comparison, row->title, name, "call", &counter->sides[BASE],
                      &counter->sides[NEW]);
        *counter = (struct counter_samples){0};
    }
}

void comparison_add_counts(struct comparison *comparison)
{
    /* With no frames, a longer run has more of every call. That is said once. */
    const struct sample *base = &comparison->sides[BASE].submits,
                        *new = &comparison->sides[NEW].submits;
    double length_ratio = NAN;
    if (!comparison_has_frames(comparison) && count_changed(base, new)) {
        add_count(comparison, "(all queues)", "submits", "run", base, new);
        length_ratio = new->mean / base->mean;
    }
    struct counter_samples *samples = must_calloc(comparison->counter_names.count, sizeof *samples);
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct diff_row *row = &comparison->rows.items[i];
        if (diff_row_is_total(row) || row->verdict == VERDICT_UNMEASURED)
            continue;
        add_row_calls(comparison, row, length_ratio);
        add_row_counters(comparison, row, samples);
    }
    free(samples);
}
