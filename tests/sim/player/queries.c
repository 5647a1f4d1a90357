/* The script's own queries. Each verb starts `VERB POOL SLOT`. A pool's name gives its kind. */
#include "tests/sim/player/player.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define POOL_SLOTS 8
#define RESULT_FLAGS (VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)

static const struct {
    const char *name;
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;
} kinds[] = {
    {"times", VK_QUERY_TYPE_TIMESTAMP, 0},
    {"performance", VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR, 0},
    {"vertices", VK_QUERY_TYPE_PIPELINE_STATISTICS,
     VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT},
    {"geometry", VK_QUERY_TYPE_PIPELINE_STATISTICS,
     VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT},
    {"primitives", VK_QUERY_TYPE_PIPELINE_STATISTICS,
     VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_PRIMITIVES_BIT},
    {"invocations", VK_QUERY_TYPE_PIPELINE_STATISTICS,
     VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT},
};

static VkQueryPool pool_of(const struct line *line)
{
    size_t kind = 0;
    while (strcmp(kinds[kind].name, line_argument(line, 0)) != 0)
        REQUIRE(++kind < COUNT_OF(kinds));
    uint64_t *pool = named("queries", kinds[kind].name);
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = kinds[kind].type,
                                  .queryCount = POOL_SLOTS,
                                  .pipelineStatistics = kinds[kind].statistics};
    CREATE_ONCE(pool, QUERY_POOL, QueryPool, &info);
    return (VkQueryPool)*pool;
}

static uint32_t slot_of(const struct line *line)
{
    return line_number(line, 1);
}

static uint32_t count_of(const struct line *line)
{
    return line_option_number(line, "count", 1);
}

/* stamp POOL SLOT [top] */
static void stamp(const struct line *line)
{
    VkQueryPool pool = pool_of(line);
    CALL(vkCmdWriteTimestamp, player.commands,
         line_has(line, "top") ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT
                               : VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
         pool, slot_of(line));
}

static void begin_query(const struct line *line)
{
    VkQueryPool pool = pool_of(line);
    CALL(vkCmdBeginQuery, player.commands, pool, slot_of(line), 0);
}

static void end_query(const struct line *line)
{
    VkQueryPool pool = pool_of(line);
    CALL(vkCmdEndQuery, player.commands, pool, slot_of(line));
}

/* reset POOL SLOT [count=1] [host] */
static void reset(const struct line *line)
{
    VkQueryPool pool = pool_of(line);
    if (line_has(line, "host"))
        CALL(vkResetQueryPool, player.gpu.device, pool, slot_of(line), count_of(line));
    else
        CALL(vkCmdResetQueryPool, player.commands, pool, slot_of(line), count_of(line));
}

/* copy_results POOL SLOT [count=1] [no_barrier]: to memory that the host can see. */
static void copy_results(const struct line *line)
{
    VkQueryPool pool = pool_of(line);
    VkBuffer buffer = named_buffer("results", POOL_SLOTS * sizeof(uint64_t),
                                   VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CALL(vkCmdCopyQueryPoolResults, player.commands, pool, slot_of(line), count_of(line), buffer, 0,
         sizeof(uint64_t), RESULT_FLAGS);
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                              VK_ACCESS_HOST_READ_BIT};
    if (!line_has(line, "no_barrier"))
        CALL(vkCmdPipelineBarrier, player.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
             VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, 0, NULL);
}

/* print POOL SLOT [count=1]: timestamps are printed as ticks since the first. */
static void print_results(const struct line *line)
{
    VkQueryPool pool = pool_of(line);
    uint64_t values[POOL_SLOTS] = {0};
    VK_CHECK(CALL(vkGetQueryPoolResults, player.gpu.device, pool, slot_of(line), count_of(line),
                  sizeof values, values, sizeof *values, RESULT_FLAGS));
    for (uint32_t i = 0; i < count_of(line); i++)
        printf("%" PRId64 "\n", (int64_t)(values[i] - (line_has(line, "times") ? values[0] : 0)));
}

/* destroy_queries POOL, and leak_queries POOL */
static void drop_pool(const struct line *line)
{
    VkQueryPool pool = pool_of(line);
    GPU_DISOWN(&player.gpu, QUERY_POOL, pool);
    if (line_has(line, "destroy_queries"))
        CALL(vkDestroyQueryPool, player.gpu.device, pool, NULL);
}

const struct verb query_verbs[] = {
    {"stamp", stamp},
    {"begin_query", begin_query},
    {"end_query", end_query},
    {"reset", reset},
    {"copy_results", copy_results},
    {"print", print_results},
    {"destroy_queries", drop_pool},
    {"leak_queries", drop_pool},
    {0},
};
