/* The pass and pipeline that paint a picture on images of one format. A renderer does not change
 * once it is made. */
#ifndef VKLAP_LAYER_OVERLAY_RENDERER_H
#define VKLAP_LAYER_OVERLAY_RENDERER_H

#include "core/overlay/picture.h"
#include "layer/support/vulkan.h"

#include <stdbool.h>

struct device;

struct renderer {
    VkFormat format;
    VkRenderPass pass;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    struct renderer *next; /* for its owner */
};

/* How a swapchain's images are shown. */
struct screen {
    VkExtent2D extent;
    VkColorSpaceKHR colour_space;
    VkSurfaceTransformFlagBitsKHR transform;
};

/* NULL on failure. */
struct renderer *renderer_make(const struct device *device, VkFormat format);
void renderer_free(const struct device *device, struct renderer *renderer);

/* The screen's size as its user sees it: the program turns its frames for a rotated one. */
VkExtent2D screen_upright_extent(const struct screen *screen);

/* Records one pass with one draw. `shapes` holds the picture's. The image is in the layout for
 * presenting before and after. */
void renderer_record(const struct device *device, const struct renderer *renderer,
                     VkCommandBuffer commands, VkFramebuffer framebuffer,
                     const struct screen *screen, const struct picture *picture, VkBuffer shapes);

#endif
