/* A square image to draw on, with its render pass and pipelines. A draw of three vertices covers
 * the chosen area. Draws are added together, so that a tiling GPU cannot skip the hidden ones. */
#ifndef VKLAP_CLI_JOBS_CANVAS_H
#define VKLAP_CLI_JOBS_CANVAS_H

#include "cli/jobs/buffer.h"
#include "cli/jobs/kernel.h"

#define CANVAS_CHANNELS 4 /* of one byte each */
#define CANVAS_VERTICES 3

struct canvas {
    const struct vulkan *vk;
    uint32_t side_pixels;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkPipelineLayout layout; /* only push constants, for the fragment shader */
};

struct canvas canvas_open(const struct vulkan *vk, uint32_t side_pixels);
void canvas_close(const struct canvas *canvas);

/* Only the code's first constant is used. */
VkPipeline canvas_create_pipeline(const struct canvas *canvas, const struct kernel_code *fragment);

/* The pass starts by clearing the image to zeros, and with all of it as the area. */
void canvas_begin_pass(const struct canvas *canvas, const struct job_commands *commands);
void canvas_choose_area(const struct job_commands *commands, VkRect2D area);
void canvas_end_pass(const struct job_commands *commands);

/* After a pass, records a copy of the image to the start of a buffer. */
void canvas_copy(const struct canvas *canvas, const struct job_commands *commands,
                 const struct job_buffer *target);

#endif
