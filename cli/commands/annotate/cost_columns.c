#include "cli/commands/annotate/cost_columns.h"

#include "cli/model/annotation/breakdown.h"
#include "cli/support/units.h"

static const char *const titles[COST_COUNT] = {
    [COST_FLOPS] = "flops",
    [COST_INTEGER_OPS] = "int ops",
    [COST_SPECIAL_OPS] = "special",
    [COST_BUFFER_READ_BYTES] = "read B",
    [COST_BUFFER_WRITE_BYTES] = "write B",
    [COST_SHARED_ACCESS_BYTES] = "shared B",
    [COST_IMAGE_READS] = "img reads",
    [COST_IMAGE_WRITES] = "img writes",
    [COST_ATOMICS] = "atomics",
    [COST_BARRIERS] = "barriers",
};

static double work_in(const uint64_t totals[COST_COUNT], enum cost cost)
{
    return cost_weight(cost) * (double)or_zero(totals[cost]);
}

void cost_columns_fill(struct table_column columns[COST_COUNT], const uint64_t totals[COST_COUNT],
                       unsigned least_drop)
{
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        columns[cost] =
            (struct table_column){titles[cost], .optional = true, .drop = least_drop + 1};
        for (enum cost other = 0; other < COST_COUNT; other++)
            columns[cost].drop += work_in(totals, other) > work_in(totals, cost);
    }
}

void cost_cells_add(struct table *table, enum style style, const uint64_t costs[COST_COUNT])
{
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        table_add_styled(table, style,
                         or_zero(costs[cost]) ? show_amount(known_real(costs[cost])).text : "");
}

void print_dropped_costs(const struct table *table, size_t first_column,
                         const uint64_t totals[COST_COUNT])
{
    char *dropped = NULL;
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        if (or_zero(totals[cost]) > 0 && table->widths[first_column + cost] == 0)
            must_append(&dropped, ", ", "%s", titles[cost]);
    if (dropped)
        print_paragraph(stdout, STYLE_PLAIN, "", 0, "A wider terminal also shows: %s.", dropped);
    free(dropped);
}
