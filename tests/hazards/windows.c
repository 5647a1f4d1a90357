/* Two windows of an X server.
 *
 *     hazard_windows script LETTERS
 *
 * "a" and "b" clear and present to one, "c" to both in one call, and "r" replaces the swapchain of
 * "a".
 *
 *     hazard_windows modes LISTS PRESENTS [WORD...]
 *
 * Modes are digits: 0 immediate, 1 mailbox, 2 FIFO. LISTS has the modes of each window's swapchain,
 * which starts in the first, as in "21/2". PRESENTS has a mode for each window in each present, or
 * "-" for a present that names none, as in "12/-".
 *
 *     no_list   the swapchain has one mode, and no list
 *     spare     it has one image more than it needs
 *     scaled    it asks for scaling
 *     timing    it uses present timing, whose structure comes before a present's modes
 *     target    each present has a target time
 *     unknown   a structure that no Vulkan has comes before a present's modes
 */
#include "tests/hazards/studio.h"
#include "tests/support/swapchain.h"

#include <stdio.h>
#include <string.h>
#include <xcb/xcb.h>

#include <vulkan/vulkan_xcb.h>

static VkSurfaceKHR open_window(xcb_connection_t *server)
{
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(server)).data;
    VkXcbSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                      server, xcb_generate_id(server)};
    xcb_create_window(server, XCB_COPY_FROM_PARENT, info.window, screen->root, 0, 0, 64, 64, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, NULL);
    xcb_map_window(server, info.window);
    xcb_flush(server);
    VkSurfaceKHR surface;
    VK_CHECK(INSTANCE_FN(&gpu, vkCreateXcbSurfaceKHR)(gpu.instance, &info, NULL, &surface));
    return surface;
}

static void close_windows(xcb_connection_t *server, uint32_t count, const VkSurfaceKHR *surfaces,
                          const VkSwapchainKHR *swapchains)
{
    VK_CHECK(vkDeviceWaitIdle(gpu.device));
    for (uint32_t i = 0; i < count; i++) {
        vkDestroySwapchainKHR(gpu.device, swapchains[i], NULL);
        vkDestroySurfaceKHR(gpu.instance, surfaces[i], NULL);
    }
    gpu_close(&gpu);
    xcb_disconnect(server);
}

static void script(void)
{
    gpu_open(&gpu, &(struct gpu_options){.instance_extensions = {VK_KHR_XCB_SURFACE_EXTENSION_NAME,
                                                                 VK_KHR_SURFACE_EXTENSION_NAME},
                                         .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}});
    xcb_connection_t *server = xcb_connect(NULL, NULL);
    REQUIRE(!xcb_connection_has_error(server));
    VkSurfaceKHR surfaces[2];
    VkSwapchainKHR swapchains[2];
    for (int i = 0; i < 2; i++) {
        surfaces[i] = open_window(server);
        swapchains[i] = swapchain_create(&gpu, surfaces[i], VK_NULL_HANDLE);
    }

    for (const char *letter = scenario_text(0, ""); *letter; letter++) {
        if (*letter == 'r') {
            VkSwapchainKHR old = swapchains[0];
            swapchains[0] = swapchain_create(&gpu, surfaces[0], old);
            VK_CHECK(vkDeviceWaitIdle(gpu.device));
            vkDestroySwapchainKHR(gpu.device, old, NULL);
        } else {
            swapchains_present(&gpu, *letter == 'c' ? 2 : 1, &swapchains[*letter == 'b']);
        }
    }
    close_windows(server, 2, surfaces, swapchains);
}

#define MAX_MODES 3

/* Reads the digits up to the next "/", and moves past it. Returns how many there were. */
static uint32_t read_modes(const char **text, VkPresentModeKHR modes[MAX_MODES])
{
    uint32_t count = (uint32_t)strspn(*text, "012");
    REQUIRE(count <= MAX_MODES);
    for (uint32_t i = 0; i < count; i++)
        modes[i] = (VkPresentModeKHR)((*text)[i] - '0');
    *text += strcspn(*text, "/");
    *text += **text == '/';
    return count;
}

static uint32_t images_needed(VkSurfaceKHR surface, VkPresentModeKHR mode)
{
    VkSurfacePresentModeEXT which = {VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_EXT, NULL, mode};
    VkPhysicalDeviceSurfaceInfo2KHR info = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR,
                                            &which, surface};
    VkSurfaceCapabilities2KHR limits = {.sType = VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR};
    VK_CHECK(INSTANCE_FN(&gpu, vkGetPhysicalDeviceSurfaceCapabilities2KHR)(gpu.physical, &info,
                                                                           &limits));
    return limits.surfaceCapabilities.minImageCount;
}

static VkSwapchainKHR create_in_modes(VkSurfaceKHR surface, const char **text)
{
    VkPresentModeKHR modes[MAX_MODES];
    uint32_t count = read_modes(text, modes);
    REQUIRE(count > 0);
    VkSwapchainCreateInfoKHR info = swapchain_describe(&gpu, surface);
    info.flags = given("timing") ? 0x200 : 0;
    info.presentMode = modes[0];
    info.minImageCount = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t images = images_needed(surface, modes[i]) + given("spare");
        info.minImageCount = images > info.minImageCount ? images : info.minImageCount;
    }
    printf("asked for %u\n", info.minImageCount);
    if (!given("no_list"))
        info.pNext = READ_ONLY(VkSwapchainPresentModesCreateInfoEXT,
                               VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT, NULL,
                               count, read_only(modes, sizeof modes));
    if (given("scaled"))
        info.pNext = READ_ONLY(VkSwapchainPresentScalingCreateInfoEXT,
                               VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_SCALING_CREATE_INFO_EXT,
                               (void *)info.pNext, VK_PRESENT_SCALING_ONE_TO_ONE_BIT_EXT, 0, 0);
    return swapchain_create_from(&gpu, &info);
}

/* VkPresentTimingInfoEXT and VkPresentTimingsInfoEXT, which the oldest headers lack. */
struct timing {
    VkBaseInStructure start;
    VkFlags flags;
    uint64_t target_ns, time_domain;
    VkFlags stages, target_stage;
};
struct timings {
    VkBaseInStructure start;
    uint32_t count;
    const struct timing *each;
};

static const void *present_chain(const char **text)
{
    VkPresentModeKHR modes[MAX_MODES];
    uint32_t count = read_modes(text, modes);
    const void *chain = NULL;
    if (count > 0)
        chain = READ_ONLY(VkSwapchainPresentModeInfoEXT,
                          VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT, NULL, count,
                          read_only(modes, sizeof modes));
    if (given("timing")) {
        const struct timing *timing =
            READ_ONLY(struct timing, .start.sType = 1000208004, .target_ns = given("target"));
        chain = READ_ONLY(struct timings, {1000208003, chain}, 1, timing);
    }
    return given("unknown") ? READ_ONLY(VkBaseInStructure, 1009999000, chain) : chain;
}

static void modes(void)
{
    VkPhysicalDeviceSwapchainMaintenance1FeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT, NULL, VK_TRUE};
    gpu_open(&gpu, &(struct gpu_options){
                       .instance_extensions = {VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME,
                                               VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME,
                                               VK_KHR_XCB_SURFACE_EXTENSION_NAME,
                                               VK_KHR_SURFACE_EXTENSION_NAME},
                       .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME,
                                             VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME},
                       .device_next = &features});
    xcb_connection_t *server = xcb_connect(NULL, NULL);
    REQUIRE(!xcb_connection_has_error(server));
    VkSurfaceKHR surfaces[2];
    VkSwapchainKHR swapchains[2];
    uint32_t count = 0;
    for (const char *lists = scenario_text(0, ""); *lists && count < 2; count++) {
        surfaces[count] = open_window(server);
        swapchains[count] = create_in_modes(surfaces[count], &lists);
    }
    for (const char *presents = scenario_text(1, ""); *presents;)
        swapchains_present_chained(&gpu, count, swapchains, present_chain(&presents));
    close_windows(server, count, surfaces, swapchains);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"script", script}, {"modes", modes}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
