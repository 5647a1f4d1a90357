#include "layer/submission/readback.h"

#include "layer/device/device.h"

#define FIRST_BLOCK_WORDS (((size_t)128 << 10) / sizeof(uint64_t))
/* The memory is mapped, and a 32-bit program is short of addresses. */
#define MAX_TOTAL_WORDS (((size_t)(sizeof(void *) == 4 ? 64 : 512) << 20) / sizeof(uint64_t))

static struct readback_block *find_room(struct family *family, size_t words)
{
    struct readback *readback = &family->readback;
    for (size_t i = 0; i < readback->block_count; i++)
        if (readback->blocks[i].size_words - readback->blocks[i].used_words >= words)
            return &readback->blocks[i];

    size_t size_words = readback->total_words ? readback->total_words : FIRST_BLOCK_WORDS;
    if (size_words < words)
        size_words = words;
    if (readback->block_count == READBACK_MAX_BLOCKS ||
        size_words > MAX_TOTAL_WORDS - readback->total_words)
        return NULL;
    struct readback_block *block = &readback->blocks[readback->block_count];
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size_words * sizeof(uint64_t),
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (!mapped_buffer_make(family->device, &block->buffer, &info,
                            VK_MEMORY_PROPERTY_HOST_CACHED_BIT))
        return NULL;
    block->size_words = size_words;
    readback->block_count++;
    readback->total_words += size_words;
    return block;
}

bool readback_take(struct family *family, size_t words, struct readback_slice *slice)
{
    os_lock_take(&family->readback.lock);
    struct readback_block *block = find_room(family, words);
    if (block) {
        *slice = (struct readback_slice){block, block->used_words, words};
        block->used_words += words;
        block->slices++;
    }
    os_lock_release(&family->readback.lock);
    return block != NULL;
}

void readback_give_back(struct family *family, struct readback_slice *slice)
{
    struct readback_block *block = slice->block;
    if (!block)
        return;
    memset(block->buffer.words + slice->offset_words, 0, slice->size_words * sizeof(uint64_t));
    os_lock_take(&family->readback.lock);
    if (--block->slices == 0)
        block->used_words = 0;
    os_lock_release(&family->readback.lock);
    *slice = (struct readback_slice){0};
}

void readback_free(struct family *family)
{
    for (size_t i = 0; i < family->readback.block_count; i++)
        mapped_buffer_free(family->device, &family->readback.blocks[i].buffer);
}
