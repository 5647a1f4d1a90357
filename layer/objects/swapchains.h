/* The present mode of each swapchain. Vulkan makes the program serialise its use of a swapchain, so
 * a record needs no lock. */
#ifndef VKLAP_LAYER_OBJECTS_SWAPCHAINS_H
#define VKLAP_LAYER_OBJECTS_SWAPCHAINS_H

#include "layer/objects/vsync.h"

/* `made` is what the driver was given, and `forced` is the answer of vsync_apply. */
void swapchain_add(struct device *device, VkSwapchainKHR handle,
                   const VkSwapchainCreateInfoKHR *made, VkPresentModeKHR forced);
void swapchain_remove(struct device *device, VkSwapchainKHR handle);

/* Makes `info`, a copy of the program's, ask for the forced modes, and notes the modes that it
 * then has. If its chain cannot be edited the program's modes stand, and those are always valid. */
void swapchains_choose_modes(struct device *device, VkPresentInfoKHR *info, struct arena *arena);

/* Makes this swapchain's mode the capture's. */
void swapchain_publish_mode(struct device *device, VkSwapchainKHR handle);

#endif
