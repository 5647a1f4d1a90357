#include "layer/counting/gate.h"

#include "layer/submission/queue.h"

static bool runs_shaders(const struct queue *queue)
{
    return queue->family->flags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
}

volatile uint32_t *gate_word(const struct device *device)
{
    return (volatile uint32_t *)device->counting.memory.blocks[0].words;
}

static bool record_change(const struct device *device, VkCommandBuffer handle)
{
    static const VkCommandBufferBeginInfo begin = {.sType =
                                                       VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    static const VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                            VK_ACCESS_TRANSFER_WRITE_BIT,
                                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    const struct device_functions *next = &device->next;
    if (next->BeginCommandBuffer(handle, &begin) != VK_SUCCESS)
        return false;
    next->CmdPipelineBarrier(handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
    next->CmdFillBuffer(handle, device->counting.memory.blocks[0].handle, 0, sizeof(uint32_t),
                        device->counting.gate.is_open);
    next->CmdPipelineBarrier(handle, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                             &written, 0, NULL, 0, NULL);
    return next->EndCommandBuffer(handle) == VK_SUCCESS;
}

static bool is_another_busy(const struct device *device, const struct queue *queue)
{
    for (const struct queue *other = device->queues; other < device->queues + device->queue_count;
         other++)
        if (other != queue && runs_shaders(other) && other->finished_serial < other->last_serial)
            return true;
    return false;
}

static void change(struct queue *queue, VkQueue handle)
{
    struct device *device = queue->family->device;
    struct window_gate *gate = &device->counting.gate;
    VkCommandBuffer commands =
        family_new_command_buffer(queue->family, &gate->pools[gate->is_open]);
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    bool is_sent = commands && record_change(device, commands) &&
                   device_check(device, device->next.QueueSubmit(handle, 1, &info,
                                                                 VK_NULL_HANDLE)) == VK_SUCCESS;
    if (!is_sent)
        *gate_word(device) = gate->is_open;
    if (!is_sent || is_another_busy(device, queue))
        gate->is_inexact = true;
    gate->keeper = queue;
}

enum passage gate_enter(struct queue *queue, VkQueue handle)
{
    struct device *device = queue->family->device;
    if (!device->counting.abilities.stages || !runs_shaders(queue))
        return PASSAGE_NONE;

    struct window_gate *gate = &device->counting.gate;
    os_lock_take(&device->counting.lock);
    timeline_lock(&device->timeline, device);
    bool was_open = gate->is_open,
         is_open = gate->is_open = device->timeline.window.state == WINDOW_OPEN;
    device->timeline.gated_calls++;
    timeline_unlock(&device->timeline, device);
    if (gate_word(device) && is_open != was_open)
        change(queue, handle);
    else if (gate_word(device) && queue != gate->keeper && *gate_word(device) != is_open)
        gate->is_inexact = true;
    os_lock_release(&device->counting.lock);
    return is_open ? PASSAGE_OPEN : PASSAGE_CLOSED;
}

void gate_leave(struct device *device, enum passage passage)
{
    if (passage == PASSAGE_NONE)
        return;
    timeline_lock(&device->timeline, device);
    device->timeline.gated_calls--;
    timeline_unlock(&device->timeline, device);
}

void gate_check(struct device *device, enum passage passage, const struct batch *batch)
{
    uint64_t first = batch->first_frame + batch->frames_before_work,
             last = batch->last_frame - batch->frames_after_work;
    bool is_inside = first >= batch->measured_from && last < batch->measured_until;
    bool is_outside = last < batch->measured_from || first >= batch->measured_until;
    if ((passage == PASSAGE_OPEN && !is_inside) || (passage == PASSAGE_CLOSED && !is_outside))
        device->counting.gate.is_inexact = true;
}

const char *gate_counts_state(struct device *device)
{
    bool in_flight = device->lost;
    for (uint32_t i = 0; i < device->queue_count; i++)
        in_flight |= device->queues[i].first_pending != NULL;
    struct timeline *timeline = &device->timeline;
    timeline_lock(timeline, device);
    if (device->collector.mail.window.state != WINDOW_CLOSED)
        in_flight |= timeline->gated_calls > 0 || timeline->mail.first;
    timeline_unlock(timeline, device);
    return in_flight ? "in_flight" : device->counting.gate.is_inexact ? "window_edge" : "whole";
}

void window_gate_free(struct device *device)
{
    const struct window_gate *gate = &device->counting.gate;
    for (size_t i = 0; i < COUNT_OF(gate->pools); i++)
        if (gate->pools[i])
            device->next.DestroyCommandPool(device->handle, gate->pools[i], NULL);
}
