#include "layer/submission/frame_ends.h"

#include "layer/device/device.h"
#include "layer/support/chain.h"

static bool ends_frames(const struct timeline *timeline, enum frames_by cause)
{
    switch (timeline->settings->frame) {
    case FRAME_SUBMIT:
        return cause == FRAMES_BY_SUBMIT;
    case FRAME_LABEL:
        return cause == FRAMES_BY_LABEL;
    default:
        return cause == FRAMES_BY_BOUNDARY ||
               (cause == FRAMES_BY_PRESENT && timeline->frames_by != FRAMES_BY_BOUNDARY);
    }
}

void timeline_end_frame(struct timeline *timeline, enum frames_by cause, uint64_t now_ns)
{
    if (!ends_frames(timeline, cause))
        return;
    timeline->frames_by = cause;
    /* If this one is lost, the next end still completes the frame, without a duration. */
    if (timeline->window.state == WINDOW_OPEN && timeline->mail.frame_ends.count < MAX_LETTERS)
        (void)ARRAY_PUSH(timeline->mail.frame_ends,
                         (struct frame_end){timeline->window.frame, now_ns});
    window_end_frame(&timeline->window, timeline->settings, now_ns);
}

void timeline_follow_boundary(struct timeline *timeline, const void *chain, uint64_t now_ns)
{
    const VkFrameBoundaryEXT *boundary = chain_find(chain, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    if (boundary && (boundary->flags & VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT))
        timeline_end_frame(timeline, FRAMES_BY_BOUNDARY, now_ns);
}

static bool is_presented(const VkPresentInfoKHR *info, VkSwapchainKHR swapchain)
{
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        if (info->pSwapchains[i] == swapchain)
            return true;
    return false;
}

/* One swapchain's presents end frames. Another takes over if it presents twice while the chosen one
 * does not. */
static bool presents_chosen(struct timeline *timeline, const VkPresentInfoKHR *info)
{
    if (info->swapchainCount == 0)
        return false;
    if (!timeline->swapchain)
        timeline->swapchain = info->pSwapchains[0];
    bool chosen = is_presented(info, timeline->swapchain);
    for (size_t i = 0; !chosen && i < timeline->rival_count && i < MAX_RIVAL_SWAPCHAINS; i++)
        if ((chosen = is_presented(info, timeline->rivals[i])))
            timeline->swapchain = timeline->rivals[i];
    if (chosen)
        timeline->rival_count = 0;
    else
        timeline->rivals[timeline->rival_count++ % MAX_RIVAL_SWAPCHAINS] = info->pSwapchains[0];
    return chosen;
}

void timeline_present(struct timeline *timeline, const VkPresentInfoKHR *info, uint64_t now_ns)
{
    timeline_follow_boundary(timeline, info->pNext, now_ns);
    if (presents_chosen(timeline, info))
        timeline_end_frame(timeline, FRAMES_BY_PRESENT, now_ns);
}

void timeline_replace_swapchain(struct device *device, VkSwapchainKHR old, VkSwapchainKHR new)
{
    struct timeline *timeline = &device->timeline;
    timeline_lock(timeline, device);
    if (old && old == timeline->swapchain)
        timeline->swapchain = new;
    timeline_unlock(timeline, device);
}

bool label_ends_frame(const struct settings *settings, const char *name)
{
    if (settings->frame != FRAME_LABEL || !name)
        return false;
    const char *wanted = settings->frame_label;
    size_t length = strlen(wanted);
    if (length > 0 && wanted[length - 1] == '*')
        return strncmp(name, wanted, length - 1) == 0;
    return strcmp(name, wanted) == 0;
}
