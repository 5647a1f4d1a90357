/* Submission, and the checks that need a whole batch. */
#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/public.h"
#include "tests/sim/driver/query.h"
#include "tests/sim/driver/queue.h"

#include <utlist.h>

/* One call's batches, which are queued together or not at all. */
struct call {
    struct sim_queue *queue;
    struct sim_batch *batches;
    bool programs; /* the program made it, though a layer may have added to it */
};

static struct sim_batch *add_batch(struct call *call, const void *chain)
{
    if (sim_find(chain, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT)) {
        sim_check(sim_enabled(call->queue->device, "VK_EXT_frame_boundary"), "not_enabled",
                  "VK_EXT_frame_boundary");
        sim_log("frame_boundary");
    }
    struct sim_batch *batch = sim_allocate(sizeof *batch);
    DL_APPEND(call->batches, batch);
    return batch;
}

static struct sim_semaphore_use use_semaphore(struct call *call, VkSemaphore handle, uint64_t value)
{
    struct sim_signal *semaphore = SIM_OBJECT(sim_signal, handle);
    call->programs |= !semaphore->object.added;
    return (struct sim_semaphore_use){semaphore, value};
}

static void add_commands(struct call *call, struct sim_batch *batch,
                         struct sim_command_buffer *buffer)
{
    bool protected_pool = buffer->pool->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
    sim_check(buffer->pool->family == call->queue->family, "wrong_family", "a command buffer");
    sim_check(protected_pool == batch->protected_work, "protection_differs", "a command buffer");
    if (!sim_check(buffer->state == SIM_EXECUTABLE, "not_executable", "a command buffer"))
        return;
    call->programs |= !buffer->object.added;

    struct sim_command edge = {
        .operation = SIM_ENTER, .added = buffer->object.added, .object = &buffer->object};
    SIM_PUSH(batch->commands, edge);
    for (size_t i = 0; i < buffer->commands.count; i++) {
        const struct sim_command *command = &buffer->commands.items[i];
        struct sim_command_buffer *secondary = (struct sim_command_buffer *)command->object;
        if (command->operation != SIM_EXECUTE)
            SIM_PUSH(batch->commands, *command);
        else if (sim_check(secondary->recording == command->recording, "not_executable",
                           "a secondary"))
            add_commands(call, batch, secondary);
    }
    edge.operation = SIM_LEAVE;
    SIM_PUSH(batch->commands, edge);
}

static void check_suspensions(const struct sim_batch *batch)
{
    bool suspended = false;
    for (size_t i = 0; i < batch->commands.count; i++) {
        const struct sim_command *command = &batch->commands.items[i];
        const char *name = sim_operation_name(command->operation);
        if (command->operation == SIM_BEGIN_PASS) {
            sim_check(suspended == ((command->flags & VK_RENDERING_RESUMING_BIT) != 0),
                      "suspension_broken", name);
            suspended = false;
        } else if (command->operation == SIM_ENTER || command->operation == SIM_LEAVE) {
            sim_check(!suspended || !command->added, "inside_suspension", "a command buffer");
        } else {
            sim_check(!suspended, "inside_suspension", name);
            if (command->operation == SIM_END_PASS)
                suspended = command->flags & VK_RENDERING_SUSPENDING_BIT;
        }
    }
    sim_check(!suspended, "suspension_broken", "the batch ends");
}

static void hold_resources(const struct sim_batch *batch)
{
    for (size_t i = 0; i < batch->commands.count; i++) {
        const struct sim_command *command = &batch->commands.items[i];
        sim_hold_slots(command);
        if (command->operation != SIM_ENTER)
            continue;
        struct sim_command_buffer *buffer = (struct sim_command_buffer *)command->object;
        sim_check(!buffer->pending || buffer->usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                  "still_in_use", "a command buffer that is submitted again");
        buffer->pending++;
        if (buffer->usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)
            buffer->state = SIM_INVALID;
    }
}

static VkResult decide_result(struct call *call)
{
    struct sim_device *device = call->queue->device;
    if (device->lost)
        return VK_ERROR_DEVICE_LOST;
    if (!call->programs) {
        sim_log("added vkQueueSubmit");
        return sim_fails(true, "vkQueueSubmit") ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
    }
    device->program_submits++;
    call->batches->loses_device = device->program_submits == sim_config.lose_at_submit;
    return device->program_submits == sim_config.fail_submit ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                             : VK_SUCCESS;
}

static VkResult finish_call(struct call *call, VkFence fence_handle)
{
    struct sim_device *device = call->queue->device;
    struct sim_signal *fence = SIM_OBJECT(sim_signal, fence_handle);
    add_batch(call, NULL)->fence = fence;
    call->programs |= fence && !fence->object.added;
    sim_check(!sim_is_added("vkQueue"), "queue_not_held", "outside the program's call on a queue");

    pthread_mutex_lock(&device->lock);
    VkResult result = decide_result(call);
    if (fence && result == VK_SUCCESS) {
        sim_check(!fence->pending && !fence->value, "fence_not_reset", "vkQueueSubmit");
        fence->pending = true;
    }
    uint64_t now_ticks = sim_now_ticks();
    for (struct sim_batch *batch = call->batches, *next; batch; batch = next) {
        next = batch->next;
        check_suspensions(batch);
        if (result != VK_SUCCESS) {
            sim_free_batch(batch);
            continue;
        }
        hold_resources(batch);
        batch->submitted_ticks = now_ticks;
        DL_APPEND(call->queue->batches, batch);
    }
    pthread_mutex_unlock(&device->lock);
    return result;
}

static void check_device_masks(const VkSubmitInfo *info)
{
    const VkDeviceGroupSubmitInfo *group =
        sim_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    if (!group || !sim_check(group->commandBufferCount == info->commandBufferCount &&
                                 group->waitSemaphoreCount == info->waitSemaphoreCount &&
                                 group->signalSemaphoreCount == info->signalSemaphoreCount,
                             "device_masks_differ", "in number"))
        return;
    for (uint32_t i = 0; i < group->commandBufferCount; i++) {
        if (!sim_commands(info->pCommandBuffers[i])->object.added)
            sim_log("device_mask %u", group->pCommandBufferDeviceMasks[i]);
    }
}

static uint64_t value_at(uint32_t index, const uint64_t *values, uint32_t count)
{
    return index < count ? values[index] : 0;
}

static void add_semaphores(struct call *call, struct sim_batch *batch, const VkSubmitInfo *info)
{
    static const VkTimelineSemaphoreSubmitInfo none;
    const VkTimelineSemaphoreSubmitInfo *values =
        sim_find(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    if (!values)
        values = &none;
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++) {
        uint64_t value = value_at(i, values->pWaitSemaphoreValues, values->waitSemaphoreValueCount);
        SIM_PUSH(batch->waits, use_semaphore(call, info->pWaitSemaphores[i], value));
    }
    for (uint32_t i = 0; i < info->signalSemaphoreCount; i++) {
        uint64_t value =
            value_at(i, values->pSignalSemaphoreValues, values->signalSemaphoreValueCount);
        SIM_PUSH(batch->signals, use_semaphore(call, info->pSignalSemaphores[i], value));
    }
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    struct call call = {.queue = (struct sim_queue *)queue};
    for (const VkSubmitInfo *info = infos; count--; info++) {
        struct sim_batch *batch = add_batch(&call, info->pNext);
        const VkProtectedSubmitInfo *protection =
            sim_find(info->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
        batch->protected_work = protection && protection->protectedSubmit;
        check_device_masks(info);
        add_semaphores(&call, batch, info);
        for (uint32_t i = 0; i < info->commandBufferCount; i++)
            add_commands(&call, batch, sim_commands(info->pCommandBuffers[i]));
    }
    return finish_call(&call, fence);
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence)
{
    struct call call = {.queue = (struct sim_queue *)queue};
    for (const VkSubmitInfo2 *info = infos; count--; info++) {
        struct sim_batch *batch = add_batch(&call, info->pNext);
        batch->protected_work = info->flags & VK_SUBMIT_PROTECTED_BIT;
        for (uint32_t i = 0; i < info->waitSemaphoreInfoCount; i++) {
            const VkSemaphoreSubmitInfo *wait = &info->pWaitSemaphoreInfos[i];
            SIM_PUSH(batch->waits, use_semaphore(&call, wait->semaphore, wait->value));
        }
        for (uint32_t i = 0; i < info->signalSemaphoreInfoCount; i++) {
            const VkSemaphoreSubmitInfo *signal = &info->pSignalSemaphoreInfos[i];
            SIM_PUSH(batch->signals, use_semaphore(&call, signal->semaphore, signal->value));
        }
        for (uint32_t i = 0; i < info->commandBufferInfoCount; i++) {
            const VkCommandBufferSubmitInfo *entry = &info->pCommandBufferInfos[i];
            struct sim_command_buffer *buffer = sim_commands(entry->commandBuffer);
            if (entry->deviceMask && !buffer->object.added)
                sim_log("device_mask %u", entry->deviceMask);
            add_commands(&call, batch, buffer);
        }
    }
    return finish_call(&call, fence);
}

static VkResult bind_sparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *infos,
                            VkFence fence)
{
    struct call call = {.queue = (struct sim_queue *)queue, .programs = true};
    for (const VkBindSparseInfo *info = infos; count--; info++) {
        add_semaphores(&call, add_batch(&call, info->pNext),
                       &(VkSubmitInfo){.pNext = info->pNext,
                                       .waitSemaphoreCount = info->waitSemaphoreCount,
                                       .pWaitSemaphores = info->pWaitSemaphores,
                                       .signalSemaphoreCount = info->signalSemaphoreCount,
                                       .pSignalSemaphores = info->pSignalSemaphores});
    }
    return finish_call(&call, fence);
}

VkResult sim_submit_present(VkQueue handle, const VkPresentInfoKHR *info,
                            struct sim_present present)
{
    struct call call = {.queue = (struct sim_queue *)handle, .programs = true};
    struct sim_batch *batch = add_batch(&call, info->pNext);
    batch->present = present;
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        SIM_PUSH(batch->waits, use_semaphore(&call, info->pWaitSemaphores[i], 0));
    return finish_call(&call, VK_NULL_HANDLE);
}

const struct sim_entry sim_submit_entries[] = {
    SIM_CORE(vkQueueSubmit, submit),
    SIM_CORE(vkQueueBindSparse, bind_sparse),
    SIM_PROMOTED(3, "VK_KHR_synchronization2", vkQueueSubmit2, KHR, submit2),
    {0},
};
