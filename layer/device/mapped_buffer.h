/* A buffer of the layer's, in memory of its own that the host keeps mapped. */
#ifndef VKLAP_LAYER_DEVICE_MAPPED_BUFFER_H
#define VKLAP_LAYER_DEVICE_MAPPED_BUFFER_H

#include "layer/support/vulkan.h"

#include <stdbool.h>

struct device;

/* All zeros is none. */
struct mapped_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint64_t *words;
};

/* The memory starts as zeros. It is coherent, and has the `wished` properties too if the device has
 * such memory. On failure the buffer is none. */
bool mapped_buffer_make(const struct device *device, struct mapped_buffer *buffer,
                        const VkBufferCreateInfo *info, VkMemoryPropertyFlags wished);

void mapped_buffer_free(const struct device *device, struct mapped_buffer *buffer);

#endif
