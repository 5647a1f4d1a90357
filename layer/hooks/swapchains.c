/* Hooks for swapchains: they end frames, and carry out the settings `vsync` and `overlay`. */
#include "generated/hooks.h"

#include "layer/objects/swapchains.h"
#include "layer/overlay/overlay.h"
#include "layer/submission/frame_ends.h"
#include "layer/submission/host_call.h"
#include "layer/submission/semaphores.h"
#include "layer/support/chain.h"

#define CHAIN_WORDS 256

VkResult on_CreateSwapchainKHR(struct device *device, PFN_vkCreateSwapchainKHR next,
                               const VkSwapchainCreateInfoKHR *info,
                               const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain)
{
    uint64_t words[CHAIN_WORDS];
    struct arena arena = ARENA_OVER(words);
    VkSwapchainCreateInfoKHR made = *info;
    VkSwapchainKHR old = info->oldSwapchain;
    VkPresentModeKHR forced = vsync_apply(device, &made, &arena);
    bool is_overlaid = overlay_prepare_swapchain(device, &made);
    VkResult result = next(device->handle, &made, allocator, swapchain);
    if (result != VK_SUCCESS &&
        (made.presentMode != info->presentMode || made.pNext != info->pNext ||
         made.imageUsage != info->imageUsage)) {
        forced = NO_PRESENT_MODE;
        made = *info;
        made.oldSwapchain = VK_NULL_HANDLE; /* even a failed call retires it */
        result = next(device->handle, &made, allocator, swapchain);
    }
    if (result == VK_SUCCESS) {
        swapchain_add(device, *swapchain, &made, forced);
        timeline_replace_swapchain(device, old, *swapchain);
        if (is_overlaid)
            overlay_add_swapchain(device, *swapchain, &made);
    }
    arena_reset(&arena);
    return result;
}

void on_DestroySwapchainKHR(struct device *device, PFN_vkDestroySwapchainKHR next,
                            VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator)
{
    timeline_replace_swapchain(device, swapchain, VK_NULL_HANDLE);
    swapchain_remove(device, swapchain);
    overlay_remove_swapchain(device, swapchain);
    next(device->handle, swapchain, allocator);
}

static VkResult end_acquire(struct device *device, struct host_call *call, VkSemaphore semaphore,
                            VkResult result)
{
    (result == VK_NOT_READY ? host_call_end_if_slow : host_call_end)(device, call, result);
    if (semaphore && (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR))
        semaphore_signal(device, (struct semaphore_use){.handle = semaphore},
                         (struct signaller){.kind = SIGNALLED_BY_SWAPCHAIN});
    return result;
}

VkResult on_AcquireNextImageKHR(struct device *device, PFN_vkAcquireNextImageKHR next,
                                VkSwapchainKHR swapchain, uint64_t timeout_ns,
                                VkSemaphore semaphore, VkFence fence, uint32_t *image)
{
    struct host_call call = host_call_begin(device, HOST_ACQUIRE, "vkAcquireNextImageKHR", 1);
    return end_acquire(device, &call, semaphore,
                       next(device->handle, swapchain, timeout_ns, semaphore, fence, image));
}

VkResult on_AcquireNextImage2KHR(struct device *device, PFN_vkAcquireNextImage2KHR next,
                                 const VkAcquireNextImageInfoKHR *info, uint32_t *image)
{
    struct host_call call = host_call_begin(device, HOST_ACQUIRE, "vkAcquireNextImage2KHR", 1);
    return end_acquire(device, &call, info->semaphore, next(device->handle, info, image));
}

VkResult on_QueuePresentKHR(struct device *device, PFN_vkQueuePresentKHR next, VkQueue queue,
                            const VkPresentInfoKHR *info)
{
    uint64_t words[CHAIN_WORDS];
    struct arena arena = ARENA_OVER(words);
    VkPresentInfoKHR edited = *info;
    if (device->strips_frame_boundary)
        chain_remove(&arena, &edited.pNext, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    swapchains_choose_modes(device, &edited, &arena);
    overlay_draw(device, queue, &edited, &arena);
    struct host_call call =
        host_call_begin(device, HOST_PRESENT, "vkQueuePresentKHR", info->swapchainCount);
    VkResult result = device_check(device, next(queue, &edited));
    host_call_stop(device, &call);
    overlay_follow_present(device, queue, info, &edited, result);
    arena_reset(&arena);

    /* Even if the image is not shown, the frame's work is done. */
    uint64_t now_ns = timeline_lock(&device->timeline, device);
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        semaphore_wait_locked(device, (struct semaphore_use){.handle = info->pWaitSemaphores[i]},
                              NULL, NULL);
    timeline_add_host_call(&device->timeline, &call);
    timeline_present(&device->timeline, info, now_ns);
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        if (info->pSwapchains[i] == device->timeline.swapchain)
            swapchain_publish_mode(device, info->pSwapchains[i]);
    timeline_unlock(&device->timeline, device);
    collector_start(device);
    return result;
}
