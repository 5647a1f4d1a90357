/* Presents to the screens of screen.c.
 *
 * shoot WIDTH HEIGHT SCREEN...: a SCREEN is FORMAT,COLOUR_SPACE,TRANSFORM,PIXEL_BYTES,BRIGHTNESS.
 * All are presented together, with deferred images, a present fence and a list of changed regions.
 * It ends once each image has more colours than a panel with no figures, and writes them to 0.raw
 * and so on.
 *
 * time FRAMES STEPS: at 60 frames a second, prints the mean CPU time of a present.
 *
 * With CHAINED_USAGE set, the images' usage is given as VK_KHR_extended_flags does it. */
#include "layer/support/vulkan.h"
#include "tests/overlay/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_SCREENS 16
#define PLAIN_COLOURS 4 /* the scene, the panel, and its two kinds of text */
#define WARM_UP_FRAMES 10

static struct gpu gpu;

struct screen {
    struct chain chain;
    VkExtent2D extent;
    uint32_t pixel_bytes;
    float brightness;
    struct buffer pixels;
};

static void open_gpu(void)
{
    gpu_open(&gpu, &(struct gpu_options){.instance_extensions = {VK_KHR_SURFACE_EXTENSION_NAME},
                                         .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}});
}

static void open_screen(struct screen *screen, VkExtent2D extent, const char *text,
                        VkSwapchainCreateFlagsKHR flags)
{
    uint32_t numbers[5];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (uint32_t)strtoul(text + (i > 0), (char **)&text, 10);
    *screen = (struct screen){
        .extent = extent, .pixel_bytes = numbers[3], .brightness = (float)numbers[4]};
    static const VkImageUsageFlags2CreateInfoKHR usage = {
        VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR, NULL,
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    bool is_chained = getenv("CHAINED_USAGE");
    chain_create(&gpu, &screen->chain,
                 (VkSwapchainCreateInfoKHR){.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                            .pNext = is_chained ? &usage : NULL,
                                            .flags = flags,
                                            .imageFormat = numbers[0],
                                            .imageColorSpace = numbers[1],
                                            .imageExtent = extent,
                                            .imageArrayLayers = 1,
                                            .imageUsage = is_chained ? 0 : (VkFlags)usage.usage,
                                            .preTransform = numbers[2],
                                            .presentMode = VK_PRESENT_MODE_FIFO_KHR});
    screen->pixels =
        buffer_create(&gpu, (VkDeviceSize)extent.width * extent.height * screen->pixel_bytes, 0);
}

static uint64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Returns the CPU time of the present. */
static uint64_t show_frame(struct screen *screens, uint32_t count, uint32_t steps, VkFence shown,
                           bool has_regions)
{
    VkSwapchainKHR handles[MAX_SCREENS];
    VkSemaphore rendered[MAX_SCREENS];
    uint32_t indices[MAX_SCREENS];
    for (uint32_t i = 0; i < count; i++) {
        struct chain *chain = &screens[i].chain;
        float level = screens[i].brightness;
        VK_CHECK(vkAcquireNextImageKHR(gpu.device, chain->handle, UINT64_MAX, VK_NULL_HANDLE,
                                       VK_NULL_HANDLE, &chain->index));
        chain_render(&gpu, chain, VK_NULL_HANDLE, (VkClearColorValue){{level, level, level, 1}},
                     steps);
        handles[i] = chain->handle;
        indices[i] = chain->index;
        rendered[i] = chain->rendered[chain->index];
    }
    VkFence fences[MAX_SCREENS] = {shown};
    VkPresentRegionsKHR regions = {VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR, NULL, count, NULL};
    VkSwapchainPresentFenceInfoEXT fence_info = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT,
                                                 has_regions ? &regions : NULL, count, fences};
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             &fence_info,
                             count,
                             rendered,
                             count,
                             handles,
                             indices,
                             NULL};
    uint64_t start_ns = cpu_ns();
    if (vkQueuePresentKHR(gpu.queue, &info) == VK_ERROR_OUT_OF_HOST_MEMORY) {
        puts("again");
        VK_CHECK(vkQueuePresentKHR(gpu.queue, &info));
    }
    uint64_t spent_ns = cpu_ns() - start_ns;
    fence_wait_and_reset(&gpu, shown);
    return spent_ns;
}

static bool read_has_figures(struct screen *screen)
{
    VkImage image = screen->chain.images[screen->chain.index];
    VkCommandBuffer commands = commands_begin(&gpu, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    change_layout(commands, image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_GENERAL);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {screen->extent.width, screen->extent.height, 1}};
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, screen->pixels.handle, 1,
                           &region);
    full_barrier(commands);
    commands_run(&gpu, commands);

    uint64_t seen[PLAIN_COLOURS + 1];
    size_t count = 0;
    for (size_t at = 0; at < screen->pixels.size_bytes && count <= PLAIN_COLOURS;
         at += screen->pixel_bytes) {
        seen[count] = 0;
        memcpy(&seen[count], (char *)screen->pixels.mapped + at, screen->pixel_bytes);
        size_t first = 0;
        while (seen[first] != seen[count])
            first++;
        count += first == count;
    }
    return count > PLAIN_COLOURS;
}

static void close_all(const struct screen *screens, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        vkDestroySwapchainKHR(gpu.device, screens[i].chain.handle, NULL);
    gpu_close(&gpu);
}

static void shoot(void)
{
    open_gpu();
    struct screen screens[MAX_SCREENS];
    uint32_t count = 0, ready = 0;
    for (const char *text; count < MAX_SCREENS && *(text = scenario_text(2 + (int)count, ""));
         count++)
        open_screen(&screens[count], (VkExtent2D){scenario_number(0, 0), scenario_number(1, 0)},
                    text, VK_SWAPCHAIN_CREATE_DEFERRED_MEMORY_ALLOCATION_BIT_EXT);
    VkFence shown = fence_create(&gpu);
    while (ready < count) {
        sleep_ms(20);
        show_frame(screens, count, 2, shown, true);
        for (ready = 0; ready < count && read_has_figures(&screens[ready]);)
            ready++;
    }
    for (uint32_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%u.raw", i);
        FILE *file = fopen(name, "wbe");
        REQUIRE(file &&
                fwrite(screens[i].pixels.mapped, screens[i].pixels.size_bytes, 1, file) == 1);
        REQUIRE(fclose(file) == 0);
    }
    close_all(screens, count);
}

static void time_presents(void)
{
    open_gpu();
    struct screen screen;
    open_screen(&screen, (VkExtent2D){640, 480}, "44,0,1,4,1", 0);
    VkFence shown = fence_create(&gpu);
    uint32_t frames = scenario_number(0, 1);
    uint64_t total_ns = 0;
    for (uint32_t frame = 0; frame < WARM_UP_FRAMES + frames; frame++) {
        uint64_t start_ns = monotonic_ns();
        uint64_t spent_ns = show_frame(&screen, 1, scenario_number(1, 1), shown, false);
        total_ns += frame < WARM_UP_FRAMES ? 0 : spent_ns;
        uint64_t frame_ms = (monotonic_ns() - start_ns) / 1000000;
        sleep_ms(frame_ms < 16 ? 16 - (uint32_t)frame_ms : 0);
    }
    printf("frames %u\npresent_ns %.0f\n", WARM_UP_FRAMES + frames, (double)total_ns / frames);
    close_all(&screen, 1);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"shoot", shoot}, {"time", time_presents}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
