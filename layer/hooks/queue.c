/* Hooks for queues. */
#include "generated/hooks.h"

#include "layer/submission/frame_ends.h"
#include "layer/submission/host_call.h"
#include "layer/submission/queue.h"
#include "layer/submission/submit.h"
#include "layer/support/chain.h"

#define STRIP_WORDS 256

void on_GetDeviceQueue(struct device *device, PFN_vkGetDeviceQueue next, uint32_t family,
                       uint32_t index, VkQueue *queue)
{
    next(device->handle, family, index, queue);
    queue_learn(device, family, 0, index, *queue);
}

void on_GetDeviceQueue2(struct device *device, PFN_vkGetDeviceQueue2 next,
                        const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    next(device->handle, info, queue);
    queue_learn(device, info->queueFamilyIndex, info->flags, info->queueIndex, *queue);
}

VkResult on_QueueSubmit(struct device *device, PFN_vkQueueSubmit next, VkQueue queue,
                        uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    return submit(device, queue, &(struct submit_call){next, NULL, count, batches, fence});
}

VkResult on_QueueSubmit2(struct device *device, PFN_vkQueueSubmit2 next, VkQueue queue,
                         uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    return submit(device, queue, &(struct submit_call){NULL, next, count, batches, fence});
}

VkResult on_QueueBindSparse(struct device *device, PFN_vkQueueBindSparse next, VkQueue queue,
                            uint32_t count, const VkBindSparseInfo *batches, VkFence fence)
{
    uint64_t words[STRIP_WORDS];
    struct arena arena = ARENA_OVER(words);
    VkBindSparseInfo *stripped =
        device->strips_frame_boundary && count ? arena_take(&arena, count, sizeof *stripped) : NULL;
    for (uint32_t i = 0; stripped && i < count; i++) {
        stripped[i] = batches[i];
        chain_remove(&arena, &stripped[i].pNext, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    }
    struct host_call call = host_call_begin(device, HOST_SUBMIT, "vkQueueBindSparse", count);
    VkResult result =
        host_call_end(device, &call, next(queue, count, stripped ? stripped : batches, fence));
    arena_reset(&arena);

    uint64_t now_ns = timeline_lock(&device->timeline, device);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        timeline_follow_boundary(&device->timeline, batches[i].pNext, now_ns);
    timeline_unlock(&device->timeline, device);
    return result;
}
