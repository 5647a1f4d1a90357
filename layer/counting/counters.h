/* The mapped memory that counting shaders add to. Any thread may call these functions. */
#ifndef VKLAP_LAYER_COUNTING_COUNTERS_H
#define VKLAP_LAYER_COUNTING_COUNTERS_H

#include "core/shader/counting/rewriter.h"
#include "layer/device/mapped_buffer.h"

/* Each block is twice as large as the one before. */
#define COUNTER_BLOCKS 9
#define COUNTER_SIZE_CLASSES 24

/* It has room for 2 to the power of `size_class` counters. All zeros is none. */
struct counter_range {
    struct block_counter *counters;
    struct counter_place place;
    unsigned size_class;
};

/* All zeros is empty. The gate is the first word of the first block. */
struct counter_memory {
    struct mapped_buffer blocks[COUNTER_BLOCKS];
    size_t block_count, total_bytes;
    struct counter_range rest; /* of the last block */
    size_t rest_count;
    ARRAY(struct counter_range) spare[COUNTER_SIZE_CLASSES];
};

/* They start as zeros. False if there is no memory. */
bool counters_take(struct device *device, size_t count, struct counter_range *range);

/* Accepts none. The GPU must be done with it. */
void counters_give_back(struct device *device, struct counter_range range);

/* Records what lets the host read the counts of the work before. */
void counters_show_to_host(const struct device *device, VkCommandBuffer handle);

size_t counters_total_bytes(struct device *device);
void counter_memory_free(struct device *device);

#endif
