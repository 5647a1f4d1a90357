/* The floor: the queries that a programmer would write by hand to time each item of a workload. It
 * resets and writes them, and does not fetch their results.
 * One thread at a time may use one. */
#ifndef VKLAP_TESTS_BENCH_FLOOR_H
#define VKLAP_TESTS_BENCH_FLOOR_H

#include "tests/support/support.h"

enum floor_kind {
    FLOOR_NONE,
    FLOOR_TIMES,
    FLOOR_STATISTICS, /* timestamps too */
};

/* Fetched from the device, as engines do, so that no loader trampoline dilutes a ratio. */
struct floor_calls {
    PFN_vkCmdWriteTimestamp write_timestamp;
    PFN_vkCmdBeginQuery begin_query;
    PFN_vkCmdEndQuery end_query;
};

struct floor {
    enum floor_kind kind;
    struct floor_calls calls;
    uint32_t stamps_per_cut;
    uint32_t capacity_items;
    uint32_t items, stamps; /* used in this command buffer */
    VkQueryPool timestamps, statistics;
};

struct floor floor_create(struct gpu *gpu, enum floor_kind kind, uint32_t items, bool compute);

/* At the start and the end of each command buffer, outside any pass. */
void floor_begin(struct floor *floor, VkCommandBuffer commands);
void floor_end(struct floor *floor, VkCommandBuffer commands);

static inline void floor_cut(struct floor *floor, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < floor->stamps_per_cut; i++)
        floor->calls.write_timestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                     floor->timestamps, floor->stamps++);
}

static inline void floor_before_item(struct floor *floor, VkCommandBuffer commands)
{
    if (floor->kind == FLOOR_STATISTICS)
        floor->calls.begin_query(commands, floor->statistics, floor->items, 0);
}

static inline void floor_after_item(struct floor *floor, VkCommandBuffer commands)
{
    if (floor->kind == FLOOR_STATISTICS)
        floor->calls.end_query(commands, floor->statistics, floor->items++);
    if (floor->kind >= FLOOR_TIMES)
        floor_cut(floor, commands);
}

#endif
