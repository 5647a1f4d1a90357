/* What was counted inside one shader, or inside several together. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_COUNT_TOTALS_H
#define VKLAP_CLI_MODEL_CAPTURE_COUNT_TOTALS_H

#include "cli/support/blank.h"
#include "core/format/costs.h"

#include <stddef.h>

/* The column's name. */
const char *shader_cost_name(enum cost cost);

/* Any number may be BLANK. */
struct count_totals {
    uint64_t executions; /* invocations: those of each shader's block 1 */
    uint64_t costs[COST_COUNT];
};

struct count_totals count_totals_blank(void);

/* The same by index: `executions`, and then each cost. */
#define SHADER_FIGURE_COUNT (1 + COST_COUNT)

static inline const char *shader_figure_name(size_t index)
{
    return index == 0 ? "executions" : shader_cost_name((enum cost)(index - 1));
}

static inline uint64_t count_totals_figure(const struct count_totals *totals, size_t index)
{
    return index == 0 ? totals->executions : totals->costs[index - 1];
}

/* A sum is blank if either part is. */
void count_totals_add(struct count_totals *sum, const struct count_totals *more);

#endif
