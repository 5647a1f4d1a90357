/* A surface has different limits for each present mode, and the program has met only those of its
 * own modes. So another mode is used only if the swapchain suits it as it is. In particular no
 * image is added, because a program may have sized its arrays by the number that it asked for. */
#include "layer/objects/vsync.h"

#include "layer/support/chain.h"

#define MAX_MODES 16

/* The flags that are valid with every mode: split instances, protection, mutable formats, deferred
 * memory, present ids, present waits and present timing. */
#define FLAGS_OF_EVERY_MODE (0x1U | 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | SWAPCHAIN_PRESENT_TIMING)

struct mode_limits {
    VkSurfaceCapabilitiesKHR surface;
    VkSurfacePresentScalingCapabilitiesEXT scaling;
    VkPresentModeKHR compatible[MAX_MODES];
    uint32_t compatible_count;
};

static bool has_mode(const VkPresentModeKHR *modes, uint32_t count, VkPresentModeKHR mode)
{
    for (uint32_t i = 0; i < count; i++)
        if (modes[i] == mode)
            return true;
    return false;
}

static bool is_offered(const struct device *device, VkSurfaceKHR surface, VkPresentModeKHR mode)
{
    VkPresentModeKHR offered[MAX_MODES];
    uint32_t count = MAX_MODES;
    return device->instance->next.GetPhysicalDeviceSurfacePresentModesKHR(device->physical, surface,
                                                                          &count, offered) >= 0 &&
           has_mode(offered, count, mode);
}

static bool read_limits(const struct device *device, VkSurfaceKHR surface, VkPresentModeKHR mode,
                        struct mode_limits *limits)
{
    PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR ask =
        device->instance->next.GetPhysicalDeviceSurfaceCapabilities2KHR;
    *limits = (struct mode_limits){.scaling.sType =
                                       VK_STRUCTURE_TYPE_SURFACE_PRESENT_SCALING_CAPABILITIES_EXT};
    VkSurfacePresentModeEXT which = {VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_EXT, NULL, mode};
    VkPhysicalDeviceSurfaceInfo2KHR question = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR, &which, surface};
    VkSurfacePresentModeCompatibilityEXT compatibility = {
        VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_COMPATIBILITY_EXT, &limits->scaling, MAX_MODES,
        limits->compatible};
    VkSurfaceCapabilities2KHR answer = {.sType = VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR,
                                        .pNext = &compatibility};
    if (!ask || ask(device->physical, &question, &answer) != VK_SUCCESS)
        return false;
    limits->surface = answer.surfaceCapabilities;
    limits->compatible_count = compatibility.presentModeCount;
    return true;
}

static bool is_between(VkExtent2D extent, VkExtent2D least, VkExtent2D most)
{
    return extent.width >= least.width && extent.height >= least.height &&
           extent.width <= most.width && extent.height <= most.height;
}

static bool allows_scaling(const struct mode_limits *limits, const VkSwapchainCreateInfoKHR *info)
{
    const VkSurfacePresentScalingCapabilitiesEXT *offered = &limits->scaling;
    const VkSwapchainPresentScalingCreateInfoEXT *asked =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_SCALING_CREATE_INFO_EXT);
    if (!asked)
        return true;
    if ((asked->scalingBehavior & ~offered->supportedPresentScaling) ||
        (asked->presentGravityX & ~offered->supportedPresentGravityX) ||
        (asked->presentGravityY & ~offered->supportedPresentGravityY))
        return false;
    return !asked->scalingBehavior || is_between(info->imageExtent, offered->minScaledImageExtent,
                                                 offered->maxScaledImageExtent);
}

static bool meets(const VkSwapchainCreateInfoKHR *info, const struct mode_limits *limits)
{
    const VkSurfaceCapabilitiesKHR *surface = &limits->surface;
    return info->minImageCount >= surface->minImageCount &&
           (!surface->maxImageCount || info->minImageCount <= surface->maxImageCount) &&
           !(info->imageUsage & ~surface->supportedUsageFlags) && allows_scaling(limits, info);
}

/* The images that a program may hold at once are those beyond the most that a listed mode needs. A
 * mode that needs more would take some away, and the program's next acquire could wait for ever. */
static bool can_join(const struct device *device, const VkSwapchainCreateInfoKHR *info,
                     const VkSwapchainPresentModesCreateInfoEXT *list, VkPresentModeKHR mode,
                     uint32_t images_needed)
{
    bool is_compatible = false, has_images = false;
    for (uint32_t i = 0; i < list->presentModeCount; i++) {
        struct mode_limits listed;
        if (!read_limits(device, info->surface, list->pPresentModes[i], &listed))
            return false;
        has_images |= listed.surface.minImageCount >= images_needed;
        if (list->pPresentModes[i] == info->presentMode)
            is_compatible = has_mode(listed.compatible, listed.compatible_count, mode);
    }
    return is_compatible && has_images;
}

static bool add_to_list(VkSwapchainCreateInfoKHR *info, VkPresentModeKHR mode, struct arena *arena)
{
    VkSwapchainPresentModesCreateInfoEXT *list = chain_edit(arena, &info->pNext, MODE_LIST_TYPE);
    VkPresentModeKHR *modes =
        list ? arena_take(arena, list->presentModeCount + 1, sizeof *modes) : NULL;
    if (!modes)
        return false;
    memcpy(modes, list->pPresentModes, list->presentModeCount * sizeof *modes);
    modes[list->presentModeCount++] = mode;
    list->pPresentModes = modes;
    return true;
}

static bool try_mode(const struct device *device, VkSwapchainCreateInfoKHR *info,
                     VkPresentModeKHR mode, struct arena *arena)
{
    const VkSwapchainPresentModesCreateInfoEXT *list = chain_find(info->pNext, MODE_LIST_TYPE);
    if (mode == info->presentMode ||
        (list && has_mode(list->pPresentModes, list->presentModeCount, mode)))
        return true;
    if ((info->flags & ~FLAGS_OF_EVERY_MODE) || !is_offered(device, info->surface, mode))
        return false;

    /* Without that extension, a surface has one set of limits for all modes. */
    struct mode_limits limits = {0};
    if (device->instance->has_surface_maintenance &&
        !(read_limits(device, info->surface, mode, &limits) && meets(info, &limits)))
        return false;
    if (list)
        return can_join(device, info, list, mode, limits.surface.minImageCount) &&
               add_to_list(info, mode, arena);

    /* A present that has a target time needs a FIFO mode, and this swapchain could not go back. */
    if ((info->flags & SWAPCHAIN_PRESENT_TIMING) && mode != VK_PRESENT_MODE_FIFO_KHR)
        return false;
    info->presentMode = mode;
    return true;
}

VkPresentModeKHR vsync_apply(const struct device *device, VkSwapchainCreateInfoKHR *info,
                             struct arena *arena)
{
    static const struct {
        enum vsync setting;
        VkPresentModeKHR mode;
    } choices[] = {
        {VSYNC_ON, VK_PRESENT_MODE_FIFO_KHR},
        {VSYNC_OFF, VK_PRESENT_MODE_IMMEDIATE_KHR},
        {VSYNC_OFF, VK_PRESENT_MODE_MAILBOX_KHR},
    };
    /* With a shared image, the program works in another way altogether. */
    if (device->settings.vsync == VSYNC_APP ||
        info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR)
        return NO_PRESENT_MODE;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i].setting == device->settings.vsync &&
            try_mode(device, info, choices[i].mode, arena))
            return choices[i].mode;
    if (device->settings.log >= LOG_INFO)
        log_line("vsync is left to the program, as its swapchain suits no other present mode");
    return NO_PRESENT_MODE;
}
