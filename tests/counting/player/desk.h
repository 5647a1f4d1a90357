/* The player's device, and the resources that every shader may use:
 *
 *     binding 0   a storage buffer of 1 MiB, zeroed
 *     binding 1   a uniform buffer, zeroed
 *     binding 2   a sampled image
 *     binding 3   an rgba8 storage image
 *     binding 4   with `rays`, an acceleration structure that holds the box from 0,0,0 to 1,1,1
 *     push        uint n, and at offset 8 the storage buffer's address if there are `addresses`
 */
#ifndef VKLAP_TESTS_COUNTING_PLAYER_DESK_H
#define VKLAP_TESTS_COUNTING_PLAYER_DESK_H

#include "tests/counting/player/words.h"
#include "tests/support/support.h"

#define IMAGE_SIDE 16
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
#define ADDRESSED VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT

struct pushed {
    uint32_t n, unused;
    VkDeviceAddress address;
};

extern struct gpu gpu;
#define CALL(name, ...) DEVICE_FN(&gpu, name)(__VA_ARGS__)

extern struct desk {
    struct words options; /* main.c lists them */
    struct buffer values;
    struct image color, depth, stored;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set;
    VkPushConstantRange push_range;
    VkPipelineLayout layout;
    VkPipelineCache cache;
} desk;

void desk_open(struct words options);

/* Prints the checksums of the buffer and the storage image, and saves the cache. */
void desk_close(void);

/* The caller frees the bytes. NULL if there is no such file. */
void *read_file(const char *path, size_t *size_bytes);
void write_file(const char *path, const void *bytes, size_t size_bytes);

#endif
