/* What the layer keeps of a VkRenderPass, and the names of passes. A record is one allocation,
 * which its map owns. Only its debug name changes, under its lock. */
#ifndef VKLAP_LAYER_OBJECTS_RENDER_PASS_H
#define VKLAP_LAYER_OBJECTS_RENDER_PASS_H

#include "core/base/os/thread.h"
#include "core/measure/events.h"
#include "layer/objects/objects.h"
#include "layer/support/vulkan.h"

#define ATTACHMENTS_TEXT_BYTES 400

struct subpass {
    uint32_t view_mask;
    bool has_color, has_depth;
};

struct render_pass {
    struct os_lock name_lock;
    char debug_name[NAME_BYTES];
    char attachments[ATTACHMENTS_TEXT_BYTES];
    struct attachment_list described; /* with no names */
    uint32_t subpass_count;
    struct subpass subpasses[];
};

/* One with no name, role or place. */
struct attachment attachment_with(VkFormat format, VkAttachmentLoadOp load,
                                  VkAttachmentStoreOp store);

void render_pass_add(struct objects *objects, VkRenderPass handle,
                     const VkRenderPassCreateInfo *info);
void render_pass_add2(struct objects *objects, VkRenderPass handle,
                      const VkRenderPassCreateInfo2 *info);

void render_pass_rename(struct objects *objects, uint64_t key, const char *name);

/* `render_pass` may be NULL. True if the name is its debug name. */
bool render_pass_name(char name[NAME_BYTES], struct render_pass *render_pass, VkExtent2D area);
void rendering_name(char name[NAME_BYTES], const struct objects *objects,
                    const VkRenderingInfo *info);

#endif
