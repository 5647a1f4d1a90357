#include "tests/sim/driver/query.h"

#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/memory.h"
#include "tests/sim/driver/profiles.h"
#include "tests/sim/driver/queue.h"

#define MESH_STATISTICS (STATISTIC_BIT(TASK_INVOCATIONS) | STATISTIC_BIT(MESH_INVOCATIONS))

static void check_enabled(VkDevice device, const char *feature)
{
    sim_check(sim_enabled(sim_device(device), feature), "not_enabled", feature);
}

static VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkQueryPool *out)
{
    static _Atomic uint64_t made;
    if (sim_config.query_pools && ++made > sim_config.query_pools)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    struct sim_query_pool *pool = sim_create(device, "vkCreateQueryPool", sizeof *pool, 0);
    *out = SIM_HANDLE(VkQueryPool, pool);
    if (!pool)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    pool->type = info->queryType;
    pool->count = info->queryCount;
    pool->slots = sim_allocate(pool->count * sizeof *pool->slots);
    if (pool->type == VK_QUERY_TYPE_PIPELINE_STATISTICS) {
        pool->statistics = info->pipelineStatistics;
        check_enabled(device, "pipelineStatisticsQuery");
        if (pool->statistics & MESH_STATISTICS)
            check_enabled(device, "meshShaderQueries");
    }
    return VK_SUCCESS;
}

static void destroy_pool(VkDevice device, VkQueryPool handle,
                         const VkAllocationCallbacks *allocator)
{
    struct sim_query_pool *pool = sim_destroy(SIM_OBJECT(sim_object, handle));
    if (pool)
        free(pool->slots);
}

static bool check_range(const struct sim_query_pool *pool, uint32_t first, uint32_t count)
{
    return sim_check_alive(&pool->object) &&
           sim_check((uint64_t)first + count <= pool->count, "out_of_range", "a query pool");
}

static void record(VkCommandBuffer handle, VkQueryPool pool_handle, struct sim_command command)
{
    struct sim_query_pool *pool = SIM_OBJECT(sim_query_pool, pool_handle);
    command.object = &pool->object;
    command.added = pool->object.added;
    if (check_range(pool, command.first_query, command.query_count))
        sim_record(sim_commands(handle), command);
}

/* With multiview, a query takes a slot for each view. */
static void record_use(VkCommandBuffer handle, enum sim_operation operation, VkQueryPool pool,
                       uint32_t index, uint64_t stage)
{
    record(handle, pool,
           (struct sim_command){.operation = operation,
                                .flags = stage,
                                .first_query = index,
                                .query_count = sim_commands(handle)->scope.views});
}

static const VkQueueFamilyProperties *family_of(VkCommandBuffer handle)
{
    return &sim_config.families[sim_commands(handle)->pool->family];
}

static void write_timestamp2(VkCommandBuffer handle, VkPipelineStageFlags2 stage, VkQueryPool pool,
                             uint32_t index)
{
    sim_check(family_of(handle)->timestampValidBits, "unsupported_by_family", "no timestamps");
    sim_check(!(family_of(handle)->queueFlags & SIM_VIDEO_QUEUES) || !sim_crashes_on_video_stamps(),
              "video_stamp", "this version of Mesa crashes");
    record_use(handle, SIM_STAMP, pool, index, stage);
}

static void write_timestamp(VkCommandBuffer handle, VkPipelineStageFlagBits stage, VkQueryPool pool,
                            uint32_t index)
{
    write_timestamp2(handle, stage, pool, index);
}

static void begin_query(VkCommandBuffer handle, VkQueryPool pool_handle, uint32_t index,
                        VkQueryControlFlags flags)
{
    const struct sim_query_pool *pool = SIM_OBJECT(sim_query_pool, pool_handle);
    struct sim_scope *scope = &sim_commands(handle)->scope;
    record_use(handle, SIM_BEGIN_QUERY, pool_handle, index, 0);
    if (!pool->statistics)
        return;
    VkQueueFlags needs = 0;
    if (pool->statistics & STATISTIC_BIT(CS_INVOCATIONS))
        needs |= VK_QUEUE_COMPUTE_BIT;
    if (pool->statistics & ~STATISTIC_BIT(CS_INVOCATIONS))
        needs |= VK_QUEUE_GRAPHICS_BIT;
    sim_check((family_of(handle)->queueFlags & needs) == needs, "unsupported_by_family",
              "these statistics");
    sim_check(!scope->statistics, "nested_statistics", "vkCmdBeginQuery");
    sim_check(!scope->in_video, "inside_video_coding", "vkCmdBeginQuery");
    scope->statistics = pool;
    scope->statistics_in_pass = scope->in_pass;
}

static void end_query(VkCommandBuffer handle, VkQueryPool pool, uint32_t index)
{
    struct sim_scope *scope = &sim_commands(handle)->scope;
    record_use(handle, SIM_END_QUERY, pool, index, 0);
    if (scope->statistics != SIM_OBJECT(sim_query_pool, pool))
        return;
    sim_check(scope->statistics_in_pass || !scope->in_pass, "query_crosses_subpass",
              "begun outside");
    scope->statistics = NULL;
}

static void record_reset(VkCommandBuffer handle, VkQueryPool pool, uint32_t first, uint32_t count)
{
    sim_check(!sim_commands(handle)->scope.in_video, "inside_video_coding", "vkCmdResetQueryPool");
    record(handle, pool,
           (struct sim_command){.operation = SIM_RESET,
                                .ticks = sim_config.reset_ticks,
                                .first_query = first,
                                .query_count = count});
}

static void record_copy(VkCommandBuffer handle, VkQueryPool pool, uint32_t first, uint32_t count,
                        VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                        VkQueryResultFlags flags)
{
    record(handle, pool,
           (struct sim_command){.operation = SIM_COPY,
                                .ticks = sim_config.copy_ticks,
                                .flags = flags,
                                .first_query = first,
                                .query_count = count,
                                .buffer = SIM_OBJECT(sim_buffer, buffer),
                                .offset = offset,
                                .stride = stride});
}

static void reset_on_host(VkDevice handle, VkQueryPool pool_handle, uint32_t first, uint32_t count)
{
    struct sim_device *device = sim_device(handle);
    const struct sim_query_pool *pool = SIM_OBJECT(sim_query_pool, pool_handle);
    check_enabled(handle, "hostQueryReset");
    if (!check_range(pool, first, count))
        return;
    pthread_mutex_lock(&device->lock);
    for (struct sim_slot *slot = pool->slots + first; count--; slot++) {
        sim_check(!slot->pending || device->lost, "still_in_use", "a query that the host resets");
        *slot = (struct sim_slot){.state = SIM_UNWRITTEN, .pending = slot->pending};
    }
    pthread_mutex_unlock(&device->lock);
}

struct host_read {
    const struct sim_query_pool *pool;
    uint32_t first, count;
};

static bool none_pending(const struct sim_device *device, const void *context)
{
    const struct host_read *read = context;
    for (uint32_t i = 0; i < read->count; i++) {
        if (read->pool->slots[read->first + i].pending)
            return false;
    }
    return true;
}

static VkResult read_on_host(VkDevice handle, VkQueryPool pool_handle, uint32_t first,
                             uint32_t count, size_t size, void *out, VkDeviceSize stride,
                             VkQueryResultFlags flags)
{
    sim_block("vkGetQueryPoolResults");
    struct sim_device *device = sim_device(handle);
    const struct sim_query_pool *pool = SIM_OBJECT(sim_query_pool, pool_handle);
    bool waits = flags & VK_QUERY_RESULT_WAIT_BIT;
    if (!check_range(pool, first, count))
        return VK_ERROR_UNKNOWN;
    if (sim_wait(device, "vkGetQueryPoolResults", waits ? UINT64_MAX : 0, none_pending,
                 &(struct host_read){pool, first, count}) == VK_ERROR_DEVICE_LOST)
        return VK_ERROR_DEVICE_LOST;

    VkResult result = VK_SUCCESS;
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < count; i++) {
        if (!sim_write_results(pool, first + i, flags, (unsigned char *)out + i * stride))
            result = VK_NOT_READY;
    }
    pthread_mutex_unlock(&device->lock);
    return result;
}

const struct sim_entry sim_query_entries[] = {
    SIM_LIFETIME(pool, QueryPool),
    SIM_CORE(vkCmdWriteTimestamp, write_timestamp),
    SIM_CORE(vkCmdBeginQuery, begin_query),
    SIM_CORE(vkCmdEndQuery, end_query),
    SIM_CORE(vkCmdResetQueryPool, record_reset),
    SIM_CORE(vkCmdCopyQueryPoolResults, record_copy),
    SIM_CORE(vkGetQueryPoolResults, read_on_host),
    SIM_PROMOTED(2, "VK_EXT_host_query_reset", vkResetQueryPool, EXT, reset_on_host),
    SIM_PROMOTED(3, "VK_KHR_synchronization2", vkCmdWriteTimestamp2, KHR, write_timestamp2),
    {0},
};
