/* Takes one value for each figure of each timer from a run. */
#include "cli/model/compare/comparison.h"

#include "cli/support/memory.h"

static void add_known(struct sample *sample, double value)
{
    if (!isnan(value))
        sample_add(sample, value);
}

static struct diff_row *find_row(struct comparison *comparison, const char *key,
                                 const struct timer *timer)
{
    size_t index = names_add(&comparison->by_path, key, comparison->rows.count);
    if (index == comparison->rows.count)
        MUST_PUSH(comparison->rows, (struct diff_row){.path = must_strdup(timer->path),
                                                      .name = must_strdup(timer->name),
                                                      .kind = must_strdup(timer->kind),
                                                      .doubt = {1, 1}});
    return &comparison->rows.items[index];
}

/* Both bases are kept, since a timer may recur in one run and be one-off in another. */
static struct view_row on_basis(const struct view_row *row, enum basis basis)
{
    struct view_row as_basis = *row;
    as_basis.per_frame = basis == PER_FRAME;
    if (as_basis.per_frame && !row->per_frame)
        as_basis.cost_ns = row->timer.gpu.per_frame_ns;
    else if (!as_basis.per_frame && row->per_frame)
        as_basis.cost_ns =
            known_quotient(known_less(row->timer.gpu.total_ns, row->warm_up_ns), row->timer.count);
    return as_basis;
}

static uint64_t total_of(const struct diff_options *options, const struct timer *timer)
{
    return compared_timing(options, timer)->total_ns;
}

/* A capture has no median of a frame's CPU time, so there a usual frame is one of usual calls. */
static double usual_frame_ns(const struct diff_options *options, const struct timer *timer,
                             const struct scope *scope)
{
    return options->cost == COST_CPU
               ? known_real(timer->cpu.p50_ns) *
                     known_ratio(timer->cpu.count, scope_counted_frames_of(scope, timer))
               : known_real(timer->gpu_frame_p50_ns) *
                     known_ratio(timer->frames, scope_frames_of(scope, timer));
}

static double mean_of(const struct diff_options *options, const struct view_row *row)
{
    return known_real(options->cost == COST_CPU ? metric_value(&options->metric, row)
                                                : row->cost_ns);
}

static void add_measures(struct measures *measures, const struct diff_options *options,
                         const struct view_row *row, const struct scope *scope)
{
    const struct timer *timer = &row->timer;
    measures->runs++;
    for (enum basis basis = PER_FRAME; basis < BASIS_COUNT; basis++) {
        struct view_row as_basis = on_basis(row, basis);
        add_known(&measures->cost_ns[basis], known_real(metric_value(&options->metric, &as_basis)));
        add_known(&measures->mean_ns[basis], mean_of(options, &as_basis));
    }
    add_known(&measures->min_call_ns, known_real(compared_timing(options, timer)->min_ns));
    add_known(&measures->max_call_ns, known_real(compared_timing(options, timer)->max_ns));
    add_known(&measures->frames, known_real(timer->frames));
    add_known(&measures->usual_frame_ns, usual_frame_ns(options, timer, scope));
    add_known(&measures->total_ns, known_real(total_of(options, timer)));
    add_known(&measures->calls, known_real(timer->count));
    add_known(&measures->calls_per_frame,
              known_ratio(timer->count, scope_counted_frames_of(scope, timer)));
}

static void add_counters(struct diff_row *row, enum side side, const struct timer *timer)
{
    counter_list counters = timer_counters(timer);
    for (size_t i = 0; i < counters.count; i++) {
        const struct counter *counter = &counters.items[i];
        size_t at = 0;
        while (at < row->counters.count && strcmp(row->counters.items[at].name, counter->name) != 0)
            at++;
        if (at == row->counters.count)
            MUST_PUSH(row->counters,
                      (struct counter_samples){must_strdup(counter->name),
                                               .includes_children = counter->includes_children});
        if (counter->calls > 0)
            sample_add(&row->counters.items[at].sides[side], counter_mean(counter));
    }
    ARRAY_FREE(counters);
}

static void add_timer(struct comparison *comparison, enum side side, const struct view *view,
                      const struct view_row *from, const struct edits *edits)
{
    struct diff_row *row = find_row(comparison, from->timer.path, &from->timer);
    if (!row->title)
        row->title = view_row_title(view, from, CAPTURE_MAX_DEPTH);
    row->recurs |= from->per_frame;
    row->notes |= from->timer.notes;
    add_measures(&row->sides[side], comparison->options, from, &view->scope);
    add_counters(row, side, &from->timer);

    const struct pipeline *old = edits_old_self(edits, from->pipeline);
    if (old && !row->old_name && timer_is(&from->timer, TIMER_PIPELINE))
        row->old_name = must_strdup(old->name);
    if (from->pipeline)
        names_add(&comparison->pipelines, from->pipeline->hash, 0);
    if (from->timer.parent != NO_PARENT) {
        size_t parent =
            names_find(comparison->by_path, view->all->items[from->timer.parent].timer.path);
        if (parent != NOT_NAMED)
            comparison->rows.items[parent].has_children = true;
    }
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
        in_total[i] = !is_inside && could_match && view_filter_accepts(options, timer->name);
        is_counted[i] = is_inside || in_total[i];
    }
    free(is_counted);
    return in_total;
}

/* Work that is new, or has moved to another queue, may show nowhere else. With no frames, its cost
 * comes from the mix. */
static void add_total(struct comparison *comparison, enum side side, const struct view *view,
                      const bool *in_total)
{
    const struct diff_options *options = comparison->options;
    uint64_t frame_ns = BLANK, total_ns = BLANK, calls = BLANK;
    double mean_ns = 0, usual_ns = 0;
    for (size_t i = 0; i < view->tree.count; i++) {
        const struct view_row *part = &view->tree.items[i];
        uint64_t ns = total_of(options, &part->timer);
        if (!in_total[i] || !known(ns))
            continue;
        total_ns = known_sum(total_ns, ns);
        calls = known_sum(calls, part->timer.count);
        if (!part->per_frame)
            continue;
        frame_ns = known_sum(frame_ns, metric_value(&options->metric, part));
        mean_ns += mean_of(options, part);
        uint64_t frames = scope_frames_of(&view->scope, &part->timer);
        if (2 * or_zero(part->timer.frames) >= frames) /* in the median frame */
            usual_ns += usual_frame_ns(options, &part->timer, &view->scope);
    }
    if (!known(total_ns))
        return;

    char *name = options->view.filters.count > 0 ? "all matches" : "all queues";
    struct diff_row *row =
        find_row(comparison, TOTAL_KEY, &(struct timer){.path = "", .name = name, .kind = "total"});
    if (!row->title)
        row->title = must_format("(%s)", name);
    row->recurs |= known(frame_ns);
    row->sides[side].runs++;
    add_known(&row->sides[side].cost_ns[PER_FRAME], known_real(frame_ns));
    add_known(&row->sides[side].mean_ns[PER_FRAME], mean_ns);
    add_known(&row->sides[side].usual_frame_ns, usual_ns);
    add_known(&row->sides[side].total_ns, known_real(total_ns));
    add_known(&row->sides[side].calls, known_real(calls));
}

static void add_summary(struct side_summary *summary, const struct view *view)
{
    if (summary->runs++ == 0) {
        summary->program = must_strdup(capture_text(view->capture, FACT_PROGRAM));
        summary->device = must_strdup(capture_text(view->capture, FACT_DEVICE));
    }
    sample_add(&summary->frames, (double)view->scope.frame_count);
    add_known(&summary->submits, known_real(view->scope.submit_count));
    add_known(&summary->frame_p50_ns, known_real(view->scope.frame_p50_ns));
    add_known(&summary->gpu_total_ns, known_real(view->total_ns));
    add_known(&summary->gpu_frame_ns, known_real(view->frame_ns));
}

void comparison_add_run(struct comparison *comparison, enum side side, const struct view *view,
                        const struct edits *edits)
{
    const struct view_options *options = &comparison->options->view;
    add_summary(&comparison->sides[side], view);
    bool *in_total = find_parts_of_total(options, &view->tree);
    add_total(comparison, side, view, in_total);
    comparison_add_mix(comparison, side, view, in_total);
    free(in_total);

    /* Unlike a report, this leaves out the parents of what a filter matches: they hold
     * other work. */
    bool *is_wanted = must_calloc(view->all->count, sizeof *is_wanted);
    for (size_t i = 0; i < view->all->count; i++) {
        const struct view_row *row = &view->all->items[i];
        const struct timer *timer = &row->timer;
        is_wanted[i] = (timer->parent != NO_PARENT && is_wanted[timer->parent]) ||
                       view_filter_accepts(options, timer->name);
        bool ran = row->members > 0 && (timer->count > 0 || or_zero(timer->gpu.total_ns) > 0);
        if (is_wanted[i] && ran && range_holds(options->depth, timer->depth))
            add_timer(comparison, side, view, row, edits);
    }
    free(is_wanted);
}
