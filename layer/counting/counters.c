#include "layer/counting/counters.h"

#include "layer/device/device.h"

#include <string.h>

#define FIRST_BLOCK_BYTES ((size_t)256 << 10)

/* Every invocation reads the gate, so it shares no cache line with a counter. */
#define GATE_COUNTERS 16

static bool make_buffer(struct device *device, struct mapped_buffer *buffer, size_t bytes)
{
    uint32_t families[MAX_FAMILIES], count = 0;
    for (uint32_t i = 0; i < device->family_count; i++)
        if (device->families[i].queue_count > 0)
            families[count++] = i;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .sharingMode = count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = count,
        .pQueueFamilyIndices = families,
    };
    /* Atomics across the bus are slow, but a card may have little memory that the host can map. */
    return mapped_buffer_make(device, buffer, &info, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) ||
           mapped_buffer_make(device, buffer, &info, 0);
}

static void skip(struct counter_memory *memory, size_t count)
{
    memory->rest.counters += count;
    memory->rest.place.counters += count * sizeof(struct block_counter);
    memory->rest_count -= count;
}

static bool add_block(struct device *device)
{
    struct counter_memory *memory = &device->counting.memory;
    size_t bytes = FIRST_BLOCK_BYTES << memory->block_count;
    struct mapped_buffer *block = &memory->blocks[memory->block_count];
    if (memory->block_count == COUNTER_BLOCKS || !make_buffer(device, block, bytes))
        return false;

    PFN_vkGetBufferDeviceAddress find = device->next.GetBufferDeviceAddressKHR
                                            ? device->next.GetBufferDeviceAddressKHR
                                            : device->next.GetBufferDeviceAddress;
    uint64_t address = find(
        device->handle, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                                     NULL, block->handle});
    memory->rest.counters = (struct block_counter *)block->words;
    memory->rest.place.counters = address;
    memory->rest_count = bytes / sizeof(struct block_counter);
    memory->total_bytes += bytes;
    if (memory->block_count++ == 0) {
        memory->rest.place.gate = address;
        *gate_word(device) = device->counting.gate.is_open;
        skip(memory, GATE_COUNTERS);
    }
    return true;
}

static bool take_locked(struct device *device, unsigned size_class, struct counter_range *range)
{
    struct counter_memory *memory = &device->counting.memory;
    if (memory->spare[size_class].count > 0) {
        *range = memory->spare[size_class].items[--memory->spare[size_class].count];
        memset(range->counters, 0, sizeof *range->counters << size_class);
        return true;
    }
    while (memory->rest_count < (size_t)1 << size_class)
        if (!add_block(device))
            return false;
    *range = memory->rest;
    range->size_class = size_class;
    skip(memory, (size_t)1 << size_class);
    return true;
}

bool counters_take(struct device *device, size_t count, struct counter_range *range)
{
    unsigned size_class = 0;
    while ((size_t)1 << size_class < count)
        size_class++;
    os_lock_take(&device->counting.lock);
    bool is_taken = size_class < COUNTER_SIZE_CLASSES && take_locked(device, size_class, range);
    os_lock_release(&device->counting.lock);
    return is_taken;
}

void counters_give_back(struct device *device, struct counter_range range)
{
    os_lock_take(&device->counting.lock);
    if (range.counters)
        (void)ARRAY_PUSH(device->counting.memory.spare[range.size_class], range);
    os_lock_release(&device->counting.lock);
}

void counters_show_to_host(const struct device *device, VkCommandBuffer handle)
{
    static const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                            VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    device->next.CmdPipelineBarrier(handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

size_t counters_total_bytes(struct device *device)
{
    os_lock_take(&device->counting.lock);
    size_t bytes = device->counting.memory.total_bytes;
    os_lock_release(&device->counting.lock);
    return bytes;
}

void counter_memory_free(struct device *device)
{
    struct counter_memory *memory = &device->counting.memory;
    for (size_t i = 0; i < memory->block_count; i++)
        mapped_buffer_free(device, &memory->blocks[i]);
    for (size_t i = 0; i < COUNTER_SIZE_CLASSES; i++)
        ARRAY_FREE(memory->spare[i]);
}
