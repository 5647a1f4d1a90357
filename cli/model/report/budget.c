#include "cli/model/report/budget.h"

#include "cli/support/memory.h"

#include <string.h>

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
        free(budgets->items[i].run_name);
    }
    ARRAY_FREE(*budgets);
}

enum budget_state budgets_state(const budget_list *budgets)
{
    enum budget_state worst = BUDGET_HOLDS;
    for (size_t i = 0; i < budgets->count; i++)
        worst = budgets->items[i].state > worst ? budgets->items[i].state : worst;
    return worst;
}

char *budget_describe(const struct budget *budget)
{
    char *text = must_strdup(budget->finding);
    if (budget->runs > 1 && budget->state == BUDGET_HOLDS)
        must_append(&text, ", ", "in the worst of %zu runs", budget->runs);
    else if (budget->runs > 1)
        must_append(&text, ", ", "in %s; %zu of %zu runs %s", budget->run_name,
                    budget->runs_in_state, budget->runs,
                    budget->state == BUDGET_BROKEN ? "broke it" : "cannot be judged");
    return text;
}

static void write_budget(struct records *records, const struct budget *budget)
{
    records_text(records, "rule", budget->rule);
    records_flag(records, "holds", budget->state == BUDGET_HOLDS);
    records_flag(records, "judged", budget->state != BUDGET_UNJUDGED);
    records_number(records, "value", budget->value);
    records_number(records, "limit", budget->limit);
    records_number(records, "runs", budget->runs);
    records_own_text(records, "finding", budget_describe(budget));
    records_end_row(records);
}

void budgets_write_json(struct records *object, const budget_list *budgets)
{
    struct records records = records_begin_list(object, "budgets");
    for (size_t i = 0; i < budgets->count; i++)
        write_budget(&records, &budgets->items[i]);
    records_end(&records);
}
