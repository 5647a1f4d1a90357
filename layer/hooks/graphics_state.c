/* Hooks for QUIRK_EARLY_STATE alone: the graphics state, besides shaders, that a compute query is
 * known to spoil. */
#include "generated/hooks.h"

#include "layer/recording/command_buffer.h"

void on_CmdBindVertexBuffers2(struct command_buffer *cb, PFN_vkCmdBindVertexBuffers2 next,
                              uint32_t first, uint32_t count, const VkBuffer *buffers,
                              const VkDeviceSize *offsets, const VkDeviceSize *sizes,
                              const VkDeviceSize *strides)
{
    cb->state.has_graphics_state = true;
    next(cb->handle, first, count, buffers, offsets, sizes, strides);
}

void on_CmdPushConstants(struct command_buffer *cb, PFN_vkCmdPushConstants next,
                         VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset_bytes,
                         uint32_t size_bytes, const void *values)
{
    cb->state.has_graphics_state |= stages != VK_SHADER_STAGE_COMPUTE_BIT;
    next(cb->handle, layout, stages, offset_bytes, size_bytes, values);
}

void on_CmdBindDescriptorSets(struct command_buffer *cb, PFN_vkCmdBindDescriptorSets next,
                              VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
                              uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count,
                              const uint32_t *offsets)
{
    cb->state.has_graphics_state |= point == VK_PIPELINE_BIND_POINT_GRAPHICS;
    next(cb->handle, point, layout, first, count, sets, offset_count, offsets);
}

void on_CmdPushDescriptorSetKHR(struct command_buffer *cb, PFN_vkCmdPushDescriptorSetKHR next,
                                VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set,
                                uint32_t count, const VkWriteDescriptorSet *writes)
{
    cb->state.has_graphics_state |= point == VK_PIPELINE_BIND_POINT_GRAPHICS;
    next(cb->handle, point, layout, set, count, writes);
}

/* Only the template knows its bind point. */
void on_CmdPushDescriptorSetWithTemplateKHR(struct command_buffer *cb,
                                            PFN_vkCmdPushDescriptorSetWithTemplateKHR next,
                                            VkDescriptorUpdateTemplate pattern,
                                            VkPipelineLayout layout, uint32_t set, const void *data)
{
    cb->state.has_graphics_state = true;
    next(cb->handle, pattern, layout, set, data);
}
