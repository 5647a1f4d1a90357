#include "layer/overlay/overlay.h"

#include "core/overlay/panel.h"
#include "layer/overlay/keys.h"
#include "layer/overlay/target.h"
#include "layer/submission/queue.h"
#include "layer/support/chain.h"

#include <errno.h>

#define SWAPCHAIN_BUCKET_BITS 4
#define MARK_SHOWN_NS (4 * SECOND_NS)

enum obstacle {
    OBSTACLE_PROTECTED,
    OBSTACLE_SHARED,
    OBSTACLE_GROUP,
    OBSTACLE_FORMAT,
    OBSTACLE_QUEUE,
    OBSTACLE_SMALL,
    OBSTACLE_MEMORY,
    OBSTACLE_NONE,
};

static const char *const obstacle_texts[] = {
    [OBSTACLE_PROTECTED] = "the swapchain is protected",
    [OBSTACLE_SHARED] = "the swapchain's image is shared with the display",
    [OBSTACLE_GROUP] = "the device is a group",
    [OBSTACLE_FORMAT] = "the swapchain's images cannot be drawn on",
    [OBSTACLE_QUEUE] = "the presenting queue has no graphics",
    [OBSTACLE_SMALL] = "the window is too small for it",
    [OBSTACLE_MEMORY] = "there is no memory for it",
};

struct overlay {
    struct panel_views views;
    struct handle_map swapchains; /* struct overlaid * */
    struct retired_semaphores retired;
    atomic_bool was_said[OBSTACLE_NONE], said_no_keys;

    struct os_lock renderers_lock; /* held while a pipeline compiles, so no present takes it */
    struct renderer *renderers;

    struct os_lock live_lock; /* which a present only tries for */
    struct live *live;
    uint64_t live_serial, mark_until_ns;
};

struct overlaid {
    struct target target;
    struct native_window window;
    bool is_watched;

    /* What its picture was drawn from. */
    struct panel_request shown;
    uint64_t live_serial;
};

static void log_obstacle(const struct device *device, enum obstacle obstacle)
{
    if (device->settings.log >= LOG_INFO)
        log_line("no overlay: %s; measuring goes on", obstacle_texts[obstacle]);
}

static void say_once(const struct device *device, enum obstacle obstacle)
{
    if (!atomic_exchange(&device->overlay->was_said[obstacle], true))
        log_obstacle(device, obstacle);
}

void overlay_open(struct device *device)
{
    if (!device->settings.overlay || !device->next.CreateSwapchainKHR)
        return;
    struct overlay *overlay = calloc(1, sizeof *overlay);
    if (!overlay || !handle_map_init(&overlay->swapchains, SWAPCHAIN_BUCKET_BITS)) {
        free(overlay);
        log_obstacle(device, OBSTACLE_MEMORY);
        return;
    }
    struct named_views views;
    views_load(&views);
    panel_views_make(&overlay->views, &views);
    os_lock_init(&overlay->renderers_lock);
    os_lock_init(&overlay->live_lock);
    device->overlay = overlay;
}

static void free_overlaid(struct overlaid *swapchain, bool is_abandoned)
{
    if (!swapchain)
        return;
    if (swapchain->is_watched)
        keys_unwatch(&swapchain->window, is_abandoned);
    target_free(&swapchain->target, &swapchain->target.device->overlay->retired);
    free(swapchain);
}

static void free_abandoned(void *swapchain)
{
    free_overlaid(swapchain, true);
}

void overlay_close(struct device *device)
{
    struct overlay *overlay = device->overlay;
    if (!overlay)
        return;
    handle_map_free(&overlay->swapchains, free_abandoned);
    retired_semaphores_free(device, &overlay->retired);
    for (struct renderer *renderer; (renderer = overlay->renderers);) {
        overlay->renderers = renderer->next;
        renderer_free(device, renderer);
    }
    os_lock_destroy(&overlay->renderers_lock);
    os_lock_destroy(&overlay->live_lock);
    free(overlay->live);
    free(overlay);
    device->overlay = NULL;
}

static enum obstacle find_obstacle(const struct device *device,
                                   const VkSwapchainCreateInfoKHR *info)
{
    if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR)
        return OBSTACLE_PROTECTED;
    if (info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR)
        return OBSTACLE_SHARED;
    if (device->is_group)
        return OBSTACLE_GROUP;
    VkFormatProperties format;
    device->instance->next.GetPhysicalDeviceFormatProperties(device->physical, info->imageFormat,
                                                             &format);
    return format.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT ? OBSTACLE_NONE
                                                                                 : OBSTACLE_FORMAT;
}

bool overlay_prepare_swapchain(struct device *device, VkSwapchainCreateInfoKHR *info)
{
    if (!device->overlay)
        return false;
    enum obstacle obstacle = find_obstacle(device, info);
    if (obstacle == OBSTACLE_NONE)
        info->imageUsage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT; /* every surface supports it */
    else
        say_once(device, obstacle);
    return obstacle == OBSTACLE_NONE;
}

/* Renderers last as long as the device, so that a resize compiles nothing. */
static const struct renderer *renderer_for(struct device *device, VkFormat format)
{
    struct overlay *overlay = device->overlay;
    os_lock_take(&overlay->renderers_lock);
    struct renderer **link = &overlay->renderers;
    while (*link && (*link)->format != format)
        link = &(*link)->next;
    const struct renderer *renderer = *link ? *link : (*link = renderer_make(device, format));
    os_lock_release(&overlay->renderers_lock);
    return renderer;
}

static void watch_keys(const struct device *device, struct overlaid *swapchain,
                       VkSurfaceKHR surface)
{
    const struct settings *settings = &device->settings;
    swapchain->window = surface_window(device->instance, surface);
    if (swapchain->window.system == SYSTEM_OTHER ||
        (!settings->overlay_key.keysym && !settings->mark_key.keysym))
        return;
    const char *why_not = keys_watch(&swapchain->window, settings);
    swapchain->is_watched = !why_not;
    if (why_not && settings->log >= LOG_INFO &&
        !atomic_exchange(&device->overlay->said_no_keys, true))
        log_line("the overlay has no keys: %s", why_not);
}

void overlay_add_swapchain(struct device *device, VkSwapchainKHR handle,
                           const VkSwapchainCreateInfoKHR *made)
{
    if (!(made->imageUsage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)) {
        say_once(device, OBSTACLE_FORMAT);
        return;
    }
    int saved_errno = errno;
    const struct renderer *renderer = renderer_for(device, made->imageFormat);
    struct overlaid *swapchain = renderer ? calloc(1, sizeof *swapchain) : NULL;
    if (swapchain && target_init(&swapchain->target, device, renderer, handle, made) &&
        handle_map_add(&device->overlay->swapchains, HANDLE_KEY(handle), (uintptr_t)swapchain)) {
        watch_keys(device, swapchain, made->surface);
    } else {
        free_overlaid(swapchain, false);
        say_once(device, OBSTACLE_MEMORY);
    }
    errno = saved_errno;
}

void overlay_remove_swapchain(struct device *device, VkSwapchainKHR handle)
{
    if (device->overlay && handle)
        free_overlaid(
            (void *)(uintptr_t)handle_map_remove(&device->overlay->swapchains, HANDLE_KEY(handle)),
            false);
}

static void take_live(struct device *device)
{
    struct overlay *overlay = device->overlay;
    struct live *fresh = live_board_take(&device->collector.live_board);
    if (!fresh)
        return;
    if (fresh->mark.answers != (overlay->live ? overlay->live->mark.answers : 0))
        overlay->mark_until_ns = device_now_ns(device) + MARK_SHOWN_NS;
    free(overlay->live);
    overlay->live = fresh;
    overlay->live_serial++;
}

/* Lays the panel out anew if anything in it has changed, which is a few times a second. */
static void refresh_picture(struct device *device, struct overlaid *swapchain,
                            const struct panel_view *view, bool has_keys)
{
    struct overlay *overlay = device->overlay;
    if (!os_lock_try(&overlay->live_lock))
        return;
    take_live(device);
    if (overlay->mark_until_ns && device_now_ns(device) >= overlay->mark_until_ns)
        overlay->mark_until_ns = 0;
    bool shows_mark = overlay->mark_until_ns != 0;
    struct panel_request *shown = &swapchain->shown;
    if (shown->view != view || shown->has_keys != has_keys || shown->shows_mark != shows_mark ||
        swapchain->live_serial != overlay->live_serial) {
        VkExtent2D size = screen_upright_extent(&swapchain->target.screen);
        *shown = (struct panel_request){overlay->live, view,     &device->settings, size.width,
                                        size.height,   has_keys, shows_mark};
        panel_draw(swapchain->target.picture, shown);
        swapchain->live_serial = overlay->live_serial;
        swapchain->target.edition++;
    }
    os_lock_release(&overlay->live_lock);
}

static void draw_on(struct device *device, struct overlaid *swapchain, uint32_t image_index,
                    VkQueue handle, VkPresentInfoKHR *info, struct arena *arena)
{
    bool has_keys = swapchain->is_watched && keys_poll(&swapchain->window);
    if (swapchain->is_watched && keys_take_mark())
        collector_ask_for_mark(device);
    const struct queue *queue = queue_find(device, handle);
    if (!queue || !(queue->family->flags & VK_QUEUE_GRAPHICS_BIT)) {
        say_once(device, OBSTACLE_QUEUE);
        return;
    }
    const struct panel_view *view = panel_views_after(&device->overlay->views, keys_view_presses());
    if (!view)
        return;
    refresh_picture(device, swapchain, view, has_keys);
    struct target *target = &swapchain->target;
    if (target->picture->shape_count == 0) {
        if (target->edition)
            say_once(device, OBSTACLE_SMALL);
    } else if (target_draw(target, image_index, handle, queue->family, info, arena) < 0 &&
               !device->lost) {
        say_once(device, OBSTACLE_MEMORY);
    }
}

void overlay_draw(struct device *device, VkQueue queue, VkPresentInfoKHR *info, struct arena *arena)
{
    if (!device->overlay || device->lost)
        return;
    int saved_errno = errno;
    /* With several swapchains, each draw waits for the one before, and the present for the last. */
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        struct overlaid *swapchain =
            handle_map_pointer(&device->overlay->swapchains, HANDLE_KEY(info->pSwapchains[i]));
        if (swapchain)
            draw_on(device, swapchain, info->pImageIndices[i], queue, info, arena);
    }
    /* The program's list of changed regions lacks the panel. */
    chain_remove(arena, &info->pNext, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
    errno = saved_errno;
}

void overlay_follow_present(struct device *device, VkQueue queue, const VkPresentInfoKHR *asked,
                            const VkPresentInfoKHR *sent, VkResult result)
{
    if (sent->pWaitSemaphores == asked->pWaitSemaphores ||
        (result != VK_ERROR_OUT_OF_HOST_MEMORY && result != VK_ERROR_OUT_OF_DEVICE_MEMORY))
        return;
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = 1,
                          .pWaitSemaphores = sent->pWaitSemaphores,
                          .pWaitDstStageMask = &stage,
                          .signalSemaphoreCount = asked->waitSemaphoreCount,
                          .pSignalSemaphores = asked->pWaitSemaphores};
    device_check(device, device->next.QueueSubmit(queue, 1, &batch, VK_NULL_HANDLE));
}
