/* The columns for the kinds of cost, which the ranking and a listing share. */
#ifndef VKLAP_CLI_COMMANDS_ANNOTATE_COST_COLUMNS_H
#define VKLAP_CLI_COMMANDS_ANNOTATE_COST_COLUMNS_H

#include "cli/model/capture/shader_counts.h"
#include "cli/support/table.h"

/* Fills a column for each kind. One that is all zeros is left out, and a narrow terminal loses
 * first the one with the least of the work in `totals`. The `drop` of each is over `least_drop`. */
void cost_columns_fill(struct table_column columns[COST_COUNT], const uint64_t totals[COST_COUNT],
                       unsigned least_drop);

void cost_cells_add(struct table *table, enum style style, const uint64_t costs[COST_COUNT]);

/* Says which kinds had no room in a table whose columns for them start at `first_column`. */
void print_dropped_costs(const struct table *table, size_t first_column,
                         const uint64_t totals[COST_COUNT]);

#endif
