#include "layer/device/mapped_buffer.h"

#include "core/base/os/process.h"
#include "layer/device/device.h"

#include <string.h>

/* Vulkan lists plainer types first. */
static bool choose_memory_type(const struct device *device, uint32_t allowed,
                               VkMemoryPropertyFlags wished, uint32_t *type)
{
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags wishes[] = {needed | wished, needed};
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

static bool build(const struct device *device, struct mapped_buffer *buffer,
                  const VkBufferCreateInfo *info, VkMemoryPropertyFlags wished)
{
    VkBuffer handle;
    if (device->next.CreateBuffer(device->handle, info, NULL, &handle) != VK_SUCCESS)
        return false;
    buffer->handle = handle;

    static const VkMemoryAllocateFlagsInfo with_address = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryRequirements needs;
    device->next.GetBufferMemoryRequirements(device->handle, handle, &needs);
    VkMemoryAllocateInfo memory_info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = info->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &with_address : NULL,
        .allocationSize = needs.size};
    VkDeviceMemory memory;
    if (!choose_memory_type(device, needs.memoryTypeBits, wished, &memory_info.memoryTypeIndex) ||
        device->next.AllocateMemory(device->handle, &memory_info, NULL, &memory) != VK_SUCCESS)
        return false;
    buffer->memory = memory;

    void *mapped;
    if (device->next.BindBufferMemory(device->handle, handle, memory, 0) != VK_SUCCESS ||
        device->next.MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        return false;
    /* Short of address space, lavapipe passes on mmap's failure and calls it a success. */
    if (!mapped || os_is_failed_mapping(mapped))
        return false;
    buffer->words = memset(mapped, 0, (size_t)info->size);
    return true;
}

bool mapped_buffer_make(const struct device *device, struct mapped_buffer *buffer,
                        const VkBufferCreateInfo *info, VkMemoryPropertyFlags wished)
{
    if (build(device, buffer, info, wished))
        return true;
    mapped_buffer_free(device, buffer);
    return false;
}

void mapped_buffer_free(const struct device *device, struct mapped_buffer *buffer)
{
    if (buffer->handle)
        device->next.DestroyBuffer(device->handle, buffer->handle, NULL);
    if (buffer->memory)
        device->next.FreeMemory(device->handle, buffer->memory, NULL);
    *buffer = (struct mapped_buffer){0};
}
