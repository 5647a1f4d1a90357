#include "core/writer/summaries.h"

/* A line with cooperative matrices has a second entry in the map, which belongs in the same row. */
static bool is_same_row(const struct mapped_line *a, const struct mapped_line *b)
{
    return a->block == b->block && a->file_id == b->file_id && a->line == b->line;
}

static struct shader_count_row begin_row(const struct listed_counts *shader,
                                         const struct mapped_line *line, const char *stage)
{
    const struct block_map *map = shader->owner.map;
    const struct mapped_block *block = &map->blocks.items[line->block];
    struct block_counter counter =
        block->counter ? shader->counters[block->counter] : (struct block_counter){0};
    return (struct shader_count_row){
        .pipeline_id = shader->owner.pipeline_id,
        .shader = shader->owner.shader,
        .stage = stage,
        .block = line->block + 1,
        .function_id = block->function_id,
        .function = map->texts.items + block->function_name,
        .loop = number_if(block->loop, block->loop),
        .outer_loop = number_if(block->outer_loop, block->outer_loop),
        .file_id = number_if(line->line, line->file_id),
        .file = map->texts.items + line->file_name,
        .line = number_if(line->line, line->line),
        .executions = counter.executions,
        .lanes = number_if(map->has_lanes, counter.executions + counter.idle_lanes),
    };
}

static uint64_t put_shader(struct summary *summary, const struct listed_counts *shader)
{
    const struct block_map *map = shader->owner.map;
    const struct mapped_line *line = map->lines.items, *end = line + map->lines.count;
    uint64_t subgroup_size = shader->counters[0].executions, rows = 0;
    char stage[STAGES_TEXT_BYTES];
    stages_text(stage, UINT32_C(1) << map->stage);
    for (const struct mapped_line *first = line; first < end; first = line, rows++) {
        struct shader_count_row row = begin_row(shader, first, stage);
        for (; line < end && is_same_row(first, line); line++) {
            uint64_t times =
                line->is_per_subgroup && subgroup_size ? row.lanes / subgroup_size : row.executions;
            for (enum cost figure = 0; figure < COST_COUNT; figure++)
                row.costs[figure] += times * line->costs[figure];
        }
        csv_row(&summary->csv, &shader_counts_schema, &row);
        summary_end_row(summary);
    }
    return rows;
}

bool write_shader_counts_csv(struct capture_folder *folder, const struct count_list *counts,
                             uint64_t *rows)
{
    struct summary summary;
    summary_begin_table(&summary, folder, &shader_counts_schema);
    summary.csv.failed |= counts->failed;
    for (size_t i = 0; i < counts->shaders.count && !summary.error; i++)
        *rows += put_shader(&summary, &counts->shaders.items[i]);
    return summary_end(&summary);
}
