/* Hooks for the program's own queries, and for the other commands that limit where ours can go. */
#include "generated/hooks.h"

#include "layer/recording/statistics_query.h"
#include "layer/recording/work.h"

VkResult on_CreateQueryPool(struct device *device, PFN_vkCreateQueryPool next,
                            const VkQueryPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkQueryPool *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result == VK_SUCCESS && info->queryType != VK_QUERY_TYPE_PIPELINE_STATISTICS)
        handle_map_add(&device->objects.other_query_pools, HANDLE_KEY(*handle), 1);
    return result;
}

void on_DestroyQueryPool(struct device *device, PFN_vkDestroyQueryPool next, VkQueryPool handle,
                         const VkAllocationCallbacks *allocator)
{
    handle_map_remove(&device->objects.other_query_pools, HANDLE_KEY(handle));
    next(device->handle, handle, allocator);
}

void on_CmdBeginQuery(struct command_buffer *cb, PFN_vkCmdBeginQuery next, VkQueryPool pool,
                      uint32_t query, VkQueryControlFlags flags)
{
    statistics_yield(cb, pool);
    next(cb->handle, pool, query, flags);
}

void on_CmdEndQuery(struct command_buffer *cb, PFN_vkCmdEndQuery next, VkQueryPool pool,
                    uint32_t query)
{
    statistics_reclaim(cb, pool);
    next(cb->handle, pool, query);
}

void on_CmdBeginQueryIndexedEXT(struct command_buffer *cb, PFN_vkCmdBeginQueryIndexedEXT next,
                                VkQueryPool pool, uint32_t query, VkQueryControlFlags flags,
                                uint32_t index)
{
    statistics_yield(cb, pool);
    next(cb->handle, pool, query, flags, index);
}

void on_CmdEndQueryIndexedEXT(struct command_buffer *cb, PFN_vkCmdEndQueryIndexedEXT next,
                              VkQueryPool pool, uint32_t query, uint32_t index)
{
    statistics_reclaim(cb, pool);
    next(cb->handle, pool, query, index);
}

void on_CmdResetQueryPool(struct command_buffer *cb, PFN_vkCmdResetQueryPool next, VkQueryPool pool,
                          uint32_t first, uint32_t count)
{
    recorder_chore(cb);
    next(cb->handle, pool, first, count);
}

void on_CmdCopyQueryPoolResults(struct command_buffer *cb, PFN_vkCmdCopyQueryPoolResults next,
                                VkQueryPool pool, uint32_t first, uint32_t count, VkBuffer buffer,
                                VkDeviceSize offset, VkDeviceSize stride, VkQueryResultFlags flags)
{
    recorder_chore(cb);
    next(cb->handle, pool, first, count, buffer, offset, stride, flags);
}

void on_CmdCopyQueryPoolResultsToMemoryKHR(struct command_buffer *cb,
                                           PFN_newerCmdCopyQueryPoolResultsToMemoryKHR next,
                                           uint64_t pool, uint32_t first, uint32_t count,
                                           const void *range, uint32_t range_flags, uint32_t flags)
{
    recorder_chore(cb);
    next(cb->handle, pool, first, count, range, range_flags, flags);
}

void on_CmdBeginVideoCodingKHR(struct command_buffer *cb, PFN_vkCmdBeginVideoCodingKHR next,
                               const VkVideoBeginCodingInfoKHR *info)
{
    recorder_chore(cb);
    next(cb->handle, info);
}

void on_CmdSetEvent(struct command_buffer *cb, PFN_vkCmdSetEvent next, VkEvent event,
                    VkPipelineStageFlags stages)
{
    recorder_signal(cb);
    next(cb->handle, event, stages);
}

void on_CmdSetEvent2(struct command_buffer *cb, PFN_vkCmdSetEvent2 next, VkEvent event,
                     const VkDependencyInfo *dependency)
{
    recorder_signal(cb);
    next(cb->handle, event, dependency);
}

void on_CmdResetEvent(struct command_buffer *cb, PFN_vkCmdResetEvent next, VkEvent event,
                      VkPipelineStageFlags stages)
{
    on_CmdSetEvent(cb, next, event, stages);
}

void on_CmdResetEvent2(struct command_buffer *cb, PFN_vkCmdResetEvent2 next, VkEvent event,
                       VkPipelineStageFlags2 stages)
{
    recorder_signal(cb);
    next(cb->handle, event, stages);
}

void on_CmdBeginConditionalRenderingEXT(struct command_buffer *cb,
                                        PFN_vkCmdBeginConditionalRenderingEXT next,
                                        const VkConditionalRenderingBeginInfoEXT *info)
{
    work_set_conditional(cb, true);
    next(cb->handle, info);
}

void on_CmdBeginConditionalRendering2EXT(struct command_buffer *cb,
                                         PFN_newerCmdBeginConditionalRendering2EXT next,
                                         const void *info)
{
    work_set_conditional(cb, true);
    next(cb->handle, info);
}

void on_CmdEndConditionalRenderingEXT(struct command_buffer *cb,
                                      PFN_vkCmdEndConditionalRenderingEXT next)
{
    work_set_conditional(cb, false);
    next(cb->handle);
}
