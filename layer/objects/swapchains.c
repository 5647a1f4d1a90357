#include "layer/objects/swapchains.h"

#include "layer/objects/attachments.h"
#include "layer/support/chain.h"

#define MODE_INFO_TYPE VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT

/* A mode lasts until a present asks for another. */
struct swapchain {
    VkPresentModeKHR asked;  /* the one that it would be in if we changed no present */
    VkPresentModeKHR forced; /* the one that presents are made to ask for, or NO_PRESENT_MODE */
    VkPresentModeKHR used;
};

static struct swapchain *find(const struct device *device, VkSwapchainKHR handle)
{
    return handle_map_pointer(&device->objects.swapchains, HANDLE_KEY(handle));
}

static const char *mode_name(VkPresentModeKHR mode)
{
    static const char *const names[] = {"immediate", "mailbox", "fifo", "fifo_relaxed"};
    return (size_t)mode < COUNT_OF(names) ? names[mode] : "other";
}

void swapchain_add(struct device *device, VkSwapchainKHR handle,
                   const VkSwapchainCreateInfoKHR *made, VkPresentModeKHR forced)
{
    const char *none = NULL;
    atomic_compare_exchange_strong(&device->present_mode, &none, mode_name(made->presentMode));
    struct swapchain *swapchain = malloc(sizeof *swapchain);
    if (!swapchain)
        return;
    *swapchain = (struct swapchain){
        .asked = made->presentMode,
        .forced = chain_find(made->pNext, MODE_LIST_TYPE) ? forced : NO_PRESENT_MODE,
        .used = made->presentMode,
    };
    if (!handle_map_add(&device->objects.swapchains, HANDLE_KEY(handle), (uintptr_t)swapchain))
        free(swapchain);
}

void swapchain_remove(struct device *device, VkSwapchainKHR handle)
{
    swapchain_forget_names(device, handle);
    free((void *)(uintptr_t)handle_map_remove(&device->objects.swapchains, HANDLE_KEY(handle)));
}

/* Only the FIFO modes may be given a target time, so such a present keeps the program's mode. */
static VkPresentModeKHR wanted_mode(const struct swapchain *swapchain, const VkPresentInfoKHR *info,
                                    uint32_t index)
{
    const VkPresentTimingsInfoEXT *timings =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PRESENT_TIMINGS_INFO_EXT);
    bool has_target = timings && timings->pTimingInfos && timings->pTimingInfos[index].targetTime;
    return swapchain->forced == NO_PRESENT_MODE || has_target ? swapchain->asked
                                                              : swapchain->forced;
}

/* Vulkan lets a swapchain with a list of modes be presented only with others that have one, so a
 * mode may be named for each of them. */
static void force_modes(const struct device *device, VkPresentInfoKHR *info, struct arena *arena)
{
    VkPresentModeKHR *modes = arena_take(arena, info->swapchainCount, sizeof *modes);
    if (!modes)
        return;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        const struct swapchain *swapchain = find(device, info->pSwapchains[i]);
        if (!swapchain)
            return;
        modes[i] = wanted_mode(swapchain, info, i);
    }
    VkSwapchainPresentModeInfoEXT *node = chain_edit_or_add(arena, &info->pNext, MODE_INFO_TYPE);
    if (node) {
        node->swapchainCount = info->swapchainCount;
        node->pPresentModes = modes;
    }
}

void swapchains_choose_modes(struct device *device, VkPresentInfoKHR *info, struct arena *arena)
{
    const VkSwapchainPresentModeInfoEXT *asked = chain_find(info->pNext, MODE_INFO_TYPE);
    bool any_forced = false;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        struct swapchain *swapchain = find(device, info->pSwapchains[i]);
        if (swapchain && asked)
            swapchain->asked = asked->pPresentModes[i];
        any_forced |= swapchain && swapchain->forced != NO_PRESENT_MODE;
    }
    if (any_forced)
        force_modes(device, info, arena);

    const VkSwapchainPresentModeInfoEXT *sent = chain_find(info->pNext, MODE_INFO_TYPE);
    for (uint32_t i = 0; sent && i < info->swapchainCount; i++) {
        struct swapchain *swapchain = find(device, info->pSwapchains[i]);
        if (swapchain)
            swapchain->used = sent->pPresentModes[i];
    }
}

void swapchain_publish_mode(struct device *device, VkSwapchainKHR handle)
{
    const struct swapchain *swapchain = find(device, handle);
    device->present_mode = swapchain ? mode_name(swapchain->used) : NULL;
}
