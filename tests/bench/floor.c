#include "tests/bench/floor.h"

#include <string.h>

#define GRAPHICS_STATISTICS                                                                        \
    (VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |                                     \
     VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT |                                   \
     VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT)

static uint32_t capacity_stamps(const struct floor *floor)
{
    return (floor->capacity_items + 2) * floor->stamps_per_cut;
}

struct floor floor_create(struct gpu *gpu, enum floor_kind kind, uint32_t items, bool compute)
{
    /* With one timestamp at a cut, lavapipe puts each item's time on the one before. */
    bool lavapipe = strstr(gpu->properties.deviceName, "llvmpipe");
    struct floor floor = {.kind = kind,
                          .calls = {DEVICE_FN(gpu, vkCmdWriteTimestamp),
                                    DEVICE_FN(gpu, vkCmdBeginQuery), DEVICE_FN(gpu, vkCmdEndQuery)},
                          .stamps_per_cut = lavapipe ? 2 : 1,
                          .capacity_items = kind >= FLOOR_TIMES ? items : 0};
    if (kind == FLOOR_NONE)
        return floor;
    floor.timestamps = query_pool_create(gpu, VK_QUERY_TYPE_TIMESTAMP, capacity_stamps(&floor), 0);
    if (kind == FLOOR_STATISTICS)
        floor.statistics =
            query_pool_create(gpu, VK_QUERY_TYPE_PIPELINE_STATISTICS, items,
                              compute ? VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT
                                      : GRAPHICS_STATISTICS);
    return floor;
}

void floor_begin(struct floor *floor, VkCommandBuffer commands)
{
    if (floor->kind == FLOOR_NONE)
        return;
    floor->items = floor->stamps = 0;
    vkCmdResetQueryPool(commands, floor->timestamps, 0, capacity_stamps(floor));
    if (floor->statistics)
        vkCmdResetQueryPool(commands, floor->statistics, 0, floor->capacity_items);
    floor_cut(floor, commands);
}

void floor_end(struct floor *floor, VkCommandBuffer commands)
{
    if (floor->kind != FLOOR_NONE)
        floor_cut(floor, commands);
}
