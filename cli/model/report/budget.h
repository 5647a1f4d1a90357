/* Rules such as shadows:p95<2ms, which make a report a gate. */
#ifndef VKLAP_CLI_MODEL_REPORT_BUDGET_H
#define VKLAP_CLI_MODEL_REPORT_BUDGET_H

#include "cli/model/view/metric.h"
#include "cli/support/records.h"

struct budget {
    char *rule, *name;
    struct metric metric;
    bool allows_less, allows_equal, allows_more;
    uint64_t limit;

    /* Set by budgets_check. */
    bool holds;
    uint64_t value;
    char *finding;
};

typedef ARRAY(struct budget) budget_list;

/* Returns NULL, or the mistake, which the caller frees. */
char *budget_add(budget_list *budgets, const char *rule);
void budgets_free(budget_list *budgets);

/* False after a printed fault in the capture. A rule that cannot be checked does not hold. */
bool budgets_check(budget_list *budgets, const struct view *view);

bool budgets_hold(const budget_list *budgets);
void budgets_write_json(struct records *object, const budget_list *budgets);

#endif
