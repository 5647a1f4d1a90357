/* Commands that take time: one tick for each vertex, workgroup or byte. */
#include "tests/sim/driver/command_buffer.h"
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/memory.h"
#include "tests/sim/driver/pipeline.h"
#include "tests/sim/driver/public.h"
#include "tests/sim/driver/query.h"

static void work(VkCommandBuffer handle, enum sim_operation operation, uint64_t ticks,
                 VkShaderStageFlags stages)
{
    sim_record(sim_commands(handle),
               (struct sim_command){.operation = operation, .ticks = ticks, .flags = stages});
}

static void bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (point != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return;
    sim_commands(handle)->scope.graphics_stages = SIM_OBJECT(sim_pipeline, pipeline)->stages;
    sim_commands(handle)->scope.vertex_stride = SIM_OBJECT(sim_pipeline, pipeline)->vertex_stride;
}

static void bind_vertex_buffers(VkCommandBuffer handle, uint32_t first, uint32_t count,
                                const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    sim_commands(handle)->scope.vertex_buffer = SIM_OBJECT(sim_buffer, buffers[0]);
}

/* For state that only shaders and pixels would show. */
static void ignore_state(VkCommandBuffer handle)
{
}

static void draw(VkCommandBuffer handle, uint32_t vertices, uint32_t instances,
                 uint32_t first_vertex, uint32_t first_instance)
{
    const struct sim_scope *scope = &sim_commands(handle)->scope;
    sim_record(
        sim_commands(handle),
        (struct sim_command){.operation = SIM_DRAW,
                             .ticks = (uint64_t)vertices * instances,
                             .flags = scope->graphics_stages,
                             .buffer = scope->vertex_buffer,
                             .instance_bytes = (VkDeviceSize)scope->vertex_stride * instances});
}

static void draw_mesh(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z)
{
    const struct sim_scope *scope = &sim_commands(handle)->scope;
    sim_check(!scope->statistics || !(scope->statistics->statistics & SIM_CLASSIC_STATISTICS),
              "wrong_statistics", "vertex counters around a mesh draw");
    work(handle, SIM_DRAW, (uint64_t)x * y * z, scope->graphics_stages);
}

/* Like mesh draws in their day, it may not be counted by a query that does not know it. */
static void draw_future(VkCommandBuffer handle, uint32_t ticks)
{
    const struct sim_command_buffer *buffer = sim_commands(handle);
    sim_check(!buffer->scope.statistics, "wrong_statistics", "around an unknown command");
    work(handle, buffer->scope.in_pass ? SIM_DRAW : SIM_DISPATCH, ticks, 0);
}

static void set_future(VkCommandBuffer handle, uint32_t value)
{
    sim_log("future_state %u", value);
}

static void dispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z)
{
    work(handle, SIM_DISPATCH, (uint64_t)x * y * z, VK_SHADER_STAGE_COMPUTE_BIT);
}

/* No buffer is read. The offset, in words, stands for the number of workgroups. */
static void dispatch_indirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset)
{
    work(handle, SIM_DISPATCH, offset / sizeof(uint32_t), VK_SHADER_STAGE_COMPUTE_BIT);
}

static void copy_buffer(VkCommandBuffer handle, VkBuffer source, VkBuffer destination,
                        uint32_t count, const VkBufferCopy *regions)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        bytes += regions[i].size;
    work(handle, SIM_TRANSFER, bytes, 0);
}

static void fill_word(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset,
                      VkDeviceSize size, uint32_t word)
{
    sim_record(sim_commands(handle), (struct sim_command){.operation = SIM_FILL,
                                                          .added = sim_is_added("vkCmdFillBuffer"),
                                                          .flags = word,
                                                          .buffer = SIM_OBJECT(sim_buffer, buffer),
                                                          .offset = offset});
}

static void begin_video(VkCommandBuffer handle, const VkVideoBeginCodingInfoKHR *info)
{
    struct sim_scope *scope = &sim_commands(handle)->scope;
    sim_check(!scope->statistics, "query_left_active", "vkCmdBeginVideoCodingKHR");
    scope->in_video = true;
}

static void end_video(VkCommandBuffer handle, const VkVideoEndCodingInfoKHR *info)
{
    sim_commands(handle)->scope.in_video = false;
}

static void decode_video(VkCommandBuffer handle, const VkVideoDecodeInfoKHR *info)
{
    work(handle, SIM_DECODE, info->srcBufferRange, 0);
}

/* The stages and accesses that matter here have the same values in both kinds of barrier. */
static void add_dependency(struct sim_command *barrier, uint64_t source_stages, uint64_t source,
                           uint64_t destination_stages, uint64_t destination)
{
    if (source == VK_ACCESS_SHADER_WRITE_BIT)
        barrier->ticks = sim_config.barrier_ticks;
    barrier->guards_indirect |= (destination & VK_ACCESS_INDIRECT_COMMAND_READ_BIT) != 0;
    if (source_stages & (VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                         VK_PIPELINE_STAGE_2_COPY_BIT) &&
        source & (VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_MEMORY_WRITE_BIT) &&
        destination_stages & VK_PIPELINE_STAGE_HOST_BIT &&
        destination & (VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT))
        barrier->reaches_host = true;
}

static void pipeline_barrier(VkCommandBuffer handle, VkPipelineStageFlags source,
                             VkPipelineStageFlags destination, VkDependencyFlags flags,
                             uint32_t memory_count, const VkMemoryBarrier *memory,
                             uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                             uint32_t image_count, const VkImageMemoryBarrier *images)
{
    struct sim_command barrier = {
        .operation = SIM_BARRIER, .added = sim_is_added("vkCmdPipelineBarrier"), .flags = source};
    for (uint32_t i = 0; i < memory_count; i++)
        add_dependency(&barrier, source, memory[i].srcAccessMask, destination,
                       memory[i].dstAccessMask);
    for (uint32_t i = 0; i < buffer_count; i++)
        add_dependency(&barrier, source, buffers[i].srcAccessMask, destination,
                       buffers[i].dstAccessMask);
    sim_record(sim_commands(handle), barrier);
}

static void pipeline_barrier2(VkCommandBuffer handle, const VkDependencyInfo *info)
{
    struct sim_command barrier = {.operation = SIM_BARRIER,
                                  .added = sim_is_added("vkCmdPipelineBarrier2")};
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++) {
        const VkMemoryBarrier2 *memory = &info->pMemoryBarriers[i];
        barrier.flags |= memory->srcStageMask;
        add_dependency(&barrier, memory->srcStageMask, memory->srcAccessMask, memory->dstStageMask,
                       memory->dstAccessMask);
    }
    sim_record(sim_commands(handle), barrier);
}

static void set_event(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags stages)
{
    sim_record(sim_commands(handle), (struct sim_command){.operation = SIM_SET_EVENT,
                                                          .object = SIM_OBJECT(sim_object, event)});
}

const struct sim_entry sim_work_entries[] = {
    SIM_CORE(vkCmdBindPipeline, bind_pipeline),
    SIM_CORE(vkCmdBindVertexBuffers, bind_vertex_buffers),
    {"vkCmdSetViewport", (PFN_vkVoidFunction)ignore_state, 0, NULL},
    {"vkCmdSetScissor", (PFN_vkVoidFunction)ignore_state, 0, NULL},
    {"vkCmdPushConstants", (PFN_vkVoidFunction)ignore_state, 0, NULL},
    SIM_CORE(vkCmdDraw, draw),
    SIM_CORE(vkCmdDispatch, dispatch),
    SIM_CORE(vkCmdDispatchIndirect, dispatch_indirect),
    SIM_CORE(vkCmdFillBuffer, fill_word),
    SIM_CORE(vkCmdCopyBuffer, copy_buffer),
    SIM_CORE(vkCmdPipelineBarrier, pipeline_barrier),
    SIM_CORE(vkCmdSetEvent, set_event),
    SIM_PROMOTED(3, "VK_KHR_synchronization2", vkCmdPipelineBarrier2, KHR, pipeline_barrier2),
    SIM_EXTENSION("VK_EXT_mesh_shader", vkCmdDrawMeshTasksEXT, draw_mesh),
    SIM_EXTENSION("VK_KHR_video_queue", vkCmdBeginVideoCodingKHR, begin_video),
    SIM_EXTENSION("VK_KHR_video_queue", vkCmdEndVideoCodingKHR, end_video),
    SIM_EXTENSION("VK_KHR_video_decode_queue", vkCmdDecodeVideoKHR, decode_video),
    SIM_EXTENSION(SIM_FUTURE_EXTENSION, vkCmdDrawFutureSIM, draw_future),
    SIM_EXTENSION(SIM_FUTURE_EXTENSION, vkCmdSetFutureSIM, set_future),
    {0},
};
