#include "cli/model/capture/count_totals.h"

const char *shader_cost_name(enum cost cost)
{
    static const char *const names[] = {
#define X(id, name) #name,
        COSTS(X)
#undef X
    };
    return names[cost];
}

void count_totals_add(struct count_totals *sum, const struct count_totals *more)
{
    sum->executions = whole_sum(sum->executions, more->executions);
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        sum->costs[cost] = whole_sum(sum->costs[cost], more->costs[cost]);
}

struct count_totals count_totals_blank(void)
{
    struct count_totals totals = {.executions = BLANK};
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        totals.costs[cost] = BLANK;
    return totals;
}
