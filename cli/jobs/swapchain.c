#include "cli/jobs/swapchain.h"

#include "core/base/array.h"

#define WIDTH_PIXELS 1280
#define HEIGHT_PIXELS 720
#define MAX_PRESENT_MODES 16

/* One that does not hold the frames to a display's pace, if there is one. */
static VkPresentModeKHR choose_mode(const struct vulkan *vk, VkSurfaceKHR surface)
{
    VkPresentModeKHR modes[MAX_PRESENT_MODES];
    uint32_t count = COUNT_OF(modes);
    REQUIRE(vk, vkGetPhysicalDeviceSurfacePresentModesKHR, vk->physical, surface, &count, modes);
    for (uint32_t i = 0; i < count; i++)
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            return modes[i];
    return VK_PRESENT_MODE_FIFO_KHR;
}

static VkSwapchainKHR create_swapchain(const struct vulkan *vk, VkSurfaceKHR surface)
{
    VkSurfaceCapabilitiesKHR offered;
    REQUIRE(vk, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, vk->physical, surface, &offered);
    VkSurfaceFormatKHR format;
    REQUIRE(vk, vkGetPhysicalDeviceSurfaceFormatsKHR, vk->physical, surface, &(uint32_t){1},
            &format);
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = offered.minImageCount + (offered.maxImageCount != offered.minImageCount),
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = offered.currentExtent.width == UINT32_MAX
                           ? (VkExtent2D){WIDTH_PIXELS, HEIGHT_PIXELS}
                           : offered.currentExtent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = offered.currentTransform,
        .compositeAlpha = offered.supportedCompositeAlpha & -offered.supportedCompositeAlpha,
        .presentMode = choose_mode(vk, surface),
    };
    VkSwapchainKHR handle;
    REQUIRE(vk, vkCreateSwapchainKHR, vk->device, &info, NULL, &handle);
    return handle;
}

struct job_swapchain job_swapchain_open(const struct vulkan *vk, uint32_t family)
{
    struct job_swapchain swapchain = {.vk = vk};
    VkHeadlessSurfaceCreateInfoEXT surface = {
        .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    REQUIRE(vk, vkCreateHeadlessSurfaceEXT, vk->instance, &surface, NULL, &swapchain.surface);
    VkBool32 can_present;
    REQUIRE(vk, vkGetPhysicalDeviceSurfaceSupportKHR, vk->physical, family, swapchain.surface,
            &can_present);
    if (!can_present)
        job_fail(vk->job, "the device cannot present without a display");

    swapchain.handle = create_swapchain(vk, swapchain.surface);
    REQUIRE(vk, vkGetSwapchainImagesKHR, vk->device, swapchain.handle, &swapchain.image_count,
            NULL);
    if (swapchain.image_count > SWAPCHAIN_MAX_IMAGES)
        job_fail(vk->job, "the swapchain has over %d images", SWAPCHAIN_MAX_IMAGES);
    REQUIRE(vk, vkGetSwapchainImagesKHR, vk->device, swapchain.handle, &swapchain.image_count,
            swapchain.images);
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (size_t i = 0; i < SWAPCHAIN_MAX_IMAGES; i++) {
        REQUIRE(vk, vkCreateSemaphore, vk->device, &semaphore, NULL, &swapchain.ready[i]);
        REQUIRE(vk, vkCreateSemaphore, vk->device, &semaphore, NULL, &swapchain.acquired[i]);
    }
    return swapchain;
}

void job_swapchain_close(const struct job_swapchain *swapchain)
{
    const struct vulkan *vk = swapchain->vk;
    CALL(vk, vkDestroySwapchainKHR, vk->device, swapchain->handle, NULL);
    for (size_t i = 0; i < SWAPCHAIN_MAX_IMAGES; i++) {
        CALL(vk, vkDestroySemaphore, vk->device, swapchain->ready[i], NULL);
        CALL(vk, vkDestroySemaphore, vk->device, swapchain->acquired[i], NULL);
    }
    CALL(vk, vkDestroySurfaceKHR, vk->instance, swapchain->surface, NULL);
}

void job_swapchain_present(struct job_swapchain *swapchain, const struct job_commands *commands,
                           VkFence fence)
{
    const struct vulkan *vk = swapchain->vk;
    VkSemaphore acquired = swapchain->acquired[swapchain->presents++ % SWAPCHAIN_MAX_IMAGES];
    uint32_t index;
    REQUIRE(vk, vkAcquireNextImageKHR, vk->device, swapchain->handle, UINT64_MAX, acquired,
            VK_NULL_HANDLE, &index);

    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = swapchain->images[index],
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    job_commands_begin(commands);
    RECORD(commands, vkCmdPipelineBarrier, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    VkSubmitInfo batch = {.waitSemaphoreCount = 1,
                          .pWaitSemaphores = &acquired,
                          .pWaitDstStageMask = &all,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &swapchain->ready[index]};
    job_commands_submit(commands, batch, fence);

    VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &swapchain->ready[index],
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain->handle,
                                .pImageIndices = &index};
    REQUIRE(vk, vkQueuePresentKHR, commands->queue, &present);
}
