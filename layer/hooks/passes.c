/* Hooks for render passes, dynamic rendering, and the objects that name them. */
#include "generated/hooks.h"

#include "layer/objects/attachments.h"
#include "layer/recording/passes.h"
#include "layer/recording/recorder.h"

VkResult on_CreateRenderPass(struct device *device, PFN_vkCreateRenderPass next,
                             const VkRenderPassCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result == VK_SUCCESS)
        render_pass_add(&device->objects, *handle, info);
    return result;
}

VkResult on_CreateRenderPass2(struct device *device, PFN_vkCreateRenderPass2 next,
                              const VkRenderPassCreateInfo2 *info,
                              const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result == VK_SUCCESS)
        render_pass_add2(&device->objects, *handle, info);
    return result;
}

void on_DestroyRenderPass(struct device *device, PFN_vkDestroyRenderPass next, VkRenderPass handle,
                          const VkAllocationCallbacks *allocator)
{
    free((void *)(uintptr_t)handle_map_remove(&device->objects.render_passes, HANDLE_KEY(handle)));
    next(device->handle, handle, allocator);
}

void on_DestroyImage(struct device *device, PFN_vkDestroyImage next, VkImage handle,
                     const VkAllocationCallbacks *allocator)
{
    if (device->objects.names_attachments)
        handle_map_remove(&device->objects.image_names, HANDLE_KEY(handle));
    next(device->handle, handle, allocator);
}

VkResult on_CreateImageView(struct device *device, PFN_vkCreateImageView next,
                            const VkImageViewCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkImageView *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result == VK_SUCCESS)
        view_add(&device->objects, *handle, info);
    return result;
}

void on_DestroyImageView(struct device *device, PFN_vkDestroyImageView next, VkImageView handle,
                         const VkAllocationCallbacks *allocator)
{
    view_remove(&device->objects, handle);
    next(device->handle, handle, allocator);
}

VkResult on_CreateFramebuffer(struct device *device, PFN_vkCreateFramebuffer next,
                              const VkFramebufferCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkFramebuffer *handle)
{
    VkResult result = next(device->handle, info, allocator, handle);
    if (result == VK_SUCCESS)
        framebuffer_add(&device->objects, *handle, info);
    return result;
}

void on_DestroyFramebuffer(struct device *device, PFN_vkDestroyFramebuffer next,
                           VkFramebuffer handle, const VkAllocationCallbacks *allocator)
{
    framebuffer_remove(&device->objects, handle);
    next(device->handle, handle, allocator);
}

void on_CmdBeginRenderPass(struct command_buffer *cb, PFN_vkCmdBeginRenderPass next,
                           const VkRenderPassBeginInfo *info, VkSubpassContents contents)
{
    pass_begin(cb, info, contents);
    next(cb->handle, info, contents);
}

void on_CmdBeginRenderPass2(struct command_buffer *cb, PFN_vkCmdBeginRenderPass2 next,
                            const VkRenderPassBeginInfo *info, const VkSubpassBeginInfo *subpass)
{
    pass_begin(cb, info, subpass->contents);
    next(cb->handle, info, subpass);
}

void on_CmdNextSubpass(struct command_buffer *cb, PFN_vkCmdNextSubpass next,
                       VkSubpassContents contents)
{
    pass_next_subpass(cb, contents);
    next(cb->handle, contents);
}

void on_CmdNextSubpass2(struct command_buffer *cb, PFN_vkCmdNextSubpass2 next,
                        const VkSubpassBeginInfo *begin, const VkSubpassEndInfo *end)
{
    pass_next_subpass(cb, begin->contents);
    next(cb->handle, begin, end);
}

void on_CmdEndRenderPass(struct command_buffer *cb, PFN_vkCmdEndRenderPass next)
{
    pass_before_end(cb);
    next(cb->handle);
    pass_after_end(cb);
}

void on_CmdEndRenderPass2(struct command_buffer *cb, PFN_vkCmdEndRenderPass2 next,
                          const VkSubpassEndInfo *info)
{
    pass_before_end(cb);
    next(cb->handle, info);
    pass_after_end(cb);
}

void on_CmdBeginRendering(struct command_buffer *cb, PFN_vkCmdBeginRendering next,
                          const VkRenderingInfo *info)
{
    pass_begin_rendering(cb, info);
    next(cb->handle, info);
}

void on_CmdEndRendering(struct command_buffer *cb, PFN_vkCmdEndRendering next)
{
    on_CmdEndRenderPass(cb, next);
}

void on_CmdEndRendering2KHR(struct command_buffer *cb, PFN_newerCmdEndRendering2KHR next,
                            const void *info)
{
    pass_before_end(cb);
    next(cb->handle, info);
    pass_after_end(cb);
}

void on_CmdBeginCustomResolveEXT(struct command_buffer *cb, PFN_newerCmdBeginCustomResolveEXT next,
                                 const void *info)
{
    pass_break(cb);
    recorder_mark(cb, PENDING_WORK);
    next(cb->handle, info);
}

void on_CmdBeginPerTileExecutionQCOM(struct command_buffer *cb,
                                     PFN_newerCmdBeginPerTileExecutionQCOM next, const void *info)
{
    pass_break(cb);
    cb->state.pass.per_tile = true;
    next(cb->handle, info);
}

void on_CmdEndPerTileExecutionQCOM(struct command_buffer *cb,
                                   PFN_newerCmdEndPerTileExecutionQCOM next, const void *info)
{
    pass_break(cb);
    cb->state.pass.per_tile = false;
    next(cb->handle, info);
}
