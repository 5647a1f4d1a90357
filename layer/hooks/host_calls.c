/* Hooks that only time a call for host.csv. */
#include "generated/hooks.h"

#include "layer/device/device.h"
#include "layer/submission/host_call.h"
#include "layer/submission/queue.h"

static VkResult end_wait(struct device *device, struct host_call *call, bool may_wait,
                         VkResult result)
{
    return (may_wait ? host_call_end : host_call_end_if_slow)(device, call, result);
}

VkResult on_WaitForFences(struct device *device, PFN_vkWaitForFences next, uint32_t count,
                          const VkFence *fences, VkBool32 all, uint64_t timeout_ns)
{
    struct host_call call = host_call_begin(device, HOST_WAIT, "vkWaitForFences", count);
    return end_wait(device, &call, timeout_ns > 0,
                    next(device->handle, count, fences, all, timeout_ns));
}

VkResult on_WaitSemaphores(struct device *device, PFN_vkWaitSemaphores next,
                           const VkSemaphoreWaitInfo *info, uint64_t timeout_ns)
{
    struct host_call call =
        host_call_begin(device, HOST_WAIT, "vkWaitSemaphores", info->semaphoreCount);
    return end_wait(device, &call, timeout_ns > 0, next(device->handle, info, timeout_ns));
}

VkResult on_WaitForPresentKHR(struct device *device, PFN_vkWaitForPresentKHR next,
                              VkSwapchainKHR swapchain, uint64_t id, uint64_t timeout_ns)
{
    struct host_call call = host_call_begin(device, HOST_WAIT, "vkWaitForPresentKHR", 1);
    return end_wait(device, &call, timeout_ns > 0, next(device->handle, swapchain, id, timeout_ns));
}

VkResult on_WaitForPresent2KHR(struct device *device, PFN_newerWaitForPresent2KHR next,
                               uint64_t swapchain, const void *wait_info)
{
    const VkPresentWait2InfoKHR *info = wait_info;
    struct host_call call = host_call_begin(device, HOST_WAIT, "vkWaitForPresent2KHR", 1);
    return end_wait(device, &call, info->timeout > 0, next(device->handle, swapchain, info));
}

VkResult on_QueueWaitIdle(struct device *device, PFN_vkQueueWaitIdle next, VkQueue handle)
{
    struct host_call call = host_call_begin(device, HOST_WAIT, "vkQueueWaitIdle", 0);
    VkResult result = host_call_end(device, &call, next(handle));
    struct queue *queue = queue_find(device, handle);
    if (queue && result == VK_SUCCESS)
        idle_wait_note(&queue->idle_wait, &call);
    return result;
}

VkResult on_DeviceWaitIdle(struct device *device, PFN_vkDeviceWaitIdle next)
{
    struct host_call call = host_call_begin(device, HOST_WAIT, "vkDeviceWaitIdle", 0);
    VkResult result = host_call_end(device, &call, next(device->handle));
    for (size_t i = 0; result == VK_SUCCESS && i < device->queue_count; i++)
        idle_wait_note(&device->queues[i].idle_wait, &call);
    return result;
}

VkResult on_GetQueryPoolResults(struct device *device, PFN_vkGetQueryPoolResults next,
                                VkQueryPool pool, uint32_t first, uint32_t count, size_t bytes,
                                void *results, VkDeviceSize stride, VkQueryResultFlags flags)
{
    struct host_call call = host_call_begin(device, HOST_WAIT, "vkGetQueryPoolResults", 0);
    return end_wait(device, &call, flags & VK_QUERY_RESULT_WAIT_BIT,
                    next(device->handle, pool, first, count, bytes, results, stride, flags));
}

VkResult on_AllocateMemory(struct device *device, PFN_vkAllocateMemory next,
                           const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                           VkDeviceMemory *memory)
{
    struct host_call call = host_call_begin(device, HOST_ALLOCATION, "vkAllocateMemory", 0);
    call.bytes = info->allocationSize;
    return host_call_end(device, &call, next(device->handle, info, allocator, memory));
}
