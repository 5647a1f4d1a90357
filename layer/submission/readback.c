#include "layer/submission/readback.h"

#include "layer/device/device.h"

#define FIRST_BLOCK_WORDS (((size_t)128 << 10) / sizeof(uint64_t))
#define KIT_BLOCK_WORDS ((size_t)MAX_KITS * KIT_RESULT_WORDS)

/* The memory is mapped, and a 32-bit program is short of addresses. */
#define MAX_TOTAL_WORDS (((size_t)(sizeof(void *) == 4 ? 64 : 512) << 20) / sizeof(uint64_t))

static bool make_block(struct family *family, struct readback_block *block, size_t size_words)
{
    struct readback *readback = &family->readback;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size_words * sizeof(uint64_t),
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (size_words > MAX_TOTAL_WORDS - readback->total_words ||
        !mapped_buffer_make(family->device, &block->buffer, &info,
                            VK_MEMORY_PROPERTY_HOST_CACHED_BIT))
        return false;
    block->size_words = size_words;
    readback->total_words += size_words;
    return true;
}

static bool take_from(struct readback_block *block, size_t words, struct readback_slice *slice)
{
    if (block->size_words - block->used_words < words)
        return false;
    *slice = (struct readback_slice){block, block->used_words, words};
    block->used_words += words;
    block->slices++;
    return true;
}

static bool take_from_any(struct family *family, size_t words, struct readback_slice *slice)
{
    struct readback *readback = &family->readback;
    for (size_t i = 0; i < readback->block_count; i++)
        if (take_from(&readback->blocks[i], words, slice))
            return true;

    size_t size_words = readback->block_count ? readback->total_words : FIRST_BLOCK_WORDS;
    return readback->block_count < READBACK_MAX_BLOCKS &&
           make_block(family, &readback->blocks[readback->block_count],
                      size_words > words ? size_words : words) &&
           take_from(&readback->blocks[readback->block_count++], words, slice);
}

bool readback_take(struct family *family, size_t words, struct readback_slice *slice)
{
    os_lock_take(&family->readback.lock);
    bool taken = take_from_any(family, words, slice);
    os_lock_release(&family->readback.lock);
    return taken;
}

bool readback_has_kit_room(const struct family *family)
{
    return !family->readback.kits_are_full;
}

bool readback_take_for_kit(struct family *family, struct readback_slice *slice)
{
    struct readback_block *block = &family->readback.kit_block;
    os_lock_take(&family->readback.lock);
    bool taken = (block->size_words || make_block(family, block, KIT_BLOCK_WORDS)) &&
                 take_from(block, KIT_RESULT_WORDS, slice);
    family->readback.kits_are_full = !taken || block->slices == MAX_KITS;
    os_lock_release(&family->readback.lock);
    return taken;
}

void readback_give_back(struct family *family, struct readback_slice *slice)
{
    struct readback_block *block = slice->block;
    if (!block)
        return;
    memset(block->buffer.words + slice->offset_words, 0, slice->size_words * sizeof(uint64_t));
    if (block != &family->readback.kit_block) {
        os_lock_take(&family->readback.lock);
        if (--block->slices == 0)
            block->used_words = 0;
        os_lock_release(&family->readback.lock);
    }
    *slice = (struct readback_slice){0};
}

void readback_free(struct family *family)
{
    for (size_t i = 0; i < family->readback.block_count; i++)
        mapped_buffer_free(family->device, &family->readback.blocks[i].buffer);
    if (family->readback.kit_block.size_words)
        mapped_buffer_free(family->device, &family->readback.kit_block.buffer);
}
