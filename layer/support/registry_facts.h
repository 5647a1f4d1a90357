/* Facts from vk.xml and newer_vulkan.list. The code is generated. */
#ifndef VKLAP_LAYER_SUPPORT_REGISTRY_FACTS_H
#define VKLAP_LAYER_SUPPORT_REGISTRY_FACTS_H

#include "layer/support/vulkan.h"

/* Of a structure that can be in a pNext chain; 0 if it is newer than both. */
size_t registry_structure_bytes(VkStructureType type);

/* Without VK_FORMAT_; NULL if it is newer than both. */
const char *registry_format_name(VkFormat format);

#endif
