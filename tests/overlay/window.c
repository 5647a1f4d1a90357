/* A program with a white X11 window at the top left, which it fills until Escape is pressed. It
 * follows resizes, and waits only for its own work before it destroys a swapchain.
 *
 * It prints the ids of its top-level window and of the child that it draws in, how many sockets it
 * has, and each key that it gets. It listens on the top-level window.
 *
 * xcb|xlib [grab]: the kind of its surface, and whether it grabs the keyboard. */
#include "tests/overlay/frames.h"
#include "tests/support/swapchain.h"

#include <X11/Xlib.h>
#include <X11/keysym.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xcb/xcb.h>

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

static struct gpu gpu;
static Display *display;
static Window top, child;

static void open_window(const char *extension)
{
    gpu_open(&gpu, &(struct gpu_options){
                       .instance_extensions = {extension, VK_KHR_SURFACE_EXTENSION_NAME},
                       .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}});
    REQUIRE((display = XOpenDisplay(NULL)));
    top = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 790, 500, 0, 0, 0xffffff);
    child = XCreateSimpleWindow(display, top, 0, 0, 790, 500, 0, 0, 0xffffff);
    XSelectInput(display, top, KeyPressMask);
    XSelectInput(display, child, StructureNotifyMask);
    XMapWindow(display, child);
    XMapWindow(display, top);
    if (strcmp(scenario_text(0, ""), "grab") == 0)
        REQUIRE(XGrabKeyboard(display, top, False, GrabModeAsync, GrabModeAsync, CurrentTime) ==
                GrabSuccess);
    XSync(display, False);
}

static int count_sockets(void)
{
    int count = 0;
    struct stat status;
    for (int fd = 0; fd < 256; fd++)
        count += fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode);
    return count;
}

/* False at Escape. */
static bool take_events(bool *is_stale)
{
    while (XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        *is_stale |= event.type == ConfigureNotify;
        KeySym key = event.type == KeyPress ? XLookupKeysym(&event.xkey, 0) : NoSymbol;
        if (key == XK_Escape)
            return false;
        if (key != NoSymbol)
            printf("key %s\n", XKeysymToString(key));
    }
    return true;
}

/* False if the swapchain no longer suits the window. */
static bool show_frame(struct chain *chain, VkSemaphore acquired)
{
    VkResult result = vkAcquireNextImageKHR(gpu.device, chain->handle, UINT64_MAX, acquired,
                                            VK_NULL_HANDLE, &chain->index);
    if (result < 0)
        return false;
    chain_render(&gpu, chain, acquired, (VkClearColorValue){{1, 1, 1, 1}}, 2);
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             NULL,
                             1,
                             &chain->rendered[chain->index],
                             1,
                             &chain->handle,
                             &chain->index,
                             NULL};
    return vkQueuePresentKHR(gpu.queue, &info) == VK_SUCCESS;
}

static void run(VkSurfaceKHR surface)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct chain chain = {0};
    VkSemaphore acquired = semaphore_create(&gpu);
    chain_create(&gpu, &chain, swapchain_describe(&gpu, surface));
    printf("sockets %d\nwindows %lu %lu\n", count_sockets(), top, child);
    for (bool is_stale = false; take_events(&is_stale); sleep_ms(20)) {
        if (is_stale)
            chain_create(&gpu, &chain, swapchain_describe(&gpu, surface));
        is_stale = !show_frame(&chain, acquired);
    }
    VK_CHECK(vkDeviceWaitIdle(gpu.device));
    vkDestroySwapchainKHR(gpu.device, chain.handle, NULL);
    vkDestroySurfaceKHR(gpu.instance, surface, NULL);
    gpu_close(&gpu);
    XCloseDisplay(display);
}

static void with_xlib(void)
{
    open_window(VK_KHR_XLIB_SURFACE_EXTENSION_NAME);
    VkXlibSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                       display, child};
    VkSurfaceKHR surface;
    VK_CHECK(INSTANCE_FN(&gpu, vkCreateXlibSurfaceKHR)(gpu.instance, &info, NULL, &surface));
    run(surface);
}

static void with_xcb(void)
{
    open_window(VK_KHR_XCB_SURFACE_EXTENSION_NAME);
    xcb_connection_t *connection = xcb_connect(NULL, NULL);
    VkXcbSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                      connection, (xcb_window_t)child};
    VkSurfaceKHR surface;
    VK_CHECK(INSTANCE_FN(&gpu, vkCreateXcbSurfaceKHR)(gpu.instance, &info, NULL, &surface));
    run(surface);
    xcb_disconnect(connection);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"xlib", with_xlib}, {"xcb", with_xcb}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
