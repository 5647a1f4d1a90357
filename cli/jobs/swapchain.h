/* A swapchain that needs no display, for a job that `presents`. Its images are never drawn on. */
#ifndef VKLAP_CLI_JOBS_SWAPCHAIN_H
#define VKLAP_CLI_JOBS_SWAPCHAIN_H

#include "cli/jobs/commands.h"

#define SWAPCHAIN_MAX_IMAGES 16

struct job_swapchain {
    const struct vulkan *vk;
    VkSurfaceKHR surface;
    VkSwapchainKHR handle;
    uint32_t image_count;
    VkImage images[SWAPCHAIN_MAX_IMAGES];
    VkSemaphore ready[SWAPCHAIN_MAX_IMAGES];    /* by image */
    VkSemaphore acquired[SWAPCHAIN_MAX_IMAGES]; /* in turn, so that many frames may be in flight */
    uint64_t presents;
};

struct job_swapchain job_swapchain_open(const struct vulkan *vk, uint32_t family);

/* The device must be idle. */
void job_swapchain_close(const struct job_swapchain *swapchain);

/* Acquires an image, prepares it in a batch that uses `commands` and `fence`, and presents it. */
void job_swapchain_present(struct job_swapchain *swapchain, const struct job_commands *commands,
                           VkFence fence);

#endif
