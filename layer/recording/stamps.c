#include "layer/recording/stamps.h"

#define ALL_STAGES VK_PIPELINE_STAGE_ALL_COMMANDS_BIT

/* Of the barriers that make ANV wait for dispatches, this access mask works in every version. */
void stamp_await_dispatches(const struct family *family, VkCommandBuffer handle)
{
    static const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                            .dstAccessMask = VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
    const struct device *device = family->device;
    if ((device->quirks & QUIRK_EARLY_STAMPS) && (family->flags & VK_QUEUE_COMPUTE_BIT))
        device->next.CmdPipelineBarrier(handle, ALL_STAGES, ALL_STAGES, 0, 1, &barrier, 0, NULL, 0,
                                        NULL);
}

void stamp_isolate(const struct device *device, VkCommandBuffer handle)
{
    static const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    if (device->settings.isolate)
        device->next.CmdPipelineBarrier(handle, ALL_STAGES, ALL_STAGES, 0, 1, &barrier, 0, NULL, 0,
                                        NULL);
}
