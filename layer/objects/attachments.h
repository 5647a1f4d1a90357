/* The images, views and framebuffers that passes draw on, and their debug names. Any thread may
 * call these functions, and those that list a pass's attachments take no lock. */
#ifndef VKLAP_LAYER_OBJECTS_ATTACHMENTS_H
#define VKLAP_LAYER_OBJECTS_ATTACHMENTS_H

#include "layer/objects/render_pass.h"

#define ATTACHMENT_NAMES_LIMIT_BYTES ((size_t)16 << 20)

struct device;

void view_add(struct objects *objects, VkImageView handle, const VkImageViewCreateInfo *info);
void view_remove(struct objects *objects, VkImageView handle);
void framebuffer_add(struct objects *objects, VkFramebuffer handle,
                     const VkFramebufferCreateInfo *info);
void framebuffer_remove(struct objects *objects, VkFramebuffer handle);

/* `names` is the map for the object's type. */
void attachment_rename(struct device *device, struct handle_map *names, uint64_t key,
                       const char *name);

/* Call it before the swapchain is destroyed, since its images' handles may be given out again. */
void swapchain_forget_names(struct device *device, VkSwapchainKHR handle);

/* `render_pass` may be NULL. */
void render_pass_attachments(struct attachment_list *list, const struct objects *objects,
                             const struct render_pass *render_pass,
                             const VkRenderPassBeginInfo *info);
void rendering_attachments(struct attachment_list *list, const struct objects *objects,
                           const VkRenderingInfo *info);

#endif
