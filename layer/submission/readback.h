/* Mapped memory for the GPU to copy query results into. Each submission has a slice to itself,
 * which starts as zeros. Any thread may call these functions. */
#ifndef VKLAP_LAYER_SUBMISSION_READBACK_H
#define VKLAP_LAYER_SUBMISSION_READBACK_H

#include "core/base/os/thread.h"
#include "layer/device/mapped_buffer.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Programs can run out of allocations, so there are few, and they grow. */
#define READBACK_MAX_BLOCKS 12

/* Kits keep their slices for good, and so have a block of their own. */
#define KIT_RESULT_WORDS 64
#define MAX_KITS 1024

struct family;

struct readback_block {
    struct mapped_buffer buffer;
    size_t size_words, used_words;
    size_t slices;
};

struct readback {
    struct os_lock lock;
    struct readback_block blocks[READBACK_MAX_BLOCKS];
    struct readback_block kit_block;
    atomic_bool kits_are_full;
    size_t block_count, total_words;
};

struct readback_slice {
    struct readback_block *block; /* NULL for none */
    size_t offset_words, size_words;
};

/* False if it is at its limit, or the device has no memory to give. */
bool readback_take(struct family *family, size_t words, struct readback_slice *slice);

/* Accepts an empty slice, and empties it. A kit's memory is cleared, and stays the kit's. The GPU
 * must be done with it. */
void readback_give_back(struct family *family, struct readback_slice *slice);

/* The first takes no lock, and may be out of date. */
bool readback_has_kit_room(const struct family *family);
bool readback_take_for_kit(struct family *family, struct readback_slice *slice);

void readback_free(struct family *family);

#endif
