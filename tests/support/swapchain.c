#include "tests/support/swapchain.h"

#include "tests/support/commands.h"
#include "tests/support/resources.h"

#define MAX_IMAGES 16
#define MAX_SWAPCHAINS 2

static VkImage image_at(struct gpu *gpu, VkSwapchainKHR swapchain, uint32_t index)
{
    VkImage images[MAX_IMAGES];
    uint32_t count = 0;
    VK_CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &count, NULL));
    REQUIRE(count <= MAX_IMAGES);
    VK_CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &count, images));
    return images[index];
}

VkSwapchainCreateInfoKHR swapchain_describe(struct gpu *gpu, VkSurfaceKHR surface)
{
    VkBool32 supported;
    VkSurfaceCapabilitiesKHR limits;
    VkSurfaceFormatKHR formats[64];
    uint32_t count = 0;
    VK_CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(gpu->physical, gpu->family, surface, &supported));
    if (!supported)
        skip("the queue cannot present");
    VK_CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, surface, &limits));
    VK_CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical, surface, &count, NULL));
    REQUIRE(count <= COUNT_OF(formats));
    VK_CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical, surface, &count, formats));

    return (VkSwapchainCreateInfoKHR){.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                      .surface = surface,
                                      .minImageCount = limits.minImageCount,
                                      .imageFormat = formats[0].format,
                                      .imageColorSpace = formats[0].colorSpace,
                                      .imageExtent = limits.currentExtent.width == UINT32_MAX
                                                         ? (VkExtent2D){64, 64}
                                                         : limits.currentExtent,
                                      .imageArrayLayers = 1,
                                      .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                      .preTransform = limits.currentTransform,
                                      .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                      .presentMode = VK_PRESENT_MODE_FIFO_KHR};
}

VkSwapchainKHR swapchain_create_from(struct gpu *gpu, const VkSwapchainCreateInfoKHR *info)
{
    VkSwapchainKHR swapchain;
    VK_CHECK(vkCreateSwapchainKHR(gpu->device, info, NULL, &swapchain));
    image_at(gpu, swapchain, 0); /* validation 1.3 knows of no image until it is asked for */
    return swapchain;
}

VkSwapchainKHR swapchain_create(struct gpu *gpu, VkSurfaceKHR surface, VkSwapchainKHR old)
{
    VkSwapchainCreateInfoKHR info = swapchain_describe(gpu, surface);
    info.oldSwapchain = old;
    return swapchain_create_from(gpu, &info);
}

static VkCommandBuffer record_clear(struct gpu *gpu, VkImage handle)
{
    struct image image = {.handle = handle, .range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkCommandBuffer commands = commands_begin(gpu, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    image_prepare(commands, &image);
    vkCmdClearColorImage(commands, handle, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0}, 1,
                         &image.range);
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                    .image = handle,
                                    .subresourceRange = image.range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    commands_end(commands);
    return commands;
}

void swapchains_present(struct gpu *gpu, uint32_t count, const VkSwapchainKHR *swapchains)
{
    swapchains_present_chained(gpu, count, swapchains, NULL);
}

void swapchains_present_chained(struct gpu *gpu, uint32_t count, const VkSwapchainKHR *swapchains,
                                const void *next)
{
    VkSemaphore cleared[MAX_SWAPCHAINS];
    uint32_t indices[MAX_SWAPCHAINS];
    REQUIRE(count <= MAX_SWAPCHAINS);
    for (uint32_t i = 0; i < count; i++) {
        VkSemaphore acquired = semaphore_create(gpu);
        cleared[i] = semaphore_create(gpu);
        VK_CHECK(vkAcquireNextImageKHR(gpu->device, swapchains[i], UINT64_MAX, acquired,
                                       VK_NULL_HANDLE, &indices[i]));
        VkCommandBuffer commands = record_clear(gpu, image_at(gpu, swapchains[i], indices[i]));
        VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              NULL,
                              1,
                              &acquired,
                              &stage,
                              1,
                              &commands,
                              1,
                              &cleared[i]};
        VK_CHECK(vkQueueSubmit(gpu->queue, 1, &batch, VK_NULL_HANDLE));
    }
    VkPresentInfoKHR present = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, next, count, cleared, count, swapchains, indices, NULL};
    VK_CHECK(vkQueuePresentKHR(gpu->queue, &present));
}
