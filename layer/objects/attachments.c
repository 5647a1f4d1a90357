#include "layer/objects/attachments.h"

#include "layer/device/device.h"
#include "layer/support/chain.h"

#define SWAPCHAIN_MAX_IMAGES 64

struct framebuffer_views {
    uint32_t count;
    VkImageView views[];
};

void view_add(struct objects *objects, VkImageView handle, const VkImageViewCreateInfo *info)
{
    if (info->format)
        handle_map_add(&objects->image_views, HANDLE_KEY(handle), info->format);
    handle_map_add(&objects->view_images, HANDLE_KEY(handle), HANDLE_KEY(info->image));
}

void view_remove(struct objects *objects, VkImageView handle)
{
    handle_map_remove(&objects->image_views, HANDLE_KEY(handle));
    handle_map_remove(&objects->view_images, HANDLE_KEY(handle));
    if (objects->names_attachments)
        handle_map_remove(&objects->view_names, HANDLE_KEY(handle));
}

void framebuffer_add(struct objects *objects, VkFramebuffer handle,
                     const VkFramebufferCreateInfo *info)
{
    handle_map_add(&objects->framebuffers, HANDLE_KEY(handle), info->layers ? info->layers : 1);
    if (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT || !info->attachmentCount)
        return;
    size_t bytes = info->attachmentCount * sizeof(VkImageView);
    struct framebuffer_views *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return;
    kept->count = info->attachmentCount;
    memcpy(kept->views, info->pAttachments, bytes);
    if (!handle_map_add(&objects->framebuffer_views, HANDLE_KEY(handle), (uintptr_t)kept))
        free(kept);
}

void framebuffer_remove(struct objects *objects, VkFramebuffer handle)
{
    handle_map_remove(&objects->framebuffers, HANDLE_KEY(handle));
    free((void *)(uintptr_t)handle_map_remove(&objects->framebuffer_views, HANDLE_KEY(handle)));
}

void attachment_rename(struct device *device, struct handle_map *names, uint64_t key,
                       const char *name)
{
    /* Such a device has no passes, nor the hook that sees a view go. */
    if (device->settings.detail == DETAIL_SUBMIT)
        return;
    const char *kept = name_keep(&device->attachment_names, name);
    device->objects.names_attachments = true;
    /* A name is emptied and not removed, as another thread may be recording with the object. */
    if (handle_map_get(names, key))
        handle_map_replace(names, key, (uintptr_t)(kept ? kept : ""));
    else if (kept)
        handle_map_add(names, key, (uintptr_t)kept);
}

void swapchain_forget_names(struct device *device, VkSwapchainKHR handle)
{
    VkImage images[SWAPCHAIN_MAX_IMAGES];
    uint32_t count = 0;
    PFN_vkGetSwapchainImagesKHR list = device->next.GetSwapchainImagesKHR;
    if (!handle || !device->objects.names_attachments ||
        list(device->handle, handle, &count, NULL) < 0 || count > COUNT_OF(images) ||
        list(device->handle, handle, &count, images) < 0)
        return;
    for (uint32_t i = 0; i < count; i++)
        handle_map_remove(&device->objects.image_names, HANDLE_KEY(images[i]));
}

static const char *name_of(const struct objects *objects, VkImageView view)
{
    if (!objects->names_attachments)
        return NULL;
    const char *name = handle_map_pointer(&objects->view_names, HANDLE_KEY(view));
    if (!name || !name[0])
        name = handle_map_pointer(&objects->image_names,
                                  handle_map_get(&objects->view_images, HANDLE_KEY(view)));
    return name && name[0] ? name : NULL;
}

void render_pass_attachments(struct attachment_list *list, const struct objects *objects,
                             const struct render_pass *render_pass,
                             const VkRenderPassBeginInfo *info)
{
    const struct framebuffer_views *kept =
        handle_map_pointer(&objects->framebuffer_views, HANDLE_KEY(info->framebuffer));
    const VkRenderPassAttachmentBeginInfo *given =
        kept ? NULL : chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    uint32_t count = kept ? kept->count : given ? given->attachmentCount : 0;
    list->count = render_pass ? render_pass->described.count : 0;
    for (size_t i = 0; i < list->count; i++) {
        struct attachment *attachment = &list->items[i];
        *attachment = render_pass->described.items[i];
        if (attachment->index < count)
            attachment->name =
                name_of(objects, (kept ? kept->views : given->pAttachments)[attachment->index]);
    }
}

static void add_view(struct attachment_list *list, const struct objects *objects,
                     const VkRenderingAttachmentInfo *info, enum attachment_role role,
                     uint32_t index)
{
    if (!info->imageView || list->count == PASS_MAX_ATTACHMENTS)
        return;
    VkFormat format = (VkFormat)handle_map_get(&objects->image_views, HANDLE_KEY(info->imageView));
    struct attachment *attachment = &list->items[list->count++];
    *attachment = attachment_with(format, info->loadOp, info->storeOp);
    attachment->name = name_of(objects, info->imageView);
    attachment->role = (uint8_t)role;
    attachment->index = (uint8_t)index;
}

static void add_rendered(struct attachment_list *list, const struct objects *objects,
                         const VkRenderingAttachmentInfo *info, enum attachment_role role,
                         uint32_t index)
{
    if (!info || !info->imageView)
        return;
    add_view(list, objects, info, role, index);
    /* A resolve overwrites the whole render area. */
    if (info->resolveMode != VK_RESOLVE_MODE_NONE)
        add_view(list, objects,
                 &(VkRenderingAttachmentInfo){.imageView = info->resolveImageView,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                              .storeOp = VK_ATTACHMENT_STORE_OP_STORE},
                 ATTACHMENT_RESOLVE, index);
}

void rendering_attachments(struct attachment_list *list, const struct objects *objects,
                           const VkRenderingInfo *info)
{
    uint32_t colors = info->colorAttachmentCount;
    list->count = 0;
    for (uint32_t i = 0; i < colors; i++)
        add_rendered(list, objects, &info->pColorAttachments[i], ATTACHMENT_COLOR, i);
    add_rendered(list, objects, info->pDepthAttachment, ATTACHMENT_DEPTH, colors);
    add_rendered(list, objects, info->pStencilAttachment, ATTACHMENT_STENCIL, colors + 1);
}
