#include "tests/sim/driver/sync.h"

#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/queue.h"

SIM_DEFINE_DESTROY(destroy_semaphore, VkSemaphore)
SIM_DEFINE_DESTROY(destroy_event, VkEvent)

void sim_signal_now(struct sim_signal *signal, uint64_t value)
{
    if (!signal)
        return;
    struct sim_device *device = signal->object.device;
    pthread_mutex_lock(&device->lock);
    sim_advance(device);
    sim_set_signal(signal, value, sim_now_ticks());
    sim_advance(device);
    pthread_mutex_unlock(&device->lock);
}

static VkResult create_fence(VkDevice device, const VkFenceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFence *out)
{
    struct sim_signal *fence = sim_create(device, "vkCreateFence", sizeof *fence, 0);
    if (fence)
        fence->value = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    *out = SIM_HANDLE(VkFence, fence);
    return sim_created(fence);
}

static void check_owner(VkFence handle, const char *function)
{
    const struct sim_object *fence = SIM_OBJECT(sim_object, handle);
    sim_check_alive(fence);
    sim_check(fence->added || !sim_is_added(function), "used_programs_fence", function);
}

static void clear_fence(struct sim_device *device, VkFence handle)
{
    struct sim_signal *fence = SIM_OBJECT(sim_signal, handle);
    pthread_mutex_lock(&device->lock);
    sim_check(!fence->pending || device->lost, "still_in_use", "a fence");
    fence->value = 0;
    pthread_mutex_unlock(&device->lock);
}

static void destroy_fence(VkDevice device, VkFence fence, const VkAllocationCallbacks *allocator)
{
    if (fence)
        clear_fence(sim_device(device), fence);
    sim_destroy(SIM_OBJECT(sim_object, fence));
}

static VkResult reset_fences(VkDevice device, uint32_t count, const VkFence *fences)
{
    if (sim_fails(SIM_OBJECT(sim_object, fences[0])->added, "vkResetFences"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        check_owner(fences[i], "vkResetFences");
        clear_fence(sim_device(device), fences[i]);
    }
    return VK_SUCCESS;
}

struct fence_wait {
    const VkFence *fences;
    uint32_t count, needed;
};

static bool fences_signaled(const struct sim_device *device, const void *context)
{
    const struct fence_wait *wait = context;
    uint32_t signaled = 0;
    for (uint32_t i = 0; i < wait->count; i++)
        signaled += SIM_OBJECT(sim_signal, wait->fences[i])->value;
    return signaled >= wait->needed || (device->lost && sim_config.lost_fences_signal);
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences,
                                VkBool32 all, uint64_t timeout_ns)
{
    sim_block("vkWaitForFences");
    for (uint32_t i = 0; i < count; i++)
        check_owner(fences[i], "vkWaitForFences");
    return sim_wait(sim_device(device), "vkWaitForFences", timeout_ns, fences_signaled,
                    &(struct fence_wait){fences, count, all ? count : 1});
}

static VkResult get_fence_status(VkDevice device, VkFence fence)
{
    sim_block("vkGetFenceStatus");
    check_owner(fence, "vkGetFenceStatus");
    VkResult result = sim_wait(sim_device(device), "vkGetFenceStatus", 0, fences_signaled,
                               &(struct fence_wait){&fence, 1, 1});
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

static VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkSemaphore *out)
{
    const VkSemaphoreTypeCreateInfo *type =
        sim_find(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    struct sim_signal *semaphore = sim_create(device, "vkCreateSemaphore", sizeof *semaphore, 0);
    if (semaphore && type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE) {
        sim_check(sim_enabled(sim_device(device), "timelineSemaphore") || !semaphore->object.added,
                  "not_enabled", "timelineSemaphore");
        semaphore->timeline = true;
        semaphore->value = type->initialValue;
    }
    *out = SIM_HANDLE(VkSemaphore, semaphore);
    return sim_created(semaphore);
}

static VkResult signal_semaphore(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    sim_signal_now(SIM_OBJECT(sim_signal, info->semaphore), info->value);
    return VK_SUCCESS;
}

static bool semaphores_reached(const struct sim_device *device, const void *context)
{
    const VkSemaphoreWaitInfo *info = context;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        reached += SIM_OBJECT(sim_signal, info->pSemaphores[i])->value >= info->pValues[i];
    return reached >= (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? 1 : info->semaphoreCount);
}

static VkResult wait_semaphores(VkDevice device, const VkSemaphoreWaitInfo *info,
                                uint64_t timeout_ns)
{
    return sim_wait(sim_device(device), "vkWaitSemaphores", timeout_ns, semaphores_reached, info);
}

static uint64_t read_signal(struct sim_device *device, const struct sim_signal *signal)
{
    pthread_mutex_lock(&device->lock);
    sim_advance(device);
    uint64_t value = signal->value;
    pthread_mutex_unlock(&device->lock);
    return value;
}

static VkResult get_semaphore_value(VkDevice device, VkSemaphore semaphore, uint64_t *out)
{
    sim_block("vkGetSemaphoreCounterValue");
    *out = read_signal(sim_device(device), SIM_OBJECT(sim_signal, semaphore));
    return VK_SUCCESS;
}

static VkResult create_event(VkDevice device, const VkEventCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkEvent *out)
{
    void *event = sim_create(device, "vkCreateEvent", sizeof(struct sim_signal), 0);
    *out = SIM_HANDLE(VkEvent, event);
    return sim_created(event);
}

static VkResult get_event_status(VkDevice device, VkEvent event)
{
    return read_signal(sim_device(device), SIM_OBJECT(sim_signal, event)) ? VK_EVENT_SET
                                                                          : VK_EVENT_RESET;
}

static bool queue_is_idle(const struct sim_device *device, const void *queue)
{
    return !((const struct sim_queue *)queue)->batches;
}

static VkResult wait_for_queue(VkQueue handle)
{
    const struct sim_queue *queue = (struct sim_queue *)handle;
    return sim_wait(queue->device, "vkQueueWaitIdle", UINT64_MAX, queue_is_idle, queue);
}

static bool device_is_idle(const struct sim_device *device, const void *unused)
{
    for (size_t i = 0; i < device->queues.count; i++) {
        if (device->queues.items[i]->batches)
            return false;
    }
    return !device->lost;
}

static VkResult wait_for_device(VkDevice device)
{
    return sim_wait(sim_device(device), "vkDeviceWaitIdle", UINT64_MAX, device_is_idle, NULL);
}

#define TIMELINE "VK_KHR_timeline_semaphore"

const struct sim_entry sim_sync_entries[] = {
    SIM_LIFETIME(fence, Fence),
    SIM_CORE(vkResetFences, reset_fences),
    SIM_CORE(vkWaitForFences, wait_for_fences),
    SIM_CORE(vkGetFenceStatus, get_fence_status),
    SIM_LIFETIME(semaphore, Semaphore),
    SIM_PROMOTED(2, TIMELINE, vkSignalSemaphore, KHR, signal_semaphore),
    SIM_PROMOTED(2, TIMELINE, vkWaitSemaphores, KHR, wait_semaphores),
    SIM_PROMOTED(2, TIMELINE, vkGetSemaphoreCounterValue, KHR, get_semaphore_value),
    SIM_LIFETIME(event, Event),
    SIM_CORE(vkGetEventStatus, get_event_status),
    SIM_CORE(vkQueueWaitIdle, wait_for_queue),
    SIM_CORE(vkDeviceWaitIdle, wait_for_device),
    {0},
};
