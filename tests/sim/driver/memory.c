#include "tests/sim/driver/memory.h"

#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/entry.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define HOST_MEMORY (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)

static const VkMemoryType types[] = {
    {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
    {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_PROTECTED_BIT, 0},
    {HOST_MEMORY, 1},
    {HOST_MEMORY | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1},
};

static void get_memory_properties(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *out)
{
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = sim_config.no_host_memory ? 2 : COUNT_OF(types),
        .memoryHeapCount = 2,
        .memoryHeaps = {{UINT32_MAX, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {UINT32_MAX, 0}},
    };
    memcpy(out->memoryTypes, types, sizeof types);
}

static void get_memory_properties2(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2 *out)
{
    get_memory_properties(gpu, &out->memoryProperties);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget = out->pNext;
    if (budget && sim_config.budget_ms) {
        sim_log("budget asked");
        sim_spend_host_ms(sim_config.budget_ms);
    }
    for (size_t i = 0; budget && i < VK_MAX_MEMORY_HEAPS; i++) {
        budget->heapBudget[i] = i < 2 ? (i + 1) * sim_config.budget_bytes : 0;
        budget->heapUsage[i] = budget->heapBudget[i] / 2;
    }
}

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *out)
{
    if (sim_config.largest_allocation && info->allocationSize > sim_config.largest_allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    struct sim_memory *memory = sim_create(device, "vkAllocateMemory", sizeof *memory, 0);
    *out = SIM_HANDLE(VkDeviceMemory, memory);
    if (!memory)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    memory->flags = types[info->memoryTypeIndex].propertyFlags;
    memory->size = info->allocationSize;
    sim_spend_host_ms(info->memoryTypeIndex == 0 ? sim_config.allocate_ms : 0);
    if (memory->flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) {
        /* New memory holds anything but zeros. */
        memory->bytes = memset(sim_allocate(memory->size), 0xAB, memory->size);
    }
    return VK_SUCCESS;
}

static void free_memory(VkDevice device, VkDeviceMemory handle,
                        const VkAllocationCallbacks *allocator)
{
    sim_block("vkFreeMemory");
    struct sim_memory *memory = sim_destroy(SIM_OBJECT(sim_object, handle));
    if (memory)
        free(memory->bytes);
}

static VkResult map_memory(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset,
                           VkDeviceSize size, VkMemoryMapFlags flags, void **out)
{
    sim_block("vkMapMemory");
    const struct sim_memory *memory = SIM_OBJECT(sim_memory, handle);
    if (sim_fails(memory->object.added, "vkMapMemory") || !memory->bytes)
        return VK_ERROR_MEMORY_MAP_FAILED;
    *out = sim_config.maps_nowhere ? MAP_FAILED : memory->bytes + offset;
    return VK_SUCCESS;
}

static void unmap_memory(VkDevice device, VkDeviceMemory memory)
{
    sim_block("vkUnmapMemory");
}

static VkResult synchronize_ranges(VkDevice device, uint32_t count,
                                   const VkMappedMemoryRange *ranges)
{
    return VK_SUCCESS;
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkBuffer *out)
{
    struct sim_buffer *buffer = sim_create(device, "vkCreateBuffer", sizeof *buffer, 0);
    if (buffer)
        buffer->size = info->size;
    *out = SIM_HANDLE(VkBuffer, buffer);
    return sim_created(buffer);
}

SIM_DEFINE_DESTROY(destroy_buffer, VkBuffer)

static void get_buffer_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements *out)
{
    *out = (VkMemoryRequirements){SIM_OBJECT(sim_buffer, buffer)->size, 8,
                                  sim_config.no_host_memory ? 0x3 : 0xF};
}

static VkResult bind_buffer(VkDevice device, VkBuffer handle, VkDeviceMemory memory,
                            VkDeviceSize offset)
{
    struct sim_buffer *buffer = SIM_OBJECT(sim_buffer, handle);
    if (sim_fails(buffer->object.added, "vkBindBufferMemory"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    buffer->memory = SIM_OBJECT(sim_memory, memory);
    buffer->offset = offset;
    return VK_SUCCESS;
}

static VkDeviceAddress get_address(VkDevice device, const VkBufferDeviceAddressInfo *info)
{
    return (uintptr_t)sim_buffer_bytes(SIM_OBJECT(sim_buffer, info->buffer), 0, 0);
}

unsigned char *sim_buffer_bytes(const struct sim_buffer *buffer, VkDeviceSize offset,
                                VkDeviceSize size)
{
    const struct sim_memory *memory = buffer->memory;
    bool fits =
        memory && offset + size <= buffer->size && buffer->offset + offset + size <= memory->size;
    if (!sim_check(fits, "out_of_range", "a buffer") || !sim_check_alive(&buffer->object) ||
        !sim_check_alive(&memory->object) || !memory->bytes)
        return NULL;
    return memory->bytes + buffer->offset + offset;
}

void sim_save_instances(const struct sim_buffer *buffer, VkDeviceSize size)
{
    const unsigned char *bytes = sim_buffer_bytes(buffer, 0, size);
    FILE *file = bytes ? fopen("instances.bin", "wbe") : NULL;
    if (file) {
        fwrite(bytes, 1, (size_t)size, file);
        fclose(file);
    }
}

const struct sim_entry sim_memory_entries[] = {
    SIM_CORE(vkGetPhysicalDeviceMemoryProperties2, get_memory_properties2),
    SIM_CORE(vkGetPhysicalDeviceMemoryProperties2KHR, get_memory_properties2),
    SIM_CORE(vkGetPhysicalDeviceMemoryProperties, get_memory_properties),
    SIM_CORE(vkAllocateMemory, allocate_memory),
    SIM_CORE(vkFreeMemory, free_memory),
    SIM_CORE(vkMapMemory, map_memory),
    SIM_CORE(vkUnmapMemory, unmap_memory),
    SIM_CORE(vkFlushMappedMemoryRanges, synchronize_ranges),
    SIM_CORE(vkInvalidateMappedMemoryRanges, synchronize_ranges),
    SIM_LIFETIME(buffer, Buffer),
    SIM_CORE(vkGetBufferMemoryRequirements, get_buffer_needs),
    SIM_CORE(vkGetBufferDeviceAddress, get_address),
    SIM_CORE(vkBindBufferMemory, bind_buffer),
    {0},
};
