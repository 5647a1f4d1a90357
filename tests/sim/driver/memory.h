/* Device memory and buffers. */
#ifndef VKLAP_TESTS_SIM_DRIVER_MEMORY_H
#define VKLAP_TESTS_SIM_DRIVER_MEMORY_H

#include "tests/sim/driver/device.h"

struct sim_memory {
    struct sim_object object;
    VkMemoryPropertyFlags flags;
    VkDeviceSize size;
    unsigned char *bytes; /* NULL unless the host can map it */
};

struct sim_buffer {
    struct sim_object object;
    VkDeviceSize size;
    struct sim_memory *memory;
    VkDeviceSize offset;
};

/* Where the GPU writes that range. NULL if the host cannot see it, or if the range is bad, which is
 * a fault. Needs the device's lock. */
unsigned char *sim_buffer_bytes(const struct sim_buffer *buffer, VkDeviceSize offset,
                                VkDeviceSize size);

/* Writes what a draw reads of its vertex buffer to ./instances.bin, in place of the last draw's.
 * Needs the device's lock. */
void sim_save_instances(const struct sim_buffer *buffer, VkDeviceSize size);

#endif
