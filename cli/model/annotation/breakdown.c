#include "cli/model/annotation/breakdown.h"

#define BYTES_IN_A_WORD 4

double cost_weight(enum cost cost)
{
    bool is_bytes = cost == COST_BUFFER_READ_BYTES || cost == COST_BUFFER_WRITE_BYTES ||
                    cost == COST_SHARED_ACCESS_BYTES;
    return is_bytes ? 1.0 / BYTES_IN_A_WORD : 1;
}

double work_of(const uint64_t costs[COST_COUNT])
{
    double work = 0;
    bool is_known = false;
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        work += cost_weight(cost) * (double)or_zero(costs[cost]);
        is_known |= known(costs[cost]);
    }
    return is_known ? work : NAN;
}

double work_with_idle_lanes(const struct shader_count_row *row)
{
    return or_zero(row->executions) > 0 ? work_of(row->costs) / lane_use_of(row) : 0;
}

void add_costs(struct shader_count_row *sum, const struct shader_count_row *more)
{
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        sum->costs[cost] = whole_sum(sum->costs[cost], more->costs[cost]);
}

static int compare_places(const struct shader_count_row *a, const struct shader_count_row *b)
{
    int order = compare_numbers(a->block, b->block);
    order = order ? order : compare_numbers(a->file_id, b->file_id);
    return order ? order : compare_numbers(a->line, b->line);
}

static int compare_rows(const void *first, const void *second)
{
    const struct shader_count_row *a = first, *b = second;
    int order = compare_places(a, b);
    order = order ? order : compare_numbers(a->pipeline_id, b->pipeline_id);
    return order ? order : compare_numbers(a->shader, b->shader);
}

/* Two rows of one shader for one place are parts of the same executions. */
static void merge_rows(struct breakdown *breakdown)
{
    struct shader_count_row *rows = breakdown->rows.items, *kept = rows;
    qsort(rows, breakdown->rows.count, sizeof *rows, compare_rows);
    for (const struct shader_count_row *row = rows + 1; row < rows + breakdown->rows.count; row++) {
        if (compare_places(kept, row) != 0) {
            *++kept = *row;
            continue;
        }
        if (compare_rows(kept, row) != 0) {
            kept->executions = whole_sum(kept->executions, row->executions);
            kept->lanes = whole_sum(kept->lanes, row->lanes);
        }
        kept->pipeline_id = row->pipeline_id;
        kept->shader = row->shader;
        add_costs(kept, row);
    }
    breakdown->rows.count = (size_t)(kept - rows) + 1;
}

static int compare_with_block(const void *block, const void *loop)
{
    return compare_numbers(*(const uint64_t *)block, ((const struct counted_loop *)loop)->block);
}

static struct counted_loop *find_loop(const struct breakdown *breakdown, uint64_t block)
{
    if (breakdown->loops.count == 0)
        return NULL;
    return bsearch(&block, breakdown->loops.items, breakdown->loops.count,
                   sizeof *breakdown->loops.items, compare_with_block);
}

const struct counted_loop *breakdown_loop(const struct breakdown *breakdown, uint64_t block)
{
    return find_loop(breakdown, block);
}

static void list_loops(struct breakdown *breakdown)
{
    for (size_t i = 0; i < breakdown->rows.count; i++) {
        const struct shader_count_row *row = &breakdown->rows.items[i];
        if (row->loop == row->block && (i == 0 || row[-1].block != row->block))
            MUST_PUSH(breakdown->loops, (struct counted_loop){row->block, .head = row});
    }
    for (size_t i = 0; i < breakdown->loops.count; i++)
        breakdown->loops.items[i].outer =
            find_loop(breakdown, breakdown->loops.items[i].head->outer_loop);
}

static void charge_loops(struct breakdown *breakdown, const struct shader_count_row *row)
{
    struct counted_loop *own = find_loop(breakdown, row->loop);
    if (!own)
        return;
    if (!has_line(own->head) && has_line(row))
        own->head = row;
    own->depth = 0;
    for (struct counted_loop *loop = own; loop && own->depth < MAX_LOOP_DEPTH; loop = loop->outer) {
        loop->work += work_of(row->costs);
        own->depth++;
    }
}

void breakdown_make(struct breakdown *breakdown, const struct counted_shader *const *shaders,
                    size_t count)
{
    breakdown->lane_use = breakdown->busy_lanes = NAN;
    for (size_t i = 0; i < count; i++)
        for (size_t row = 0; row < shaders[i]->rows.count; row++)
            MUST_PUSH(breakdown->rows, shaders[i]->rows.items[row]);
    if (breakdown->rows.count == 0)
        return;
    merge_rows(breakdown);
    list_loops(breakdown);

    double work = 0, with_idle_lanes = 0;
    for (size_t i = 0; i < breakdown->rows.count; i++) {
        const struct shader_count_row *row = &breakdown->rows.items[i];
        charge_loops(breakdown, row);
        breakdown->has_lines |= has_line(row);
        work += work_of(row->costs);
        with_idle_lanes += work_with_idle_lanes(row);
    }
    breakdown->lane_use = lane_use_of(&breakdown->rows.items[0]);
    breakdown->busy_lanes = work > 0 ? work / with_idle_lanes : breakdown->lane_use;
}

void breakdown_free(struct breakdown *breakdown)
{
    ARRAY_FREE(breakdown->rows);
    ARRAY_FREE(breakdown->loops);
}
