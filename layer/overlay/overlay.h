/* The overlay of one device: it follows its swapchains, and draws the panel before each present.
 * Its work goes straight to the next layer, and so is in none of the program's timers. Any thread
 * may call these functions. With the overlay off, they do nothing. */
#ifndef VKLAP_LAYER_OVERLAY_OVERLAY_H
#define VKLAP_LAYER_OVERLAY_OVERLAY_H

#include "layer/support/arena.h"
#include "layer/support/vulkan.h"

#include <stdbool.h>

struct device;

void overlay_open(struct device *device);
void overlay_close(struct device *device);

/* Lets a swapchain's images be drawn on, or says why they cannot be. Returns whether they can. */
bool overlay_prepare_swapchain(struct device *device, VkSwapchainCreateInfoKHR *info);

/* For one that was prepared. `made` is what the driver accepted, which may be the program's own. */
void overlay_add_swapchain(struct device *device, VkSwapchainKHR handle,
                           const VkSwapchainCreateInfoKHR *made);

/* Before the driver destroys it. */
void overlay_remove_swapchain(struct device *device, VkSwapchainKHR handle);

/* Draws on the images, and makes `info`, a copy of the program's, wait for that. It never waits. */
void overlay_draw(struct device *device, VkQueue queue, VkPresentInfoKHR *info,
                  struct arena *arena);

/* After the present. One that fails for lack of memory must leave the program's semaphores
 * signalled, so that it can be tried again. */
void overlay_follow_present(struct device *device, VkQueue queue, const VkPresentInfoKHR *asked,
                            const VkPresentInfoKHR *sent, VkResult result);

#endif
