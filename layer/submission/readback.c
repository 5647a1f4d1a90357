#include "layer/submission/readback.h"

#include "core/base/os/process.h"
#include "layer/device/device.h"

#define FIRST_BLOCK_WORDS (((size_t)128 << 10) / sizeof(uint64_t))
/* The memory is mapped, and a 32-bit program is short of addresses. */
#define MAX_TOTAL_WORDS (((size_t)(sizeof(void *) == 4 ? 64 : 512) << 20) / sizeof(uint64_t))

/* Cached if possible, as the host reads it. Vulkan lists plainer types first. */
static bool choose_memory_type(const struct device *device, uint32_t allowed, uint32_t *type)
{
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags wishes[] = {needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, needed};
    for (size_t wish = 0; wish < COUNT_OF(wishes); wish++) {
        for (*type = 0; *type < device->memory.memoryTypeCount; ++*type) {
            VkMemoryPropertyFlags flags = device->memory.memoryTypes[*type].propertyFlags;
            if ((allowed >> *type & 1) && (flags & wishes[wish]) == wishes[wish] &&
                !(flags & VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD))
                return true;
        }
    }
    return false;
}

static void destroy_block(const struct device *device, struct readback_block *block)
{
    if (block->buffer)
        device->next.DestroyBuffer(device->handle, block->buffer, NULL);
    if (block->memory)
        device->next.FreeMemory(device->handle, block->memory, NULL);
    *block = (struct readback_block){0};
}

static bool build_block(const struct device *device, struct readback_block *block, size_t words)
{
    VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = words * sizeof(uint64_t),
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    if (device->next.CreateBuffer(device->handle, &buffer_info, NULL, &buffer) != VK_SUCCESS)
        return false;
    block->buffer = buffer;

    VkMemoryRequirements needs;
    device->next.GetBufferMemoryRequirements(device->handle, buffer, &needs);
    VkMemoryAllocateInfo memory_info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = needs.size};
    VkDeviceMemory memory;
    if (!choose_memory_type(device, needs.memoryTypeBits, &memory_info.memoryTypeIndex) ||
        device->next.AllocateMemory(device->handle, &memory_info, NULL, &memory) != VK_SUCCESS)
        return false;
    block->memory = memory;

    void *mapped;
    if (device->next.BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        device->next.MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        return false;
    /* Short of address space, lavapipe passes on mmap's failure and calls it a success. */
    if (!mapped || os_is_failed_mapping(mapped))
        return false;
    block->words = memset(mapped, 0, words * sizeof(uint64_t));
    block->size_words = words;
    return true;
}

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
    if (!build_block(family->device, block, size_words)) {
        destroy_block(family->device, block);
        return NULL;
    }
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
    memset(block->words + slice->offset_words, 0, slice->size_words * sizeof(uint64_t));
    os_lock_take(&family->readback.lock);
    if (--block->slices == 0)
        block->used_words = 0;
    os_lock_release(&family->readback.lock);
    *slice = (struct readback_slice){0};
}

void readback_free(struct family *family)
{
    for (size_t i = 0; i < family->readback.block_count; i++)
        destroy_block(family->device, &family->readback.blocks[i]);
}
