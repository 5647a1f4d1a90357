/* What the counters of a rewritten shader stand for: its blocks, and the cost of each of their
 * lines. A map holds no code. It does not change once it is made, so any thread may read it. */
#ifndef VKLAP_CORE_SHADER_COUNTING_BLOCK_MAP_H
#define VKLAP_CORE_SHADER_COUNTING_BLOCK_MAP_H

#include "core/base/array.h"
#include "core/format/costs.h"
#include "core/shader/stages.h"

/* As the shader leaves it in memory. Counter 0 counts nothing. A shader with cooperative matrices
 * puts its subgroup size in that one's `executions`, and one that lost counts sets its
 * `idle_lanes`. */
struct block_counter {
    uint64_t executions;
    uint64_t idle_lanes;
};

/* Many blocks share a counter, and some counters are the sum of two others. */
struct mapped_counter {
    uint32_t
        parts[2]; /* both 0 if the shader counts it. Only the first may be a sum, and is earlier */
};

struct mapped_block {
    uint32_t counter;
    uint32_t function_id;
    uint32_t function_name;    /* in `texts` */
    uint32_t loop, outer_loop; /* the numbers of their first blocks, from 1; or 0 */
};

struct mapped_line {
    uint32_t block;           /* an index */
    uint32_t file_id, line;   /* both 0 for code with no line */
    uint32_t file_name;       /* in `texts` */
    uint32_t is_per_subgroup; /* 1 if the invocations of a subgroup share its costs */
    uint32_t costs[COST_COUNT];
};

struct block_map {
    ARRAY(struct mapped_counter) counters;
    ARRAY(struct mapped_block) blocks; /* the entry point's first */
    ARRAY(struct mapped_line) lines;   /* by block, then file and line; each block has some */
    ARRAY(char) texts;                 /* "" comes first */
    enum shader_stage stage;
    bool has_lanes;
};

void block_map_free(struct block_map *map);
size_t block_map_bytes(const struct block_map *map);

/* Equal maps have equal hashes: no item has padding. */
uint64_t block_map_hash(const struct block_map *map);

/* Fills in the counters that are sums. */
void block_map_add_up(const struct block_map *map, struct block_counter *counters);

#endif
