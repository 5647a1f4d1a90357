/* Chooses the present mode that the `vsync` setting gives a swapchain. Any thread may call it. */
#ifndef VKLAP_LAYER_OBJECTS_VSYNC_H
#define VKLAP_LAYER_OBJECTS_VSYNC_H

#include "layer/device/device.h"

#define NO_PRESENT_MODE VK_PRESENT_MODE_MAX_ENUM_KHR
#define MODE_LIST_TYPE VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT

/* Changes `info`, a copy of the program's, so that the swapchain can use the mode that it returns.
 * A list of modes to switch among gains that mode, and each present must then ask for it. With no
 * list, it replaces the program's.
 *
 * NO_PRESENT_MODE if the program is left to choose: by the setting, or because no mode that the
 * setting wants would keep the program valid. */
VkPresentModeKHR vsync_apply(const struct device *device, VkSwapchainCreateInfoKHR *info,
                             struct arena *arena);

#endif
