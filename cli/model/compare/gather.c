/* Takes one value for each figure of each timer from a run. */
#include "cli/model/compare/comparison.h"

#include "cli/model/view/count_groups.h"

#include <stdlib.h>

/* One run, while it is being added. */
struct intake {
    struct comparison *comparison;
    const struct diff_options *options;
    enum side side;
    const struct view *view;
    bool is_later_part; /* of the run */
    bool has_statistics;
    /* Of a count, what one-off timers have under each row of the tree, and of those shown. */
    uint64_t *one_off_in_tree, *one_off_in_shown;
};

static struct diff_row *find_row(struct comparison *comparison, const char *key,
                                 const struct timer *timer)
{
    size_t index = names_add_borrowed(&comparison->by_path, comparison_keep(comparison, key),
                                      comparison->rows.count);
    if (index == comparison->rows.count)
        MUST_PUSH(comparison->rows, diff_row_new(comparison, timer));
    return &comparison->rows.items[index];
}

/* Work that a statistic does not apply to has none of it. */
static uint64_t count_of(const struct intake *intake, const struct view_row *row)
{
    const struct metric *metric = &intake->options->metric;
    uint64_t count = metric_value(metric, row);
    return metric->ingredient == FROM_STATISTICS && intake->has_statistics ? or_zero(count) : count;
}

/* Calls are a timer's own, and every other count takes in its children's. */
static void find_one_off_counts(struct intake *intake)
{
    const struct view *view = intake->view;
    const struct timer *timers = view->capture->timers.items;
    for (size_t i = 0; i < view->capture->timers.count; i++) {
        const struct view_row *row = view_tree_row(view, i);
        for (size_t j = 0; j < STATISTIC_COUNT; j++)
            intake->has_statistics |= known(timers[i].statistics[j]);
        if (intake->options->metric.ingredient == FROM_CALLS || row->per_frame ||
            row->timer.id != timers[i].id || timers[i].parent == NO_PARENT ||
            !view_tree_row(view, timers[i].parent)->per_frame)
            continue;
        uint64_t count = or_zero(metric_value(&intake->options->metric, row));
        for (size_t above = timers[i].parent; above != NO_PARENT; above = timers[above].parent) {
            intake->one_off_in_tree[view_tree_row(view, above) - view->tree.items] += count;
            if (view_shown_row(view, above))
                intake->one_off_in_shown[view_shown_row(view, above) - view->all->items] += count;
        }
    }
}

static void take_count(struct run_figures *figures, const struct intake *intake,
                       const struct view_row *row, uint64_t one_off)
{
    uint64_t count = count_of(intake, row);
    figures->value[PER_FRAME] =
        known_ratio(known_less(count, one_off), scope_frames_of(&intake->view->scope, &row->timer));
    figures->value[PER_CALL] = known_ratio(count, row->timer.count);
    figures->value[PER_RUN] = known_real(count);
    /* No count is kept by frame, so any of it may be start-up. */
    figures->start_up[START_UP_ALL] = (double)or_zero(known_less(count, one_off));
}

static void take_start_up(struct run_figures *figures, uint64_t frames, double usual_frame,
                          double slowest_excess)
{
    double all = fmax(0, (figures->value[PER_FRAME] - usual_frame) * (double)frames);
    figures->start_up[START_UP_ALL] = all;
    figures->start_up[START_UP_SLOWEST] = fmin(all, fmax(0, slowest_excess));
}

/* All bases are kept, since a timer may recur in one run and be one-off in another. */
static void take_time(struct run_figures *figures, const struct intake *intake,
                      const struct view_row *row)
{
    const struct timer *timer = &row->timer;
    const struct metric *metric = &intake->options->metric;
    uint64_t frames = scope_frames_of(&intake->view->scope, timer);
    uint64_t run_ns = known_less(timer->gpu.total_ns, row->warm_up_ns);
    struct view_row other = *row;
    other.per_frame = !row->per_frame;
    other.cost_ns = !known(row->cost_ns) ? BLANK
                    : other.per_frame    ? timer->gpu.per_frame_ns
                                         : known_quotient(run_ns, timer->count);
    figures->value[PER_FRAME] = known_real(metric_value(metric, row->per_frame ? row : &other));
    figures->value[PER_CALL] = known_real(metric_value(metric, row->per_frame ? &other : row));
    figures->value[PER_RUN] =
        known_real(diff_is_of_cpu(intake->options) ? timer->cpu.total_ns : run_ns);
    if (diff_is_of_cpu(intake->options)) {
        figures->total_ns = known_real(timer->cpu.total_ns);
        /* A capture has no median of a frame's CPU time, so this goes by calls. */
        take_start_up(figures, frames,
                      known_real(timer->cpu.p50_ns) * known_ratio(timer->cpu.count, frames),
                      known_real(timer->cpu.max_ns) - known_real(timer->cpu.p50_ns));
        return;
    }
    figures->warm_up = (double)row->warm_up_ns;
    figures->unchecked[PER_RUN] = (double)row->unchecked_warm_up_ns;
    if (diff_is_of_percentile(intake->options))
        return;
    figures->unchecked[PER_FRAME] = known_ratio(row->unchecked_warm_up_ns, frames);
    figures->unchecked[PER_CALL] = known_ratio(row->unchecked_warm_up_ns, timer->count);
    /* What runs in few frames has no usual frame, and may be all start-up. */
    double usual = timer->frames > frames / 2 ? known_real(timer->gpu_frame_p50_ns) : 0;
    take_start_up(figures, frames, usual, known_real(timer->gpu_frame_max_ns) - usual);
}

static struct run_figures figures_of(const struct intake *intake, const struct view_row *row,
                                     uint64_t one_off)
{
    struct run_figures figures = {.ran = true,
                                  .total_ns = known_real(row->timer.gpu.total_ns),
                                  .calls = known_real(row->timer.count)};
    if (diff_is_of_count(intake->options))
        take_count(&figures, intake, row, one_off);
    else
        take_time(&figures, intake, row);
    return figures;
}

static const char *lacks_of(const struct intake *intake, const struct view_row *row)
{
    const char *why = metric_lacks_in_row(&intake->options->metric, intake->view, row);
    if (!why && diff_is_of_count(intake->options) && !known(count_of(intake, row)))
        return "the run has no such count; see the settings statistics and detail";
    if (!why && diff_is_of_percentile(intake->options) && row->members > 1 &&
        intake->view->lacks_percentiles)
        return "timers that are gathered have no percentiles without a whole trace";
    return why;
}

static void add_known(double *sum, double value)
{
    *sum = isnan(*sum) ? value : isnan(value) ? *sum : *sum + value;
}

static void add_part(struct run_figures *sum, const struct run_figures *part, bool recurs)
{
    add_known(&sum->value[PER_RUN], part->value[PER_RUN]);
    add_known(&sum->total_ns, part->total_ns);
    sum->unchecked[PER_RUN] += part->unchecked[PER_RUN];
    sum->calls += part->calls;
    if (!recurs)
        return;
    add_known(&sum->value[PER_FRAME], part->value[PER_FRAME]);
    sum->warm_up += part->warm_up;
    sum->unchecked[PER_FRAME] += part->unchecked[PER_FRAME];
    for (size_t i = 0; i < START_UP_COUNT; i++)
        sum->start_up[i] += part->start_up[i];
}

/* A run that comes in parts has no frames, and each part has a share of its queues and its total.
 * Per call, only the total's shares add up, as that is one call of each timer. */
static void add_figures(const struct intake *intake, struct diff_row *row,
                        struct run_figures figures, const char *lacks)
{
    struct run_figures *run = diff_row_latest_run(intake->comparison, row, intake->side);
    if (run->ran && intake->is_later_part) {
        add_part(run, &figures, false);
        add_known(&run->value[PER_CALL], figures.value[PER_CALL]);
        run->value[PER_CALL] = diff_row_is_total(row) ? run->value[PER_CALL] : NAN;
    } else {
        *run = figures;
    }
    if (!row->lacks[intake->side])
        row->lacks[intake->side] = lacks;
}

static void add_counters(const struct intake *intake, struct diff_row *row,
                         const struct timer *timer)
{
    struct comparison *comparison = intake->comparison;
    counter_list counters = timer_counters(timer);
    for (size_t i = 0; i < counters.count; i++) {
        const struct counter *counter = &counters.items[i];
        size_t index = names_add(&comparison->counters_by_name, counter->name,
                                 comparison->counter_names.count);
        if (index == comparison->counter_names.count)
            MUST_PUSH(comparison->counter_names, comparison_keep(comparison, counter->name));
        MUST_PUSH(row->counters,
                  (struct counter_mean){counter->calls > 0 ? counter_mean(counter) : NAN,
                                        (uint32_t)index, intake->side, counter->includes_children});
    }
    ARRAY_FREE(counters);
}

static void add_timer(const struct intake *intake, const struct view_row *from,
                      const struct edits *edits)
{
    struct comparison *comparison = intake->comparison;
    struct diff_row *row = find_row(comparison, from->timer.path, &from->timer);
    if (!row->title) {
        char *title = view_row_title(intake->view, from, CAPTURE_MAX_DEPTH);
        row->title = diff_row_keep(comparison, row, title);
        free(title);
    }
    row->recurs |= from->per_frame;
    row->notes |= from->timer.notes;
    uint64_t one_off = intake->one_off_in_shown[from - intake->view->all->items];
    add_figures(intake, row, figures_of(intake, from, one_off), lacks_of(intake, from));
    add_counters(intake, row, &from->timer);

    const struct pipeline *old = edits_old_self(edits, from->pipeline);
    if (old && !row->old_name && timer_is(&from->timer, TIMER_PIPELINE))
        row->old_name = comparison_keep(comparison, old->name);
    /* Only a filter and shader counts go by these. */
    if (from->pipeline &&
        (intake->options->view.filters.count > 0 || !capture_is_imported(intake->view->capture)))
        names_add(&comparison->pipelines, from->pipeline->hash, 0);
}

/* For each row of the tree, whether the total sums it: the queues, or the outermost timers that a
 * filter matches. The caller frees it. */
static bool *find_parts_of_total(const struct view_options *options, const view_rows *tree)
{
    bool *in_total = must_calloc(tree->count, sizeof *in_total);
    bool *is_counted = must_calloc(tree->count, sizeof *is_counted);
    for (size_t i = 0; i < tree->count; i++) {
        const struct timer *timer = &tree->items[i].timer;
        bool is_inside = timer->parent != NO_PARENT && is_counted[timer->parent];
        bool could_match = options->by != BY_PIPELINE || options->filters.count == 0 ||
                           timer_is(timer, TIMER_PIPELINE);
        in_total[i] = !is_inside && could_match && view_filter_accepts_timer(options, timer);
        is_counted[i] = is_inside || in_total[i];
    }
    free(is_counted);
    return in_total;
}

/* Of the rows that `is_part` marks. Per call, it is one call of each childless timer under them.
 * `*lacks` gets the first thing that a part lacks. */
static struct run_figures sum_parts(const struct intake *intake, const bool *is_part,
                                    const char **lacks)
{
    const view_rows *tree = &intake->view->tree;
    struct run_figures sum = {true, {NAN, NAN, NAN}, .total_ns = NAN};
    bool *is_inside = must_calloc(tree->count, sizeof *is_inside);
    bool *has_children = must_calloc(tree->count, sizeof *has_children);
    for (size_t i = 0; i < tree->count; i++) {
        size_t parent = tree->items[i].timer.parent;
        is_inside[i] = is_part[i] || (parent != NO_PARENT && is_inside[parent]);
        if (parent != NO_PARENT && known(tree->items[i].timer.gpu.total_ns))
            has_children[parent] = true;
    }
    for (size_t i = 0; i < tree->count; i++) {
        const struct view_row *row = &tree->items[i];
        if (!is_inside[i] || (has_children[i] && !is_part[i]) || row->members == 0)
            continue;
        struct run_figures figures = figures_of(intake, row, intake->one_off_in_tree[i]);
        if (!has_children[i])
            add_known(&sum.value[PER_CALL], figures.value[PER_CALL]);
        if (is_part[i])
            add_part(&sum, &figures, row->per_frame);
        /* A queue that can never be timed is no loss to the sum of the others. */
        bool is_untimeable = row->timer.parent == NO_PARENT && !known(row->timer.gpu.total_ns) &&
                             notes_are_by_design(row->timer.notes);
        if (!*lacks && !is_untimeable && (is_part[i] || intake->options->per == PER_CALL))
            *lacks = lacks_of(intake, row);
    }
    free(is_inside);
    free(has_children);
    return sum;
}

/* What the total is made from. */
struct total {
    struct run_figures figures;
    double one_off; /* the part of the whole run's figure that is in no frame's, or NaN */
    const char *lacks;
};

static double sum_one_off(const struct intake *intake, const bool *in_total)
{
    const view_rows *tree = &intake->view->tree;
    double sum = NAN;
    bool *is_recurring_part = must_calloc(tree->count, sizeof *is_recurring_part);
    for (size_t i = 0; i < tree->count; i++) {
        const struct view_row *row = &tree->items[i];
        bool is_inside =
            in_total[i] || (row->timer.parent != NO_PARENT && is_recurring_part[row->timer.parent]);
        is_recurring_part[i] = is_inside && row->per_frame;
        if (is_inside && !row->per_frame)
            add_known(&sum, figures_of(intake, row, 0).value[PER_RUN]);
    }
    free(is_recurring_part);
    return sum;
}

static struct total total_of_timers(const struct intake *intake, const bool *in_total)
{
    struct total total = {.one_off = sum_one_off(intake, in_total)};
    total.figures = sum_parts(intake, in_total, &total.lacks);
    return total;
}

/* Sets `is_inside` for the groups of shaders that lie wholly in what the options choose. */
static struct total total_of_shaders(const struct intake *intake,
                                     const struct view_options *options, bool *is_inside)
{
    const struct view *view = intake->view;
    const struct capture *capture = view->capture;
    bool *in_total = find_parts_of_total(options, &view->tree);
    bool *timers = must_calloc(capture->timers.count, sizeof *timers);
    bool *pipelines = must_calloc(capture->pipelines.count, sizeof *pipelines);
    for (size_t i = 0; i < capture->timers.count; i++)
        timers[i] = in_total[view_tree_row(view, i) - view->tree.items];
    for (size_t i = 0; i < capture->pipelines.count; i++)
        pipelines[i] = view_filter_accepts(options, capture->pipelines.items[i].name) ||
                       view_filter_accepts(options, pipeline_title(&capture->pipelines.items[i]));
    struct view_row all = {0};
    count_groups_sum(view, (struct count_choice){timers, pipelines}, &all, is_inside);
    free(pipelines);
    free(timers);
    free(in_total);

    struct total total = {{true, {NAN, NAN, NAN}, .total_ns = NAN}, NAN, lacks_of(intake, &all)};
    for (size_t i = 0; !total.lacks && i < view->groups->list.count; i++) {
        const struct view_row *row = &view->groups->list.items[i].row;
        if (!is_inside[i])
            continue;
        struct run_figures figures = figures_of(intake, row, 0);
        add_part(&total.figures, &figures, row->per_frame);
        add_known(&total.figures.value[PER_CALL], figures.value[PER_CALL]);
        if (!row->per_frame)
            add_known(&total.one_off, figures.value[PER_RUN]);
    }
    return total;
}

/* One-off work is in no cost per frame, so one that is added would fail nowhere. This row has it,
 * beside as many frames as the base's first run had. */
static void add_run_total(const struct intake *intake, const struct total *total)
{
    struct run_figures sum = {
        true, {NAN, NAN, NAN}, .total_ns = total->figures.total_ns, .calls = total->figures.calls};
    sum.value[PER_RUN] =
        total->figures.value[PER_FRAME] * intake->comparison->sides[BASE].facts[0].frames;
    add_known(&sum.value[PER_RUN], total->one_off);
    struct diff_row *row =
        find_row(intake->comparison, RUN_TOTAL_KEY,
                 &(struct timer){.path = "", .name = "with one-off work", .kind = "total"});
    row->title = "(all, with one-off work)";
    row->is_run_total = true;
    add_figures(intake, row, sum, total->lacks);
}

/* Work that is new, or has moved to another queue, may show nowhere else. */
static void add_total(const struct intake *intake, const struct total *total,
                      const struct total *unfiltered)
{
    bool has_filter = intake->options->view.filters.count > 0;
    const struct side_summary *summary = &intake->comparison->sides[intake->side];
    struct run_facts *facts = &summary->facts[summary->runs - 1];
    for (enum basis basis = 0; basis < BASIS_COUNT; basis++)
        add_known(&facts->total[basis], unfiltered->figures.value[basis]);

    const char *lacks = total->lacks;
    struct run_figures sum = total->figures;
    if (isnan(sum.value[PER_RUN]) && !lacks)
        return;
    char *name = has_filter ? "all matches" : "all queues";
    struct diff_row *row = find_row(intake->comparison, TOTAL_KEY,
                                    &(struct timer){.path = "", .name = name, .kind = "total"});
    row->title = has_filter ? "(all matches)" : "(all queues)";
    row->recurs |= !isnan(sum.value[PER_FRAME]) || (lacks && facts->frames > 0);
    row->is_whole = true;
    add_figures(intake, row, sum, lacks);
    if (facts->frames > 0)
        add_run_total(intake, total);
}

static void add_total_of_timers(const struct intake *intake, const bool *in_total)
{
    bool *is_queue = find_parts_of_total(&(struct view_options){0}, &intake->view->tree);
    struct total unfiltered = total_of_timers(intake, is_queue);
    struct total total = total_of_timers(intake, in_total);
    add_total(intake, &total, &unfiltered);
    free(is_queue);
}

static void add_group(const struct intake *intake, const struct count_group *group,
                      const struct edits *edits)
{
    const struct view_row *from = &group->row;
    struct diff_row *row = find_row(intake->comparison, from->timer.path, &from->timer);
    if (!row->title)
        row->title = comparison_keep(intake->comparison, from->timer.title);
    row->recurs |= from->per_frame;
    row->stands_alone |= !group->has_own_row;
    add_figures(intake, row, figures_of(intake, from, 0), lacks_of(intake, from));
    const struct pipeline *old = edits_old_self(edits, from->pipeline);
    if (old && !row->old_name)
        row->old_name = comparison_keep(intake->comparison, old->name);
}

/* Timers' rows may not add up to these, as a shader can run under several, or under none. */
static void add_groups_and_their_total(const struct intake *intake, const struct edits *edits)
{
    const struct count_groups *groups = intake->view->groups;
    bool *is_inside = must_calloc(groups->list.count, sizeof *is_inside);
    struct total unfiltered = total_of_shaders(intake, &(struct view_options){0}, is_inside);
    struct total total = total_of_shaders(intake, &intake->options->view, is_inside);
    add_total(intake, &total, &unfiltered);
    for (size_t i = 0; i < groups->list.count; i++)
        if (is_inside[i] && range_holds(intake->options->view.depth, 1))
            add_group(intake, &groups->list.items[i], edits);
    free(is_inside);
}

void comparison_add_timers(struct comparison *comparison, enum side side, const struct view *view,
                           const struct edits *edits)
{
    const struct view_options *options = &comparison->options->view;
    struct side_summary *summary = &comparison->sides[side];
    struct intake intake = {comparison,
                            comparison->options,
                            side,
                            view,
                            .is_later_part = summary->facts[summary->runs - 1].parts++ > 0,
                            .one_off_in_tree = must_calloc(view->tree.count, sizeof(uint64_t)),
                            .one_off_in_shown = must_calloc(view->all->count, sizeof(uint64_t))};
    if (diff_is_of_count(comparison->options))
        find_one_off_counts(&intake);
    bool *in_total = find_parts_of_total(options, &view->tree);
    if (view->groups)
        add_groups_and_their_total(&intake, edits);
    else
        add_total_of_timers(&intake, in_total);

    /* Unlike a report, this leaves out the parents of what a filter matches: they hold
     * other work. */
    bool *is_wanted = must_calloc(view->all->count, sizeof *is_wanted);
    for (size_t i = 0; i < view->all->count; i++) {
        const struct view_row *row = &view->all->items[i];
        const struct timer *timer = &row->timer;
        is_wanted[i] = (timer->parent != NO_PARENT && is_wanted[timer->parent]) ||
                       view_filter_accepts_timer(options, timer);
        bool ran = row->members > 0 && (timer->count > 0 || or_zero(timer->gpu.total_ns) > 0);
        if (is_wanted[i] && ran && range_holds(options->depth, timer->depth))
            add_timer(&intake, row, edits);
    }
    comparison_add_tree(comparison, side, view, in_total);
    free(is_wanted);
    free(in_total);
    free(intake.one_off_in_tree);
    free(intake.one_off_in_shown);
}
