#include "cli/jobs/buffer.h"

struct memory_choice {
    uint32_t type;
    VkDeviceSize heap_bytes;
};

/* Drivers list the plainest and fastest type first. */
static struct memory_choice choose_memory(const struct vulkan *vk, uint32_t allowed_types,
                                          VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties memory;
    CALL(vk, vkGetPhysicalDeviceMemoryProperties, vk->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if ((allowed_types >> i & 1) && (memory.memoryTypes[i].propertyFlags & flags) == flags)
            return (struct memory_choice){i,
                                          memory.memoryHeaps[memory.memoryTypes[i].heapIndex].size};
    job_fail(vk->job, "it has no memory of the kind that the job needs");
}

VkDeviceSize job_buffer_device_heap_bytes(const struct vulkan *vk)
{
    return choose_memory(vk, UINT32_MAX, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT).heap_bytes;
}

VkDeviceMemory job_allocate(const struct vulkan *vk, const VkMemoryRequirements *needs,
                            VkMemoryPropertyFlags flags)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size,
                                 .memoryTypeIndex =
                                     choose_memory(vk, needs->memoryTypeBits, flags).type};
    VkDeviceMemory memory;
    REQUIRE(vk, vkAllocateMemory, vk->device, &info, NULL, &memory);
    return memory;
}

static struct job_buffer create(const struct vulkan *vk, VkDeviceSize bytes,
                                VkMemoryPropertyFlags flags)
{
    struct job_buffer buffer = {.bytes = bytes};
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    REQUIRE(vk, vkCreateBuffer, vk->device, &info, NULL, &buffer.handle);
    VkMemoryRequirements needs;
    CALL(vk, vkGetBufferMemoryRequirements, vk->device, buffer.handle, &needs);
    buffer.memory = job_allocate(vk, &needs, flags);
    REQUIRE(vk, vkBindBufferMemory, vk->device, buffer.handle, buffer.memory, 0);
    return buffer;
}

struct job_buffer job_buffer_on_device(const struct vulkan *vk, VkDeviceSize bytes)
{
    return create(vk, bytes, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

struct job_buffer job_buffer_on_host(const struct vulkan *vk, VkDeviceSize bytes)
{
    struct job_buffer buffer = create(
        vk, bytes, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    REQUIRE(vk, vkMapMemory, vk->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped);
    return buffer;
}

void job_buffer_destroy(const struct vulkan *vk, const struct job_buffer *buffer)
{
    CALL(vk, vkDestroyBuffer, vk->device, buffer->handle, NULL);
    CALL(vk, vkFreeMemory, vk->device, buffer->memory, NULL);
}

void job_buffer_download(const struct job_commands *commands, const struct job_buffer *source,
                         const struct job_buffer *host)
{
    job_commands_barrier(commands);
    RECORD(commands, vkCmdCopyBuffer, source->handle, host->handle, 1,
           &(VkBufferCopy){.size = host->bytes});
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    RECORD(commands, vkCmdPipelineBarrier, VK_PIPELINE_STAGE_TRANSFER_BIT,
           VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}
