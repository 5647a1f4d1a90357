/* Judges budgets on one run. A rule holds only on whole data. On part of the data it is broken only
 * if nothing that is missing could mend it, and otherwise it is not judged. */
#include "cli/model/capture/withheld_times.h"
#include "cli/model/report/budget.h"
#include "cli/model/view/count_groups.h"
#include "cli/model/view/marks.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#include <stdlib.h>
#include <string.h>

/* What one run shows of one rule. */
struct ruling {
    enum budget_state state;
    uint64_t value;
    char *finding;
};

static bool is_within(const struct budget *budget, uint64_t value)
{
    return value == budget->limit  ? budget->allows_equal
           : value < budget->limit ? budget->allows_less
                                   : budget->allows_more;
}

static struct ruling unjudged(char *finding)
{
    return (struct ruling){BUDGET_UNJUDGED, BLANK, finding};
}

static struct ruling rule_on_absent(const struct budget *budget, const struct view *view)
{
    const char *why = lacks_of_absent(view, false);
    why = why ? why : lacks_of_sums(view);
    why = why || !view->groups ? why : view->groups->why_none;
    if (why)
        return unjudged(must_format("no timer has that name, but %s", why));
    struct spelling spelling = {.typed = budget->name};
    for (size_t i = 0; i < view->tree.count; i++)
        if (view->tree.items[i].members > 0)
            spelling_offer(&spelling, timer_title(&view->tree.items[i].timer));
    if (view->scope.frame_count > 0)
        spelling_offer(&spelling, FRAME_TIME);
    char *finding = must_format("no timer has that name%s",
                                scope_is_range(&view->scope) ? " in this range" : "");
    if (spelling.nearest && spelling_is_close(&spelling))
        must_append(&finding, "; ", "did you mean '%s'?", spelling.nearest);
    else if (view->scope.frame_count > 0 && spelling_equal(budget->name, "frame"))
        must_append(&finding, "; ", "frames as a whole are '" FRAME_TIME "'");
    return (struct ruling){BUDGET_BROKEN, BLANK, finding};
}

static char *describe_blank(const struct budget *budget, const struct view_row *row)
{
    char *notes = notes_text(row->timer.notes);
    char *finding = must_format("%s is unknown", budget->metric.name);
    if (*notes)
        must_append(&finding, " ", "(%s)", notes);
    else if (row->members > 1)
        must_append(&finding, " ",
                    "for %zu timers together without a whole trace; a path picks one",
                    row->members);
    free(notes);
    return finding;
}

static char *describe_value(const struct budget *budget, const struct view_row *row, uint64_t value,
                            const char *verb)
{
    const struct metric *metric = &budget->metric;
    struct shown shown = metric->is_duration ? show_duration(value) : show_count(value);
    char *finding = must_format("%s %s %s", metric->name, verb, shown.text);
    if (metric->is_duration && value != budget->limit &&
        strcmp(shown.text, show_duration(budget->limit).text) == 0)
        must_append(&finding, " ", "(%s ns)", show_count(value).text);
    if (known(row->timer.id) && metric->is_per_frame_or_call &&
        (row->per_frame || strcmp(metric->name, "self") != 0))
        must_append(&finding, " ", row->per_frame ? "per frame" : "per call");
    if (row->members > 1)
        must_append(&finding, ", ", "for %zu timers together", row->members);
    return finding;
}

/* Missing work can only add to a sum or to a maximum, so one that is too large already stays so. */
static struct ruling rule_on_part(const struct budget *budget, const struct view_row *row,
                                  const char *why)
{
    uint64_t value = metric_least(&budget->metric, row);
    bool is_broken = known(value) && budget->metric.only_grows && budget->allows_less &&
                     !is_within(budget, value);
    char *finding = is_broken ? describe_value(budget, row, value, "is at least")
                              : must_format("%s is unknown", budget->metric.name);
    must_append(&finding, ", as ", "%s", why);
    if (or_zero(row->timer.count) > row->timer.gpu.count && !metric_is_of_shaders(&budget->metric))
        must_append(&finding, "; ", "only %s of %s calls were timed",
                    show_count(row->timer.gpu.count).text, show_count(row->timer.count).text);
    return is_broken ? (struct ruling){BUDGET_BROKEN, value, finding} : unjudged(finding);
}

static struct ruling rule_on(const struct budget *budget, const struct view_row *row,
                             const char *why)
{
    uint64_t value = metric_value(&budget->metric, row);
    if (why)
        return rule_on_part(budget, row, why);
    if (!known(value))
        return unjudged(describe_blank(budget, row));
    return (struct ruling){is_within(budget, value) ? BUDGET_HOLDS : BUDGET_BROKEN, value,
                           describe_value(budget, row, value, "is")};
}

/* Two things about a whole summary only the trace can settle. Each matters only if it would turn
 * the verdict. */
static const char *find_doubt(const struct budget *budget, const struct view *view,
                              const struct view_row *row)
{
    const struct metric *metric = &budget->metric;
    uint64_t value = metric_value(metric, row);
    if (!known(value) || !metric->is_per_frame_or_call)
        return NULL;
    if (row->may_be_one_off)
        return "the trace is needed to tell whether these timers recur";
    bool leaves_out_warm_up = metric->frame_offset == offsetof(struct view_row, cost_ns) ||
                              (metric->ingredient == FROM_SELF_TIME && row->per_frame);
    uint64_t with_warm_up = value + row_unchecked_warm_up_ns(view, row);
    return leaves_out_warm_up && is_within(budget, value) != is_within(budget, with_warm_up)
               ? "the trace is needed to tell whether its slow first call was warm-up"
               : NULL;
}

static struct ruling rule_on_timer(const struct budget *budget, const struct view *view,
                                   const struct view_search *search)
{
    const struct view_row *row = &search->row;
    if (search->has_failed)
        return unjudged(must_strdup("the trace could not be read"));
    if (row->members == 0)
        return rule_on_absent(budget, view);
    const char *why = metric_lacks(&budget->metric, view, row);
    return rule_on(budget, row, why ? why : find_doubt(budget, view, row));
}

static struct ruling rule_on_frames(const struct budget *budget, const struct capture *capture,
                                    const struct view_options *options)
{
    struct scope scope;
    if (or_zero(capture_number(capture, FACT_FRAMES)) == 0)
        return (struct ruling){capture->coverage.is_complete ? BUDGET_BROKEN : BUDGET_UNJUDGED,
                               BLANK, must_strdup("the capture has no frames")};
    if (!scope_find_frames(&scope, capture, options))
        return unjudged(must_strdup("those frames could not be read"));
    struct view_row row = {.timer = timer_blank(),
                           .members = 1,
                           .per_frame = true,
                           .cost_ns = scope.frame_mean_ns,
                           .self_cost_ns = BLANK};
    row.counts = row.least_counts = count_totals_blank();
    row.timer.count = scope.frame_count;
    row.timer.gpu_frame_p50_ns = scope.frame_p50_ns;
    row.timer.gpu_frame_p95_ns = scope.frame_p95_ns;
    row.timer.gpu_frame_p99_ns = scope.frame_p99_ns;
    row.timer.gpu_frame_max_ns = scope.frame_max_ns;
    return rule_on(budget, &row, scope.is_cut ? "frames.csv stops before the range does" : NULL);
}

/* A timer may have that name too, and then it is meant. */
static bool is_on_frames(const struct budget *budget, const struct capture *capture)
{
    for (size_t i = 0; i < capture->timers.count; i++)
        if (strcmp(capture->timers.items[i].name, FRAME_TIME) == 0)
            return false;
    return strcmp(budget->name, FRAME_TIME) == 0;
}

static void keep_worst(struct budget *budget, struct ruling ruling, const char *run_name)
{
    bool is_first = budget->runs++ == 0, is_graver = ruling.state > budget->state;
    bool is_alike = ruling.state == budget->state;
    budget->runs_in_state = is_graver ? 1 : budget->runs_in_state + is_alike;
    if (is_first || is_graver ||
        (is_alike && ruling.value != budget->value &&
         (ruling.value > budget->value) == budget->allows_less)) {
        free(budget->finding);
        free(budget->run_name);
        budget->state = ruling.state;
        budget->value = ruling.value;
        budget->finding = ruling.finding;
        budget->run_name = must_strdup(run_name);
    } else {
        free(ruling.finding);
    }
}

/* Why the run cannot have the figure at all, or NULL. */
static const char *find_obstacle(const struct metric *metric, const struct capture *capture,
                                 const struct view_options *options)
{
    if (!capture)
        return NULL;
    if (metric->is_duration && capture_is_counted(capture))
        return TIMES_ARE_WITHHELD;
    if (!metric_is_of_shaders(metric))
        return NULL;
    return !capture->counted                  ? RUN_HAS_NO_COUNTS
           : view_options_have_range(options) ? COUNTS_HAVE_NO_RANGE
                                              : NULL;
}

static void rule_on_timers(const budget_list *budgets, const bool *is_asked,
                           const struct view *view, struct ruling *rulings)
{
    struct view_search *searches = must_calloc(budgets->count, sizeof *searches);
    size_t count = 0;
    for (size_t i = 0; i < budgets->count; i++)
        if (is_asked[i])
            searches[count++].name = budgets->items[i].name;
    view_find(view, searches, count);
    struct view_search *search = searches;
    for (size_t i = 0; i < budgets->count; i++) {
        if (!is_asked[i])
            continue;
        rulings[i] = rule_on_timer(&budgets->items[i], view, search);
        ARRAY_FREE(search->row.timer.counters);
        search++;
    }
    free(searches);
}

/* Makes the rulings that are still open, on shader counts or else on all other figures, as the
 * options say. A view is built only if a rule needs it, and `built` is NULL. */
static void rule_on_run(const budget_list *budgets, const struct capture *capture,
                        const struct view_options *options, const struct view *built,
                        struct ruling *rulings)
{
    bool *is_asked = must_calloc(budgets->count, sizeof *is_asked), needs_view = false;
    for (size_t i = 0; i < budgets->count; i++) {
        const struct budget *budget = &budgets->items[i];
        if (rulings[i].finding ||
            metric_is_of_shaders(&budget->metric) != options->with_shader_counts)
            continue;
        if (capture && is_on_frames(budget, capture))
            rulings[i] = rule_on_frames(budget, capture, options);
        else
            needs_view = is_asked[i] = true;
    }
    struct view own = {0};
    if (needs_view && capture && (built || view_build(&own, capture, options)))
        rule_on_timers(budgets, is_asked, built ? built : &own, rulings);
    for (size_t i = 0; i < budgets->count; i++)
        if (is_asked[i] && !rulings[i].finding)
            rulings[i] = unjudged(must_strdup(options->with_shader_counts
                                                  ? "its shader counts could not be read"
                                                  : "its timers could not be read"));
    view_free(&own);
    free(is_asked);
}

void budgets_check(budget_list *budgets, const struct capture *capture, const char *run_name,
                   const struct view_options *options, const struct view *shown)
{
    struct view_options timed = {.groups = options->groups,
                                 .frames = options->frames,
                                 .time_ns = options->time_ns,
                                 .mark = options->mark,
                                 .last_ns = options->last_ns,
                                 .keeps_numbers = options->keeps_numbers,
                                 .percentiles_are_optional = true};
    const char *shortfall = capture ? mark_shortfall(options, capture) : NULL;
    const struct capture *placed = capture && view_options_place(&timed, capture) ? capture : NULL;
    struct ruling *rulings = must_calloc(budgets->count, sizeof *rulings);
    for (size_t i = 0; i < budgets->count; i++) {
        const struct metric *metric = &budgets->items[i].metric;
        const char *why = find_obstacle(metric, placed, options);
        if (why)
            rulings[i] = unjudged(must_format("%s is unknown, as %s", metric->name, why));
    }
    /* A filter keeps numbered labels apart, and shader counts find pipelines with no timer. */
    bool is_alike = shown && options->filters.count == 0 && !shown->groups;
    rule_on_run(budgets, placed, &timed, is_alike ? shown : NULL, rulings);

    /* Counts are judged among the counted capture's own timers, whatever the timed one did. */
    struct view_options counted = timed;
    counted.with_shader_counts = counted.totals_only = true;
    rule_on_run(budgets, capture ? capture->counted : NULL, &counted, NULL, rulings);
    for (size_t i = 0; i < budgets->count; i++) {
        if (shortfall && rulings[i].state == BUDGET_HOLDS) {
            must_append(&rulings[i].finding, ", ", "but %s", shortfall);
            rulings[i] = unjudged(rulings[i].finding);
        }
        keep_worst(&budgets->items[i], rulings[i], run_name);
    }
    free(rulings);
}
