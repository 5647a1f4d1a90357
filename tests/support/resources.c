#include "tests/support/resources.h"

#include "tests/support/commands.h"

#include <string.h>

static VkDeviceMemory allocate(struct gpu *gpu, const VkMemoryRequirements *needs,
                               VkMemoryPropertyFlags flags, const void *next)
{
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &types);
    for (uint32_t i = 0; i < types.memoryTypeCount; i++) {
        if (!(needs->memoryTypeBits & (1u << i)) ||
            (types.memoryTypes[i].propertyFlags & flags) != flags)
            continue;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs->size, i};
        VkDeviceMemory memory;
        VK_CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
        GPU_OWN(gpu, DEVICE_MEMORY, memory);
        return memory;
    }
    skip("the driver lacks a memory type with flags %#x", flags);
}

struct buffer buffer_create(struct gpu *gpu, VkDeviceSize size_bytes, VkBufferUsageFlags usage)
{
    return buffer_create_chained(gpu, size_bytes, usage, NULL);
}

struct buffer buffer_create_chained(struct gpu *gpu, VkDeviceSize size_bytes,
                                    VkBufferUsageFlags usage, const void *next)
{
    struct buffer buffer = {.size_bytes = size_bytes};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .pNext = next,
                               .size = size_bytes,
                               .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VK_CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));

    bool addressed = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
    VkDeviceMemory memory = allocate(
        gpu, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        addressed ? &flags : NULL);
    GPU_OWN(gpu, BUFFER, buffer.handle);
    VK_CHECK(vkBindBufferMemory(gpu->device, buffer.handle, memory, 0));
    VK_CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped));
    memset(buffer.mapped, 0, size_bytes);

    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = buffer.handle};
    if (addressed)
        buffer.address = vkGetBufferDeviceAddress(gpu->device, &address);
    return buffer;
}

struct image image_create(struct gpu *gpu, const struct image_options *options)
{
    VkFormat format = options->format ? options->format : COLOR_FORMAT;
    bool depth = format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D32_SFLOAT;
    uint32_t layers = options->layers ? options->layers : 1;
    struct image image = {
        .extent = {options->width, options->height},
        .range = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers}};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {options->width, options->height, 1},
                              .mipLevels = 1,
                              .arrayLayers = layers,
                              .samples =
                                  options->samples ? options->samples : VK_SAMPLE_COUNT_1_BIT,
                              .usage = options->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                       (depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                              : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    VK_CHECK(vkCreateImage(gpu->device, &info, NULL, &image.handle));

    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
    VkDeviceMemory memory = allocate(gpu, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, NULL);
    GPU_OWN(gpu, IMAGE, image.handle);
    VK_CHECK(vkBindImageMemory(gpu->device, image.handle, memory, 0));

    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image.handle,
                                  .viewType = layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                         : VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = image.range};
    VK_CHECK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    GPU_OWN(gpu, IMAGE_VIEW, image.view);
    return image;
}

void image_prepare(VkCommandBuffer commands, const struct image *image)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image->handle,
                                    .subresourceRange = image->range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

void image_print_checksum(struct gpu *gpu, const struct image *image)
{
    VkExtent3D extent = {image->extent.width, image->extent.height, 1};
    VkBufferImageCopy region = {
        .imageSubresource = {image->range.aspectMask, 0, 0, image->range.layerCount},
        .imageExtent = extent};
    struct buffer pixels = buffer_create(
        gpu, (VkDeviceSize)4 * extent.width * extent.height * image->range.layerCount, 0);
    VkCommandBuffer commands = commands_begin(gpu, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    full_barrier(commands);
    vkCmdCopyImageToBuffer(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1,
                           &region);
    full_barrier(commands);
    commands_run(gpu, commands);
    print_checksum("image", pixels.mapped, pixels.size_bytes);
}
