/* Changes in shaders that may explain a change in time: in what the compiler made of them, and in
 * what was counted inside them. */
#include "cli/model/compare/comparison.h"

#include "core/base/hash.h"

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

static struct shader_figures figures_of(const struct shader_row *row)
{
    struct shader_figures figures = {.occupancy_bp = row->occupancy_bp};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        figures.figures[figure] = shader_row_figure(row, figure);
    return figures;
}

static void note_base_shader(struct comparison *comparison, const char *key,
                             const struct shader_row *row)
{
    struct shader_figures figures = figures_of(row);
    size_t index =
        names_add_number(&comparison->figures_by_hash, hash_bytes(&figures, sizeof figures, 0),
                         comparison->base_figures.count);
    if (index == comparison->base_figures.count)
        MUST_PUSH(comparison->base_figures, figures);
    names_add(&comparison->figures_by_shader, key, index);
}

static void add_figure(struct comparison *comparison, const struct shader_row *row,
                       const char *name, double base, double new)
{
    if (base < new || base > new)
        comparison_add_detail(comparison, &comparison->shaders,
                              comparison_keep(comparison, shader_row_title(row)),
                              must_format("%s %s", row->stage, name), base, new);
}

static void compare_new_shader(struct comparison *comparison, const char *key,
                               const struct shader_row *row)
{
    size_t index = names_find(comparison->figures_by_shader, key);
    if (index == NOT_NAMED)
        return;
    const struct shader_figures *base = &comparison->base_figures.items[index];
    struct shader_figures new = figures_of(row);
    add_figure(comparison, row, "occupancy_pct", known_ratio(base->occupancy_bp, 100),
               known_ratio(new.occupancy_bp, 100));
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        add_figure(comparison, row, figure_name(figure), known_real(base->figures[figure]),
                   known_real(new.figures[figure]));
}

bool comparison_add_shaders(struct comparison *comparison, enum side side,
                            const struct capture *run)
{
    shader_rows rows;
    bool succeeded = shader_rows_from_capture(&rows, run);
    for (size_t i = 0; succeeded && i < rows.count; i++) {
        char *key = shader_key(comparison, run, &rows.items[i]);
        if (key)
            (side == BASE ? note_base_shader : compare_new_shader)(comparison, key, &rows.items[i]);
        free(key);
    }
    shader_rows_free(&rows);
    return succeeded;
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
            comparison_add_detail(
                comparison, &comparison->shaders,
                comparison_keep(comparison, pipeline_title(pipelines[NEW]->pipeline)),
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
void comparison_add_shader_counts(struct comparison *comparison,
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
