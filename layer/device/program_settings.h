/* The settings that a program gives through VK_EXT_layer_settings. */
#ifndef VKLAP_LAYER_DEVICE_PROGRAM_SETTINGS_H
#define VKLAP_LAYER_DEVICE_PROGRAM_SETTINGS_H

#include "core/settings/loader.h"
#include "layer/support/vulkan.h"

/* Sets those that name this layer. The chain stays as it is, for the layers below. */
void program_settings_read(const struct settings_loader *loader, const VkInstanceCreateInfo *info);

#endif
