/* Commands that a program may look up, as vkd3d-proton does, but that nothing may call. */
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/public.h"
#include "tests/sim/driver/report.h"

static void refuse(void)
{
    sim_fault("not_simulated", "a command that is only for looking up");
}

/* clang-format off */
#define UNUSED(extension, name) {#name, refuse, 0, extension}
/* clang-format on */

const struct sim_entry sim_unused_entries[] = {
    UNUSED("VK_AMD_buffer_marker", vkCmdWriteBufferMarkerAMD),
    UNUSED("VK_AMD_buffer_marker", vkCmdWriteBufferMarker2AMD),
    UNUSED("VK_EXT_conditional_rendering", vkCmdBeginConditionalRenderingEXT),
    UNUSED("VK_EXT_conditional_rendering", vkCmdEndConditionalRenderingEXT),
    UNUSED("VK_EXT_descriptor_buffer", vkCmdBindDescriptorBuffersEXT),
    UNUSED("VK_EXT_descriptor_buffer", vkCmdBindDescriptorBufferEmbeddedSamplersEXT),
    UNUSED("VK_EXT_descriptor_buffer", vkCmdSetDescriptorBufferOffsetsEXT),
    UNUSED("VK_EXT_descriptor_heap", vkCmdBindSamplerHeapEXT),
    UNUSED("VK_EXT_descriptor_heap", vkCmdBindResourceHeapEXT),
    UNUSED("VK_EXT_descriptor_heap", vkCmdPushDataEXT),
    UNUSED("VK_EXT_device_generated_commands", vkCmdExecuteGeneratedCommandsEXT),
    UNUSED("VK_EXT_device_generated_commands", vkCmdPreprocessGeneratedCommandsEXT),
    UNUSED("VK_EXT_device_generated_commands", vkCreateIndirectCommandsLayoutEXT),
    UNUSED("VK_EXT_device_generated_commands", vkDestroyIndirectCommandsLayoutEXT),
    UNUSED("VK_EXT_device_generated_commands", vkGetGeneratedCommandsMemoryRequirementsEXT),
    UNUSED("VK_EXT_mesh_shader", vkCmdDrawMeshTasksIndirectEXT),
    UNUSED("VK_EXT_mesh_shader", vkCmdDrawMeshTasksIndirectCountEXT),
    UNUSED("VK_EXT_transform_feedback", vkCmdBeginQueryIndexedEXT),
    UNUSED("VK_EXT_transform_feedback", vkCmdBeginTransformFeedbackEXT),
    UNUSED("VK_EXT_transform_feedback", vkCmdBindTransformFeedbackBuffersEXT),
    UNUSED("VK_EXT_transform_feedback", vkCmdEndQueryIndexedEXT),
    UNUSED("VK_EXT_transform_feedback", vkCmdEndTransformFeedbackEXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdBeginConditionalRendering2EXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdBeginTransformFeedback2EXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdBindIndexBuffer3KHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdBindTransformFeedbackBuffers2EXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdBindVertexBuffers3KHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdCopyImageToMemoryKHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdCopyMemoryKHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdCopyMemoryToImageKHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdCopyQueryPoolResultsToMemoryKHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdDispatchIndirect2KHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdDrawIndexedIndirect2KHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdDrawIndexedIndirectCount2KHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdDrawIndirect2KHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdDrawIndirectByteCount2EXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdDrawIndirectCount2KHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdDrawMeshTasksIndirect2EXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdDrawMeshTasksIndirectCount2EXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdEndTransformFeedback2EXT),
    UNUSED("VK_KHR_device_address_commands", vkCmdFillMemoryKHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdUpdateMemoryKHR),
    UNUSED("VK_KHR_device_address_commands", vkCmdWriteMarkerToMemoryAMD),
    UNUSED("VK_KHR_device_address_commands", vkCreateAccelerationStructure2KHR),
    UNUSED("VK_KHR_maintenance5", vkCmdBindIndexBuffer2KHR),
    UNUSED("VK_KHR_push_descriptor", vkCmdPushDescriptorSetKHR),
    UNUSED(SIM_FUTURE_EXTENSION, vkCmdBeginFutureScopeEXT),
    UNUSED(SIM_FUTURE_EXTENSION, vkCmdEndFutureScopeEXT),
    {0},
};

const char *sim_unused_command(size_t index)
{
    return sim_unused_entries[index].name;
}
