/* Swapchains and presents. A swapchain is made for the first line that names it. */
#include "tests/sim/player/present_thread.h"
#include "tests/sim/player/queues.h"

static const char *const swapchain_names[] = {"0", "1", "2"};

static VkSwapchainKHR create_swapchain(const char *name, const struct line *line)
{
    static const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR,
                                             VK_PRESENT_MODE_IMMEDIATE_KHR};
    VkSwapchainPresentModesCreateInfoEXT listed = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT, NULL, COUNT_OF(modes), modes};
    VkSurfaceKHR *surface = (VkSurfaceKHR *)named("surface", name);
    VkHeadlessSurfaceCreateInfoEXT surface_info = {
        .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    VK_CHECK(INSTANCE_FN(&player.gpu, vkCreateHeadlessSurfaceEXT)(player.gpu.instance,
                                                                  &surface_info, NULL, surface));
    uint32_t side_px = line_option_number(line, "size", 8);
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .pNext = line_has(line, "switches") ? &listed : NULL,
        .flags = line_has(line, "protected") ? VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR : 0,
        .surface = *surface,
        .minImageCount = 1,
        .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
        .imageExtent = {side_px, side_px},
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = line_option_number(line, "mode", VK_PRESENT_MODE_FIFO_KHR)};
    VkSwapchainKHR swapchain;
    VK_CHECK(CALL(vkCreateSwapchainKHR, player.gpu.device, &info, NULL, &swapchain));
    return swapchain;
}

static VkSwapchainKHR *named_swapchain(const struct line *line)
{
    const char *name = line_argument(line, 0);
    VkSwapchainKHR *swapchain = (VkSwapchainKHR *)named("swapchain", name);
    if (!*swapchain)
        *swapchain = create_swapchain(name, line);
    return swapchain;
}

/* acquire 0|1|2 SEMAPHORE [switches] [size=N] */
static void acquire(const struct line *line)
{
    VkSwapchainKHR swapchain = *named_swapchain(line);
    VkSemaphore semaphore = parse_semaphore(line_argument(line, 1)).semaphore;
    uint32_t index;
    SHOW(vkAcquireNextImageKHR, player.gpu.device, swapchain, UINT64_MAX, semaphore, VK_NULL_HANDLE,
         &index);
}

/* present 0|1|2 [frame=1] [mode=N] [wait=SEMAPHORE] [id=N | id2=N] [switches] [switch=N]
 *               [size=N] [protected]
 * With `switches`, a new swapchain lets presents switch between FIFO and immediate. The chain has
 * vkd3d-proton's order. The image is in no layout, which only the simulated GPU forgives. */
static void present(const struct line *line)
{
    VkSwapchainKHR *swapchain = named_swapchain(line);
    VkSemaphore wait = parse_semaphore(line_option(line, "wait", NULL)).semaphore;
    uint32_t index = 0;
    if (!wait) { /* A script that waits for its rendering has acquired the image itself. */
        VkFence fence = named_fence("acquired");
        SHOW(vkAcquireNextImageKHR, player.gpu.device, *swapchain, UINT64_MAX, VK_NULL_HANDLE,
             fence, &index);
        SHOW(vkResetFences, player.gpu.device, 1, &fence);
    }

    VkPresentModeKHR mode = line_option_number(line, "switch", 0);
    VkSwapchainPresentModeInfoEXT modes = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT, NULL,
                                           1, &mode};
    bool second = line_option(line, "id2", NULL);
    uint64_t id = line_option_number(line, second ? "id2" : "id", 0);
    VkPresentIdKHR ids = {
        second ? SIM_STRUCTURE_TYPE_PRESENT_ID_2 : VK_STRUCTURE_TYPE_PRESENT_ID_KHR, NULL, 1, &id};
    VkPresentIdKHR timings = {SIM_STRUCTURE_TYPE_PRESENT_TIMINGS_INFO, NULL, 1, NULL};
    const void *chain = frame_chain(line);
    chain = line_option(line, "switch", NULL) ? prepend(&modes, chain) : chain;
    chain = id ? prepend(&ids, chain) : chain;
    chain = second ? prepend(&timings, chain) : chain;
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .pNext = chain,
                             .waitSemaphoreCount = wait != VK_NULL_HANDLE,
                             .pWaitSemaphores = &wait,
                             .swapchainCount = 1,
                             .pSwapchains = swapchain,
                             .pImageIndices = &index};
    SHOW(vkQueuePresentKHR, player.gpu.queue, &info);
    if (id)
        present_thread_hand_over(*swapchain, id, second);
}

/* present_thread [in_flight=N]: it lasts until a swapchain is destroyed. */
static void start_present_thread(const struct line *line)
{
    present_thread_start(line_option_number(line, "in_flight", UINT32_MAX));
}

/* await_present 0|1|2 ID */
static void await_present(const struct line *line)
{
    wait_for_present(*named_swapchain(line), line_number(line, 1), false);
}

static void destroy_swapchain(const char *name)
{
    uint64_t *swapchain = named("swapchain", name);
    if (!*swapchain)
        return;
    present_thread_stop();
    vkDestroySwapchainKHR(player.gpu.device, (VkSwapchainKHR)*swapchain, NULL);
    vkDestroySurfaceKHR(player.gpu.instance, (VkSurfaceKHR)*named("surface", name), NULL);
    *swapchain = 0;
}

/* close_window 0|1|2 */
static void close_window(const struct line *line)
{
    destroy_swapchain(line_argument(line, 0));
}

void destroy_swapchains(void)
{
    for (size_t i = 0; i < COUNT_OF(swapchain_names); i++)
        destroy_swapchain(swapchain_names[i]);
}

const struct verb swapchain_verbs[] = {
    {"acquire", acquire},
    {"present", present},
    {"present_thread", start_present_thread},
    {"await_present", await_present},
    {"close_window", close_window},
    {0},
};
