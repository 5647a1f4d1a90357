/* What the overlay's test programs draw: a frame of one colour, under labels. */
#ifndef VKLAP_TESTS_OVERLAY_FRAMES_H
#define VKLAP_TESTS_OVERLAY_FRAMES_H

#include "tests/support/support.h"

#define MAX_SWAPCHAIN_IMAGES 16

struct chain {
    VkSwapchainKHR handle;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore rendered[MAX_SWAPCHAIN_IMAGES];
    VkCommandBuffer commands;
    VkFence finished;
    uint32_t index; /* of the image that was last acquired */
};

/* The chain starts as zeros. If it has a swapchain, that is replaced and destroyed. */
void chain_create(struct gpu *gpu, struct chain *chain, VkSwapchainCreateInfoKHR info);

/* Clears the acquired image once in each of the labels "step 1" and so on, and signals its
 * `rendered`. It waits for that work, and for nothing after it. `acquired` may be null. */
void chain_render(struct gpu *gpu, struct chain *chain, VkSemaphore acquired,
                  VkClearColorValue colour, uint32_t steps);

/* After all earlier work, and before all later. */
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

#endif
