/* Rules such as shadows:p95<2ms, which make a report a gate. */
#ifndef VKLAP_CLI_MODEL_REPORT_BUDGET_H
#define VKLAP_CLI_MODEL_REPORT_BUDGET_H

#include "cli/model/view/metric.h"
#include "cli/support/records.h"

/* Each outweighs those before it. */
enum budget_state {
    BUDGET_HOLDS,
    BUDGET_UNJUDGED,
    BUDGET_BROKEN,
};

struct budget {
    char *rule, *name;
    struct metric metric;
    bool allows_less, allows_equal, allows_more;
    uint64_t limit;

    /* Of the worst run that has been checked. */
    enum budget_state state;
    uint64_t value;
    char *finding, *run_name;
    size_t runs, runs_in_state;
};

typedef ARRAY(struct budget) budget_list;

/* Returns NULL, or the mistake, which the caller frees. */
char *budget_add(budget_list *budgets, const char *rule);
void budgets_free(budget_list *budgets);

/* Checks one more run, whatever the options show. A NULL capture is a run that could not be read.
 * `shown` is a view that has been built of it with these options, or NULL. */
void budgets_check(budget_list *budgets, const struct capture *capture, const char *run_name,
                   const struct view_options *options, const struct view *shown);
enum budget_state budgets_state(const budget_list *budgets);

/* The finding, and which runs it is of. The caller frees it. */
char *budget_describe(const struct budget *budget);

void budgets_write_json(struct records *object, const budget_list *budgets);

#endif
