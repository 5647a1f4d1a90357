/* Changes that may explain a change in time: in counts, and in what the compiler made. */
#include "cli/model/compare/comparison.h"

#include "cli/model/capture/shader_rows.h"
#include "cli/support/memory.h"

/* A count moves a little with the length of a run, through what is done only at its start. */
#define MIN_COUNT_CHANGE 0.01
#define SAME_LENGTH_MARGIN 0.05

static void add_detail(detail_changes *details, const char *title, char *what, double base,
                       double new)
{
    MUST_PUSH(*details, (struct detail_change){must_strdup(title), what, {base, new}});
}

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
        add_detail(&comparison->counts, title, must_format("%s per %s", name, unit), base->mean,
                   new->mean);
}

static struct sample calls_of(const struct comparison *comparison, const struct diff_row *row,
                              enum side side)
{
    struct sample calls = {0};
    for (size_t i = 0; row->run_counts[side] > 0 && i < comparison->sides[side].runs; i++)
        sample_add(&calls,
                   row->runs[side][i].calls /
                       (row->basis == PER_FRAME ? comparison->sides[side].facts[i].frames : 1));
    return calls;
}

static void add_row_counts(struct comparison *comparison, const struct diff_row *row,
                           double length_ratio)
{
    struct sample base = calls_of(comparison, row, BASE), new = calls_of(comparison, row, NEW);
    if (row->basis == PER_FRAME ||
        !(fabs(new.mean / base.mean / length_ratio - 1) < SAME_LENGTH_MARGIN))
        add_count(comparison, row->title, "calls", row->basis == PER_FRAME ? "frame" : "run", &base,
                  &new);

    for (size_t i = 0; i < row->counters.count; i++) {
        const struct counter_samples *counter = &row->counters.items[i];
        /* A parent's work is its children's, so it would only say the same again. */
        if ((!row->has_children || !counter->includes_children) &&
            strcmp(counter->name, comparison->options->metric.name) != 0)
            add_count(comparison, row->title, counter->name, "call", &counter->sides[BASE],
                      &counter->sides[NEW]);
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
    for (size_t i = 0; i < comparison->rows.count; i++)
        if (!diff_row_is_total(&comparison->rows.items[i]) &&
            comparison->rows.items[i].verdict != VERDICT_UNMEASURED)
            add_row_counts(comparison, &comparison->rows.items[i], length_ratio);
}

/* The same for one shader on both sides, or NULL if it is not to be compared. The caller
 * frees it. */
static char *shader_key(const struct comparison *comparison, const struct capture *run,
                        const struct shader_row *row)
{
    const struct pipeline *pipeline = capture_pipeline(run, row->pipeline_id);
    if (!pipeline || (run->timers.count > 0 && !known(row->count)))
        return NULL;
    if (!names_have(comparison->pipelines, pipeline->hash) &&
        !view_filter_accepts(&comparison->options->view, pipeline->name) &&
        !view_filter_accepts(&comparison->options->view, pipeline_title(pipeline)))
        return NULL;
    return must_format("%s\n%s\n%s", pipeline->hash, row->stage, row->executable);
}

static void add_figure(struct comparison *comparison, const struct shader_row *row,
                       const char *name, double base, double new)
{
    if (base < new || base > new)
        add_detail(&comparison->shaders, shader_row_title(row),
                   must_format("%s %s", row->stage, name), base, new);
}

static void add_shader(struct comparison *comparison, const struct shader_row *base,
                       const struct shader_row *new)
{
    add_figure(comparison, new, "occupancy_pct", known_ratio(base->occupancy_bp, 100),
               known_ratio(new->occupancy_bp, 100));
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        add_figure(comparison, new, figure_name(figure),
                   known_real(shader_row_figure(base, figure)),
                   known_real(shader_row_figure(new, figure)));
}

/* The mean of one call, since the runs may differ in length. */
static void add_shader_counts(struct comparison *comparison,
                              const struct counted_pipeline *const pipelines[SIDE_COUNT])
{
    for (size_t i = 0; i < SHADER_FIGURE_COUNT; i++) {
        double means[SIDE_COUNT];
        for (enum side side = BASE; side < SIDE_COUNT; side++)
            means[side] = known_ratio(count_totals_figure(&pipelines[side]->totals, i),
                                      pipelines[side]->counted_calls);
        if (fabs(means[NEW] - means[BASE]) > MIN_COUNT_CHANGE * means[BASE])
            add_detail(&comparison->shaders, pipeline_title(pipelines[NEW]->pipeline),
                       must_format("%s per call", shader_figure_name(i)), means[BASE], means[NEW]);
    }
}

static char *pipeline_key(const struct pipeline *pipeline)
{
    return must_format("%s\n%s", pipeline->hash, pipeline->name);
}

static void match_shader_counts(struct comparison *comparison,
                                const struct shader_counts counts[SIDE_COUNT])
{
    struct names *in_base = NULL;
    for (size_t i = 0; i < counts[BASE].pipelines.count; i++) {
        char *key = pipeline_key(counts[BASE].pipelines.items[i].pipeline);
        names_add(&in_base, key, i);
        free(key);
    }
    for (size_t i = 0; i < counts[NEW].pipelines.count; i++) {
        const struct counted_pipeline *new = &counts[NEW].pipelines.items[i];
        char *key = pipeline_key(new->pipeline);
        size_t old = names_find(in_base, key);
        if (old != NOT_NAMED && names_have(comparison->pipelines, new->pipeline->hash))
            add_shader_counts(comparison, (const struct counted_pipeline *[]){
                                              &counts[BASE].pipelines.items[old], new});
        free(key);
    }
    names_free(&in_base);
}

/* These only explain a change in time, so a fault in them is printed and stops nothing. */
static void explain_by_shader_counts(struct comparison *comparison,
                                     const struct capture *const runs[SIDE_COUNT])
{
    const struct view_options *view = &comparison->options->view;
    if (diff_is_of_count(comparison->options) || view_options_have_range(view) ||
        !runs[BASE]->counted || !runs[NEW]->counted)
        return;
    struct shader_counts counts[SIDE_COUNT] = {{0}};
    bool are_whole = true;
    for (enum side side = BASE; are_whole && side < SIDE_COUNT; side++)
        are_whole = shader_counts_load(&counts[side], runs[side], COUNTS_TOTALS) &&
                    !counts[side].why_not_whole;
    if (are_whole)
        match_shader_counts(comparison, counts);
    shader_counts_free(&counts[BASE]);
    shader_counts_free(&counts[NEW]);
}

bool comparison_add_shaders(struct comparison *comparison,
                            const struct capture *const runs[SIDE_COUNT])
{
    explain_by_shader_counts(comparison, runs);
    shader_rows base = {0}, new = {0};
    bool succeeded =
        shader_rows_from_capture(&base, runs[BASE]) && shader_rows_from_capture(&new, runs[NEW]);
    struct names *in_base = NULL;
    for (size_t i = 0; succeeded && i < base.count; i++) {
        char *key = shader_key(comparison, runs[BASE], &base.items[i]);
        if (key)
            names_add(&in_base, key, i);
        free(key);
    }
    for (size_t i = 0; succeeded && i < new.count; i++) {
        char *key = shader_key(comparison, runs[NEW], &new.items[i]);
        size_t old = key ? names_find(in_base, key) : NOT_NAMED;
        if (old < base.count)
            add_shader(comparison, &base.items[old], &new.items[i]);
        free(key);
    }
    names_free(&in_base);
    shader_rows_free(&base);
    shader_rows_free(&new);
    return succeeded;
}
