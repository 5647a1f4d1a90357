#include "tests/overlay/frames.h"

#include <stdio.h>

static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

void chain_create(struct gpu *gpu, struct chain *chain, VkSwapchainCreateInfoKHR info)
{
    info.oldSwapchain = chain->handle;
    VK_CHECK(vkCreateSwapchainKHR(gpu->device, &info, NULL, &chain->handle));
    if (info.oldSwapchain) {
        vkDestroySwapchainKHR(gpu->device, info.oldSwapchain, NULL);
    } else {
        chain->commands = commands_allocate(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        chain->finished = fence_create(gpu);
    }
    uint32_t count = 0;
    VK_CHECK(vkGetSwapchainImagesKHR(gpu->device, chain->handle, &count, NULL));
    REQUIRE(count <= MAX_SWAPCHAIN_IMAGES);
    VK_CHECK(vkGetSwapchainImagesKHR(gpu->device, chain->handle, &count, chain->images));
    for (uint32_t i = 0; i < count; i++)
        chain->rendered[i] = semaphore_create(gpu);
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .image = image,
                                    .subresourceRange = whole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

void chain_render(struct gpu *gpu, struct chain *chain, VkSemaphore acquired,
                  VkClearColorValue colour, uint32_t steps)
{
    VkCommandBuffer commands = chain->commands;
    VkImage image = chain->images[chain->index];
    commands_restart(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    for (uint32_t step = 1; step <= steps; step++) {
        char name[32];
        snprintf(name, sizeof name, "step %u", step);
        label_begin(gpu, commands, name);
        change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &whole);
        label_end(gpu, commands);
    }
    change_layout(commands, image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    commands_end(commands);
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = acquired != VK_NULL_HANDLE,
                          .pWaitSemaphores = &acquired,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &chain->rendered[chain->index]};
    VK_CHECK(vkQueueSubmit(gpu->queue, 1, &batch, chain->finished));
    fence_wait_and_reset(gpu, chain->finished);
}
