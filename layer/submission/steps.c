#include "layer/submission/steps.h"

#include "layer/submission/queue.h"

/* The barrier covers only our buffer, so that it orders none of the program's own writes. */
static void follow_copies(const struct submission *submission, VkCommandBuffer handle,
                          VkPipelineStageFlags stage, VkAccessFlags access)
{
    const struct readback_slice *results = &submission->results;
    VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = access,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .buffer = results->block->buffer.handle,
        .offset = results->offset_words * sizeof(uint64_t),
        .size = results->size_words * sizeof(uint64_t),
    };
    submission->queue->family->device->next.CmdPipelineBarrier(
        handle, VK_PIPELINE_STAGE_TRANSFER_BIT, stage, 0, 0, NULL, 1, &barrier, 0, NULL);
}

static void record_copies(const struct submission *submission, const struct step *step)
{
    const struct readback_slice *results = &submission->results;
    /* Our fence has ordered the slice's last use already, but validation beneath us loses track of
     * fences once a batch has waited before its signal. */
    if (submission->queue->has_waited_before_signal)
        follow_copies(submission, step->handle, VK_PIPELINE_STAGE_TRANSFER_BIT,
                      VK_ACCESS_TRANSFER_WRITE_BIT);
    for (uint32_t i = step->first_flight; i < step->end_flight; i++) {
        const struct flight *flight = &submission->flights.items[i];
        if (flight->copied)
            query_set_copy(&flight->recording->queries, submission->queue->family, step->handle,
                           results->block->buffer.handle,
                           results->offset_words + flight->offset_words);
    }
    follow_copies(submission, step->handle, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

static void record_outer_stamp(const struct family *family, const struct step *step)
{
    const struct query_chunk *chunk = step->fresh_chunk;
    if (chunk)
        family->device->next.CmdResetQueryPool(step->handle, chunk->pool, chunk->first,
                                               chunk->queries);
    if (step->outer_stamp.pool)
        query_write_stamp(family->device, step->handle, step->outer_stamp, 1, false);
}

static bool record_step(const struct submission *submission, const struct step *step)
{
    const struct device *device = submission->queue->family->device;
    static const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    if (device->next.BeginCommandBuffer(step->handle, &begin) != VK_SUCCESS)
        return false;
    if (step->resets)
        record_outer_stamp(submission->queue->family, step);
    for (uint32_t i = step->first_flight; step->resets && i < step->end_flight; i++) {
        const struct flight *flight = &submission->flights.items[i];
        if (flight->reset)
            query_set_reset(&flight->recording->queries, device, step->handle);
    }
    if (step->stamps && !step->resets)
        query_await_dispatches(submission->queue->family, step->handle);
    if (step->stamps)
        query_write_stamp(device, step->handle, step->stamp, 1, false);
    /* Work that began before a group's first timestamp would be in no lap. Little overlap is lost,
     * as the copy before has waited for the earlier work. */
    if (step->resets && (device->quirks & QUIRK_EAGER_WORK))
        device->next.CmdPipelineBarrier(step->handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 0,
                                        NULL);
    if (step->copies) {
        record_copies(submission, step);
        if (device->counting.abilities.stages)
            counters_show_to_host(device, step->handle);
        record_outer_stamp(submission->queue->family, step);
    }
    return device->next.EndCommandBuffer(step->handle) == VK_SUCCESS;
}

static bool make_fence(struct submission *submission)
{
    const struct device *device = submission->queue->family->device;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    if (device->next.CreateFence(device->handle, &info, NULL, &fence) != VK_SUCCESS)
        return false;
    submission->fence = fence;
    return true;
}

bool steps_record(struct submission *submission, const struct step *steps, size_t count,
                  size_t result_words)
{
    if ((!submission->fence && !make_fence(submission)) ||
        !readback_take(submission->queue->family, result_words, &submission->results))
        return false;
    submission->serial = submission->queue->last_serial + 1;
    atomic_store_explicit(&submission->queue->last_serial, submission->serial,
                          memory_order_relaxed);
    for (size_t i = 0; i < count; i++)
        if (!record_step(submission, &steps[i]))
            return false;
    return true;
}
