/* Hooks for semaphores. */
#include "generated/hooks.h"

#include "layer/device/device.h"
#include "layer/submission/semaphores.h"

VkResult on_CreateSemaphore(struct device *device, PFN_vkCreateSemaphore next,
                            const VkSemaphoreCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkSemaphore *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result == VK_SUCCESS)
        semaphore_add(device, *handle, info);
    return result;
}

void on_DestroySemaphore(struct device *device, PFN_vkDestroySemaphore next, VkSemaphore handle,
                         const VkAllocationCallbacks *allocator)
{
    semaphore_remove(device, handle);
    next(device->handle, handle, allocator);
}

/* Noted first, since the batch that waits could be collected before the call returns. */
VkResult on_SignalSemaphore(struct device *device, PFN_vkSignalSemaphore next,
                            const VkSemaphoreSignalInfo *info)
{
    semaphore_signal(
        device, (struct semaphore_use){info->semaphore, info->value},
        (struct signaller){.kind = SIGNALLED_BY_HOST, .host_ns = device_now_ns(device)});
    os_lock_take(&device->collector.signal_lock);
    VkResult result = next(device->handle, info);
    os_lock_release(&device->collector.signal_lock);
    return result;
}
