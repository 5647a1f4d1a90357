/* Render passes, of both kinds. Only dynamic rendering has several views. */
#include "tests/sim/driver/command_buffer.h"
#include "tests/sim/driver/entry.h"

SIM_DEFINE_STATELESS(view, ImageView)
SIM_DEFINE_STATELESS(framebuffer, Framebuffer)
SIM_DEFINE_DESTROY(destroy_render_pass, VkRenderPass)

static VkResult create_render_pass(VkDevice device, const VkRenderPassCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkRenderPass *out)
{
    void *pass = sim_create(device, "vkCreateRenderPass", sizeof(struct sim_object),
                            (uint64_t)info->attachmentCount << 32 | info->subpassCount);
    *out = SIM_HANDLE(VkRenderPass, pass);
    return sim_created(pass);
}

static void begin(struct sim_command_buffer *buffer, VkRenderingFlags flags, uint32_t view_mask)
{
    uint64_t ticks = flags & VK_RENDERING_RESUMING_BIT ? 0 : sim_config.load_ticks;
    sim_record(buffer,
               (struct sim_command){.operation = SIM_BEGIN_PASS, .ticks = ticks, .flags = flags});
    buffer->scope.in_pass = true;
    buffer->scope.rendering_flags = flags;
    buffer->scope.secondary_contents = flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    buffer->scope.views = view_mask ? __builtin_popcount(view_mask) : 1;
}

static void begin_rendering(VkCommandBuffer handle, const VkRenderingInfo *info)
{
    begin(sim_commands(handle), info->flags, info->viewMask);
}

static void begin_render_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                              VkSubpassContents contents)
{
    begin(sim_commands(handle), 0, 0);
    sim_commands(handle)->scope.secondary_contents = contents != VK_SUBPASS_CONTENTS_INLINE;
}

static void check_query_ended(const struct sim_scope *scope)
{
    sim_check(!scope->statistics || !scope->statistics_in_pass, "query_crosses_subpass",
              "begun inside");
}

static void next_subpass(VkCommandBuffer handle, VkSubpassContents contents)
{
    struct sim_command_buffer *buffer = sim_commands(handle);
    check_query_ended(&buffer->scope);
    sim_record(buffer, (struct sim_command){.operation = SIM_NEXT_SUBPASS});
    buffer->scope.secondary_contents = contents != VK_SUBPASS_CONTENTS_INLINE;
}

static void end_pass(VkCommandBuffer handle)
{
    struct sim_command_buffer *buffer = sim_commands(handle);
    VkRenderingFlags flags = buffer->scope.rendering_flags;
    uint64_t ticks = flags & VK_RENDERING_SUSPENDING_BIT ? 0 : sim_config.store_ticks;
    check_query_ended(&buffer->scope);
    sim_record(buffer,
               (struct sim_command){.operation = SIM_END_PASS, .ticks = ticks, .flags = flags});
    buffer->scope.in_pass = buffer->scope.secondary_contents = false;
    buffer->scope.views = 1;
}

#ifdef VK_QCOM_tile_shading
static void begin_per_tile(VkCommandBuffer handle, const VkPerTileBeginInfoQCOM *info)
{
    sim_commands(handle)->scope.per_tile = true;
}

static void end_per_tile(VkCommandBuffer handle, const VkPerTileEndInfoQCOM *info)
{
    sim_commands(handle)->scope.per_tile = false;
}
#endif

const struct sim_entry sim_pass_entries[] = {
    SIM_LIFETIME(view, ImageView),
    SIM_LIFETIME(framebuffer, Framebuffer),
    SIM_LIFETIME(render_pass, RenderPass),
    SIM_CORE(vkCmdBeginRenderPass, begin_render_pass),
    SIM_CORE(vkCmdNextSubpass, next_subpass),
    SIM_CORE(vkCmdEndRenderPass, end_pass),
    SIM_SINCE(3, vkCmdBeginRendering, begin_rendering),
    SIM_SINCE(3, vkCmdEndRendering, end_pass),
#ifdef VK_QCOM_tile_shading
    SIM_EXTENSION("VK_QCOM_tile_shading", vkCmdBeginPerTileExecutionQCOM, begin_per_tile),
    SIM_EXTENSION("VK_QCOM_tile_shading", vkCmdEndPerTileExecutionQCOM, end_per_tile),
#endif
    {0},
};
