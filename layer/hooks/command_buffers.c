/* Hooks for the life of command pools and buffers. */
#include "generated/hooks.h"

#include "layer/recording/recorder.h"
#include "layer/recording/secondaries.h"

static struct command_pool *find_pool(struct device *device, VkCommandPool handle)
{
    return handle_map_pointer(&device->objects.command_pools, HANDLE_KEY(handle));
}

VkResult on_CreateCommandPool(struct device *device, PFN_vkCreateCommandPool next,
                              const VkCommandPoolCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkCommandPool *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result != VK_SUCCESS || info->queueFamilyIndex >= device->family_count)
        return result;
    struct command_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return result;
    pool->family = &device->families[info->queueFamilyIndex];
    pool->is_protected = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
    if (!handle_map_add(&device->objects.command_pools, HANDLE_KEY(*handle), (uintptr_t)pool))
        free(pool);
    return result;
}

VkResult on_ResetCommandPool(struct device *device, PFN_vkResetCommandPool next,
                             VkCommandPool handle, VkCommandPoolResetFlags flags)
{
    VkResult result = next(device->handle, handle, flags);
    struct command_pool *pool = result == VK_SUCCESS ? find_pool(device, handle) : NULL;
    for (struct command_buffer *cb = pool ? pool->buffers : NULL; cb; cb = cb->next_in_pool)
        command_buffer_reset(cb);
    return result;
}

void on_DestroyCommandPool(struct device *device, PFN_vkDestroyCommandPool next,
                           VkCommandPool handle, const VkAllocationCallbacks *allocator)
{
    uint64_t pool = handle_map_remove(&device->objects.command_pools, HANDLE_KEY(handle));
    if (pool)
        command_pool_free((void *)(uintptr_t)pool);
    next(device->handle, handle, allocator);
}

VkResult on_AllocateCommandBuffers(struct device *device, PFN_vkAllocateCommandBuffers next,
                                   const VkCommandBufferAllocateInfo *info,
                                   VkCommandBuffer *handles)
{
    VkResult result = next(device->handle, info, handles);
    struct command_pool *pool = result == VK_SUCCESS ? find_pool(device, info->commandPool) : NULL;
    for (uint32_t i = 0; pool && i < info->commandBufferCount; i++)
        command_buffer_add(pool, handles[i], info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    return result;
}

void on_FreeCommandBuffers(struct device *device, PFN_vkFreeCommandBuffers next, VkCommandPool pool,
                           uint32_t count, const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        struct command_buffer *cb = handles[i] ? command_buffer_find(handles[i]) : NULL;
        if (cb)
            command_buffer_remove(cb);
    }
    next(device->handle, pool, count, handles);
}

VkResult on_BeginCommandBuffer(struct command_buffer *cb, PFN_vkBeginCommandBuffer next,
                               const VkCommandBufferBeginInfo *info)
{
    VkResult result = next(cb->handle, info);
    if (result == VK_SUCCESS)
        recorder_begin(cb, info);
    return result;
}

VkResult on_EndCommandBuffer(struct command_buffer *cb, PFN_vkEndCommandBuffer next)
{
    uint64_t call_ns = recorder_now_ns(cb);
    recorder_end(cb);
    VkResult result = next(cb->handle);
    if (cb->recording)
        stopwatch_stop(&cb->recording->stopwatch, call_ns, recorder_now_ns(cb));
    return result;
}

VkResult on_ResetCommandBuffer(struct command_buffer *cb, PFN_vkResetCommandBuffer next,
                               VkCommandBufferResetFlags flags)
{
    VkResult result = next(cb->handle, flags);
    if (result == VK_SUCCESS)
        command_buffer_reset(cb);
    return result;
}

void on_CmdExecuteCommands(struct device *device, PFN_vkCmdExecuteCommands next,
                           VkCommandBuffer handle, uint32_t count, const VkCommandBuffer *children)
{
    (void)device;
    secondaries_execute(next, handle, count, children);
}
