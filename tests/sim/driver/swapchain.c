/* Swapchains of one image, on headless surfaces. display.h says when a present is shown. */
#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/newer.h"
#include "tests/sim/driver/queue.h"

struct swapchain {
    struct sim_object object;
    VkPresentModeKHR mode;
    uint32_t listed_modes; /* a bit for each that a present may switch to */
    char image;            /* its address is the image's handle */
};

static VkResult create_surface(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT *info,
                               const VkAllocationCallbacks *allocator, VkSurfaceKHR *out)
{
    *out = SIM_HANDLE(VkSurfaceKHR, instance);
    return VK_SUCCESS;
}

static void destroy_surface(VkInstance instance, VkSurfaceKHR surface,
                            const VkAllocationCallbacks *allocator)
{
}

static VkResult get_support(VkPhysicalDevice gpu, uint32_t family, VkSurfaceKHR surface,
                            VkBool32 *out)
{
    *out = VK_TRUE;
    return VK_SUCCESS;
}

static VkResult get_capabilities(VkPhysicalDevice gpu, VkSurfaceKHR surface,
                                 VkSurfaceCapabilitiesKHR *out)
{
    *out = (VkSurfaceCapabilitiesKHR){.minImageCount = 1,
                                      .maxImageCount = 1,
                                      .currentExtent = {UINT32_MAX, UINT32_MAX},
                                      .minImageExtent = {1, 1},
                                      .maxImageExtent = {16384, 16384},
                                      .maxImageArrayLayers = 1,
                                      .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                      .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                      .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                      .supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    return VK_SUCCESS;
}

static VkResult list_formats(VkPhysicalDevice gpu, VkSurfaceKHR surface, uint32_t *count,
                             VkSurfaceFormatKHR *out)
{
    VkSurfaceFormatKHR format = {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
    return sim_enumerate(&format, 1, sizeof format, count, out);
}

static VkResult list_modes(VkPhysicalDevice gpu, VkSurfaceKHR surface, uint32_t *count,
                           VkPresentModeKHR *out)
{
    VkPresentModeKHR modes[3] = {VK_PRESENT_MODE_FIFO_KHR};
    uint32_t offered = 1;
    for (VkPresentModeKHR mode = VK_PRESENT_MODE_FIFO_KHR; mode-- > 0;)
        if (sim_config.present_modes >> mode & 1)
            modes[offered++] = mode;
    return sim_enumerate(modes, offered, sizeof *modes, count, out);
}

static VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *out)
{
    sim_log("present_mode %d", info->presentMode);
    sim_log("image_usage %u", info->imageUsage);
    struct swapchain *swapchain = sim_create(device, "vkCreateSwapchainKHR", sizeof *swapchain, 0);
    *out = SIM_HANDLE(VkSwapchainKHR, swapchain);
    if (!swapchain)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkSwapchainPresentModesCreateInfoEXT *listed =
        sim_find(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT);
    swapchain->mode = info->presentMode;
    for (uint32_t i = 0; listed && i < listed->presentModeCount; i++)
        swapchain->listed_modes |= 1U << listed->pPresentModes[i];
    return VK_SUCCESS;
}

SIM_DEFINE_DESTROY(destroy_swapchain, VkSwapchainKHR)

static VkResult list_images(VkDevice device, VkSwapchainKHR handle, uint32_t *count, VkImage *out)
{
    VkImage image = SIM_HANDLE(VkImage, &SIM_OBJECT(swapchain, handle)->image);
    return sim_enumerate(&image, 1, sizeof image, count, out);
}

static VkResult acquire(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout_ns,
                        VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    struct sim_signal *ready = SIM_OBJECT(sim_signal, semaphore);
    if (ready) {
        pthread_mutex_lock(&ready->object.device->lock);
        sim_set_signal(ready, 1, sim_now_ticks() + sim_config.image_ticks);
        pthread_mutex_unlock(&ready->object.device->lock);
    }
    sim_signal_now(SIM_OBJECT(sim_signal, fence), 1);
    *index = 0;
    return VK_SUCCESS;
}

static void switch_mode(struct swapchain *swapchain, const void *chain)
{
    const VkSwapchainPresentModeInfoEXT *wanted =
        sim_find(chain, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
    if (!wanted)
        return;
    VkPresentModeKHR mode = wanted->pPresentModes[0];
    sim_check(swapchain->listed_modes >> mode & 1, "mode_not_listed", "vkQueuePresentKHR");
    swapchain->mode = mode;
}

static uint64_t present_id(const void *chain)
{
    const VkPresentIdKHR *ids = sim_find(chain, VK_STRUCTURE_TYPE_PRESENT_ID_KHR);
    if (!ids)
        ids = sim_find(chain, SIM_STRUCTURE_TYPE_PRESENT_ID_2);
    return ids ? ids->pPresentIds[0] : 0;
}

/* Only the first swapchain of a call reaches the display. */
static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    sim_spend_host_ms(sim_config.present_ms);
    struct swapchain *swapchain = SIM_OBJECT(swapchain, info->pSwapchains[0]);
    switch_mode(swapchain, info->pNext);
    if (sim_config.log_stream)
        sim_log("presented_in_mode %d", swapchain->mode);
    VkResult result = sim_submit_present(
        queue, info,
        (struct sim_present){&swapchain->object, present_id(info->pNext), swapchain->mode, 0});
    for (uint32_t i = 0; info->pResults && i < info->swapchainCount; i++)
        info->pResults[i] = result;
    return result;
}

static VkResult wait_for_present(VkDevice device, VkSwapchainKHR swapchain, uint64_t id,
                                 uint64_t timeout_ns)
{
    return sim_wait(
        sim_device(device), "vkWaitForPresent", timeout_ns, sim_was_shown,
        &(struct sim_present){.swapchain = SIM_OBJECT(sim_object, swapchain), .id = id});
}

static VkResult wait_for_present2(VkDevice device, VkSwapchainKHR swapchain,
                                  const struct sim_present_wait2_info *info)
{
    return wait_for_present(device, swapchain, info->presentId, info->timeout);
}

#define SWAPCHAIN "VK_KHR_swapchain"

const struct sim_entry sim_swapchain_entries[] = {
    SIM_CORE(vkCreateHeadlessSurfaceEXT, create_surface),
    SIM_CORE(vkDestroySurfaceKHR, destroy_surface),
    SIM_CORE(vkGetPhysicalDeviceSurfaceSupportKHR, get_support),
    SIM_CORE(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, get_capabilities),
    SIM_CORE(vkGetPhysicalDeviceSurfaceFormatsKHR, list_formats),
    SIM_CORE(vkGetPhysicalDeviceSurfacePresentModesKHR, list_modes),
    SIM_EXTENSION(SWAPCHAIN, vkCreateSwapchainKHR, create_swapchain),
    SIM_EXTENSION(SWAPCHAIN, vkDestroySwapchainKHR, destroy_swapchain),
    SIM_EXTENSION(SWAPCHAIN, vkGetSwapchainImagesKHR, list_images),
    SIM_EXTENSION(SWAPCHAIN, vkAcquireNextImageKHR, acquire),
    SIM_EXTENSION(SWAPCHAIN, vkQueuePresentKHR, present),
    SIM_EXTENSION("VK_KHR_present_wait", vkWaitForPresentKHR, wait_for_present),
    {"vkWaitForPresent2KHR", (PFN_vkVoidFunction)wait_for_present2, 0, "VK_KHR_present_wait2"},
    {0},
};
