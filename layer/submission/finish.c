#include "layer/submission/finish.h"

#include "layer/submission/queue.h"

static bool need_fence(const struct device *device, struct submission *submission)
{
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    if (!submission->fence &&
        device->next.CreateFence(device->handle, &info, NULL, &fence) == VK_SUCCESS)
        submission->fence = fence;
    return submission->fence != VK_NULL_HANDLE;
}

static bool need_semaphore(const struct device *device, struct queue *queue)
{
    static const VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    static const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0};
    VkSemaphore semaphore;
    if (!queue->semaphore && device->wait_for_semaphores &&
        device->next.CreateSemaphore(device->handle, &info, NULL, &semaphore) == VK_SUCCESS)
        queue->semaphore = semaphore;
    return queue->semaphore != VK_NULL_HANDLE;
}

bool finish_arrange(struct submission *submission, struct submit_call *rewritten,
                    struct arena *arena)
{
    struct queue *queue = submission->queue;
    const struct device *device = queue->family->device;
    struct finish finish = {queue->last_serial + 1, VK_NULL_HANDLE};
    if (!rewritten->fence || !need_semaphore(device, queue) ||
        !submit_call_add_signal(rewritten, (struct semaphore_use){queue->semaphore, finish.serial},
                                arena)) {
        if (!need_fence(device, submission))
            return false;
        finish.fence = submission->fence;
        if (!rewritten->fence)
            rewritten->fence = finish.fence;
    }
    submission->finish = finish;
    atomic_store_explicit(&queue->last_serial, finish.serial, memory_order_relaxed);
    return true;
}

void finish_follow(struct submission *submission, const struct submit_call *rewritten)
{
    struct queue *queue = submission->queue;
    struct device *device = queue->family->device;
    VkFence fence = submission->finish.fence;
    submission->added_submit = fence && fence != rewritten->fence;
    submission->will_signal =
        !submission->added_submit ||
        device_check(device, device->next.QueueSubmit(queue->handle, 0, NULL, fence)) == VK_SUCCESS;
    if (!submission->will_signal)
        submission->finish.fence = VK_NULL_HANDLE;
}

/* A wait for one value, and not a look at the counter, which could tell validation beneath us of a
 * batch whose submit call has not yet returned. */
static VkResult ask_driver(const struct queue *queue, struct finish finish)
{
    const struct device *device = queue->family->device;
    if (finish.fence)
        return device->next.GetFenceStatus(device->handle, finish.fence);
    VkSemaphore semaphore = queue->semaphore;
    VkSemaphoreWaitInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                .semaphoreCount = 1,
                                .pSemaphores = &semaphore,
                                .pValues = &finish.serial};
    return semaphore ? device->wait_for_semaphores(device->handle, &info, 0) : VK_NOT_READY;
}

bool finish_is_reached_locked(struct queue *queue, struct finish finish)
{
    struct device *device = queue->family->device;
    if (finish.serial <= queue->finished_serial)
        return true;
    if (device_check(device, ask_driver(queue, finish)) != VK_SUCCESS && !device->lost)
        return false;
    queue->finished_serial = finish.serial;
    return true;
}

bool finish_is_known_reached(struct queue *queue, struct finish finish)
{
    if (finish.serial <= queue->finished_serial)
        return true;
    struct os_lock *lock = &queue->family->device->collector.signal_lock;
    if (!os_lock_try(lock))
        return false;
    bool finished = finish_is_reached_locked(queue, finish);
    os_lock_release(lock);
    return finished;
}
