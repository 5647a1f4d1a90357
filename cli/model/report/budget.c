#include "cli/model/report/budget.h"

#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/spelling.h"

#include <string.h>

#define FRAME_TIME "frame_time"

static char *trimmed(const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    return must(strndup(start, (size_t)(end - start)));
}

static char *parse_limit(struct budget *budget, const char *text)
{
    bool is_bare = !budget->metric.is_duration || strstr(budget->metric.name, "_ns");
    char *limit = trimmed(text, text + strlen(text));
    char *problem = NULL;
    if (!(budget->metric.is_duration && quantity_parse(limit, duration_units, &budget->limit)) &&
        !(is_bare && quantity_parse_whole(limit, &budget->limit)))
        problem =
            must_format("'%s' is not %s", limit,
                        budget->metric.is_duration ? "a time with a unit, such as 2ms or 0.5us"
                                                   : "a whole number");
    free(limit);
    return problem;
}

/* From the right, since a name may hold any character. */
char *budget_add(budget_list *budgets, const char *rule)
{
    const char *sign = rule + strlen(rule);
    while (sign > rule && *sign != '<' && *sign != '>')
        sign--;
    const char *colon = memrchr(rule, ':', (size_t)(sign - rule));
    if (!colon || colon == rule)
        return must_format("'%s' is not a rule such as 'shadows:p95<2ms' (with the quotes)", rule);

    struct budget budget = {
        .allows_less = *sign == '<', .allows_equal = sign[1] == '=', .allows_more = *sign == '>'};
    char *figure = trimmed(colon + 1, sign);
    char *problem = metric_find(figure, &budget.metric);
    free(figure);
    problem = problem ? problem : parse_limit(&budget, sign + 1 + budget.allows_equal);
    if (!problem) {
        budget.rule = must_strdup(rule);
        budget.name = must(strndup(rule, (size_t)(colon - rule)));
        MUST_PUSH(*budgets, budget);
    }
    return problem;
}

void budgets_free(budget_list *budgets)
{
    for (size_t i = 0; i < budgets->count; i++) {
        free(budgets->items[i].rule);
        free(budgets->items[i].name);
        free(budgets->items[i].finding);
    }
    ARRAY_FREE(*budgets);
}

static struct view_row frame_time_row(const struct scope *scope)
{
    struct view_row row = {.timer = timer_blank(),
                           .members = 1,
                           .per_frame = true,
                           .cost_ns = scope->frame_mean_ns,
                           .self_cost_ns = BLANK};
    row.timer.count = scope->frame_count;
    row.timer.gpu_frame_p50_ns = scope->frame_p50_ns;
    row.timer.gpu_frame_p95_ns = scope->frame_p95_ns;
    row.timer.gpu_frame_p99_ns = scope->frame_p99_ns;
    row.timer.gpu_frame_max_ns = scope->frame_max_ns;
    return row;
}

static char *describe_missing(const struct budget *budget, const struct view *view)
{
    if (strcmp(budget->name, FRAME_TIME) == 0)
        return must_strdup("the capture has no frames");
    struct spelling spelling = {.typed = budget->name};
    for (size_t i = 0; i < view->tree.count; i++)
        if (view->tree.items[i].members > 0)
            spelling_offer(&spelling, view->tree.items[i].timer.name);
    if (view->scope.frame_count > 0)
        spelling_offer(&spelling, FRAME_TIME);
    char *finding = must_format("no timer has that name%s",
                                scope_is_range(&view->scope) ? " in this range" : "");
    if (spelling.nearest && spelling_is_close(&spelling))
        must_append(&finding, "; ", "did you mean '%s'?", spelling.nearest);
    else if (view->scope.frame_count > 0 && spelling_equal(budget->name, "frame"))
        must_append(&finding, "; ", "frames as a whole are '" FRAME_TIME "'");
    return finding;
}

static char *describe_blank(const struct budget *budget, const struct view_row *row)
{
    char *notes = notes_text(row->timer.notes);
    char *finding = must_format("%s is unknown", budget->metric.name);
    if (*notes)
        must_append(&finding, " ", "(%s)", notes);
    else if (row->members > 1)
        must_append(&finding, " ", "for %zu timers together; a path picks one", row->members);
    free(notes);
    return finding;
}

static char *describe_value(const struct budget *budget, const struct view_row *row, bool is_timer)
{
    const struct metric *metric = &budget->metric;
    struct shown shown =
        metric->is_duration ? show_duration(budget->value) : show_count(budget->value);
    char *finding = must_format("%s is %s", metric->name, shown.text);
    if (metric->is_duration && budget->value != budget->limit &&
        strcmp(shown.text, show_duration(budget->limit).text) == 0)
        must_append(&finding, " ", "(%s ns)", show_count(budget->value).text);

    if (is_timer && metric->is_per_frame_or_call &&
        (row->per_frame || strcmp(metric->name, "self") != 0))
        must_append(&finding, " ", row->per_frame ? "per frame" : "per call");
    if (row->members > 1)
        must_append(&finding, ", ", "for %zu timers together", row->members);
    if (or_zero(row->timer.count) > row->timer.gpu.count)
        must_append(&finding, "; ", "only %s of %s calls were timed",
                    show_count(row->timer.gpu.count).text, show_count(row->timer.count).text);
    return finding;
}

static bool check(struct budget *budget, const struct view *view)
{
    struct view_row row;
    bool was_read = view_find(view, budget->name, &row);
    ARRAY_FREE(row.timer.counters);
    if (!was_read)
        return false;
    bool is_timer = row.members > 0;
    if (!is_timer && view->scope.frame_count > 0 && strcmp(budget->name, FRAME_TIME) == 0)
        row = frame_time_row(&view->scope);
    else if (!view_can_be_gated(view))
        return false;

    budget->value = metric_value(&budget->metric, &row);
    if (row.members == 0) {
        budget->finding = describe_missing(budget, view);
    } else if (!known(budget->value)) {
        budget->finding = describe_blank(budget, &row);
    } else {
        budget->finding = describe_value(budget, &row, is_timer);
        budget->holds = budget->value == budget->limit  ? budget->allows_equal
                        : budget->value < budget->limit ? budget->allows_less
                                                        : budget->allows_more;
    }
    return true;
}

bool budgets_check(budget_list *budgets, const struct view *view)
{
    for (size_t i = 0; i < budgets->count; i++)
        if (!check(&budgets->items[i], view))
            return false;
    return true;
}

bool budgets_hold(const budget_list *budgets)
{
    for (size_t i = 0; i < budgets->count; i++)
        if (!budgets->items[i].holds)
            return false;
    return true;
}

static void write_budget(struct records *records, const struct budget *budget)
{
    records_text(records, "rule", budget->rule);
    records_flag(records, "holds", budget->holds);
    records_number(records, "value", budget->value);
    records_number(records, "limit", budget->limit);
    records_text(records, "finding", budget->finding);
    records_end_row(records);
}

void budgets_write_json(struct records *object, const budget_list *budgets)
{
    struct records records = records_begin_list(object, "budgets");
    for (size_t i = 0; i < budgets->count; i++)
        write_budget(&records, &budgets->items[i]);
    records_end(&records);
}
