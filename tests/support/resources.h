/* Buffers and images, owned by the GPU. */
#ifndef VKLAP_TESTS_SUPPORT_RESOURCES_H
#define VKLAP_TESTS_SUPPORT_RESOURCES_H

#include "tests/support/gpu.h"

#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_UNORM

struct buffer {
    VkBuffer handle;
    VkDeviceSize size_bytes;
    void *mapped;            /* coherent, and zeroed at first */
    VkDeviceAddress address; /* with VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT */
};

/* Every buffer and image may also be the source and destination of transfers. */
struct buffer buffer_create(struct gpu *gpu, VkDeviceSize size_bytes, VkBufferUsageFlags usage);
/* With a pNext chain for its create info. */
struct buffer buffer_create_chained(struct gpu *gpu, VkDeviceSize size_bytes,
                                    VkBufferUsageFlags usage, const void *next);

struct image_options {
    uint32_t width, height;
    uint32_t layers;               /* 0 for 1 */
    VkFormat format;               /* 0 for COLOR_FORMAT; or a depth format without stencil */
    VkSampleCountFlagBits samples; /* 0 for 1 */
    VkImageUsageFlags usage;       /* beyond attachment and transfers */
};

/* An attachment. It stays in VK_IMAGE_LAYOUT_GENERAL once image_prepare has run. */
struct image {
    VkImage handle;
    VkImageView view;
    VkExtent2D extent;
    VkImageSubresourceRange range;
};

struct image image_create(struct gpu *gpu, const struct image_options *options);

/* Records a transition to VK_IMAGE_LAYOUT_GENERAL that discards the contents. */
void image_prepare(VkCommandBuffer commands, const struct image *image);

/* Prints the checksum of an image with 4-byte pixels. This is one submit with one
 * vkCmdCopyImageToBuffer, and a wait. */
void image_print_checksum(struct gpu *gpu, const struct image *image);

#endif
