#include "layer/submission/own_commands.h"

#include "core/base/order.h"
#include "layer/recording/stamps.h"

/* The barrier covers only our buffer, so that it orders none of the program's own writes. */
static void follow_copies(const struct device *device, VkCommandBuffer handle,
                          const struct readback_slice *results, VkPipelineStageFlags stage,
                          VkAccessFlags access)
{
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
    device->next.CmdPipelineBarrier(handle, VK_PIPELINE_STAGE_TRANSFER_BIT, stage, 0, 0, NULL, 1,
                                    &barrier, 0, NULL);
}

static void record_copy(const struct family *family, VkCommandBuffer handle,
                        const struct own_command *copy, const struct readback_slice *results)
{
    const struct device *device = family->device;
    bool must_be_short =
        (device->quirks & QUIRK_DRAWN_COPIES) && !(family->flags & VK_QUEUE_GRAPHICS_BIT);
    uint32_t most = must_be_short ? UNDRAWN_COPY_MAX_QUERIES : copy->count;
    VkDeviceSize stride = query_words(copy->kind) * sizeof(uint64_t);
    VkDeviceSize offset = (results->offset_words + copy->offset_words) * sizeof(uint64_t);
    for (uint32_t done = 0; done < copy->count; done += most)
        device->next.CmdCopyQueryPoolResults(
            handle, copy->pool, copy->first + done, (uint32_t)lesser(most, copy->count - done),
            results->block->buffer.handle, offset + done * stride, stride,
            RESULT_FLAGS | (copy->verb == VERB_COPY ? VK_QUERY_RESULT_WAIT_BIT : 0));
}

static void record_command(const struct family *family, VkCommandBuffer handle,
                           const struct own_command *command, const struct readback_slice *results)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const struct device *device = family->device;
    switch (command->verb) {
    case VERB_RESET:
        device->next.CmdResetQueryPool(handle, command->pool, command->first, command->count);
        break;
    case VERB_STAMP_AFTER_WORK:
        stamp_await_dispatches(family, handle);
        /* fall through */
    case VERB_STAMP:
        stamp_write(&device->next, handle, command->pool, command->first, device->stamp_repeats, 1);
        stamp_isolate(device, handle);
        break;
    case VERB_HOLD_WORK:
        device->next.CmdPipelineBarrier(handle, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
        break;
    case VERB_FOLLOW_COPIES:
        follow_copies(device, handle, results, VK_PIPELINE_STAGE_TRANSFER_BIT,
                      VK_ACCESS_TRANSFER_WRITE_BIT);
        break;
    case VERB_SHOW_RESULTS:
        follow_copies(device, handle, results, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
        if (device->counting.abilities.stages)
            counters_show_to_host(device, handle);
        break;
    default:
        record_copy(family, handle, command, results);
    }
}

const struct own_command *own_commands_record(const struct family *family, VkCommandBuffer handle,
                                              VkCommandBufferUsageFlags usage,
                                              const struct own_command *commands,
                                              const struct readback_slice *results)
{
    const struct device_functions *next = &family->device->next;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = usage};
    if (next->BeginCommandBuffer(handle, &begin) != VK_SUCCESS)
        return NULL;
    do
        record_command(family, handle, commands, results);
    while (!commands++->ends_buffer);
    return next->EndCommandBuffer(handle) == VK_SUCCESS ? commands : NULL;
}
