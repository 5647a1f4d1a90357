/* What the program does on the CPU, and when. It prints "mark NAME CLOCK_MONOTONIC" on stderr, so
 * that a test can bound a time from both sides however busy the machine is. */
#include "tests/support/support.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PAUSE_MS 20

static void mark(const char *name)
{
    fprintf(stderr, "mark %s %" PRIu64 "\n", name, monotonic_ns());
}

/* Recorded once with pauses, and submitted three times. */
static void recording(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    struct canvas canvas = canvas_create(&gpu, &(struct canvas_options){.name = "main"});
    struct brush brush = brush_create(&gpu, &canvas, &(struct brush_options){.name = "brush"});
    mark("before_queue");
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    sleep_ms(PAUSE_MS);
    mark("before_outer");
    label_begin(&gpu, commands, "outer");
    sleep_ms(PAUSE_MS);
    mark("before_main");
    canvas_begin(commands, &canvas, 0);
    sleep_ms(PAUSE_MS);
    mark("before_inner");
    label_begin(&gpu, commands, "inner");
    brush_draw(commands, &brush, 1, 1);
    sleep_ms(PAUSE_MS);
    label_end(&gpu, commands);
    mark("after_inner");
    canvas_end(commands, &canvas);
    mark("after_main");
    label_end(&gpu, commands);
    mark("after_outer");
    commands_end(commands);
    mark("after_queue");
    sleep_ms(PAUSE_MS);
    for (int i = 0; i < 3; i++)
        submit_and_wait(&gpu, commands);
    gpu_close(&gpu);
}

/* Four batches under one label, with the GPU idle between them. */
static void idling(void)
{
    struct gpu gpu;
    mark("before_device");
    gpu_open(&gpu, NULL);
    mark("after_device");
    struct kernel kernel = kernel_create(&gpu, &(struct kernel_options){.name = "kernel"});
    VkFence fence = fence_create(&gpu);
    for (int i = 0; i < 4; i++) {
        sleep_ms(5 * PAUSE_MS);
        mark("before_record");
        VkCommandBuffer commands = commands_begin(&gpu, 0);
        if (i == 0)
            label_begin(&gpu, commands, "all");
        kernel_dispatch(commands, &kernel, 64, 2000);
        if (i == 3)
            label_end(&gpu, commands);
        commands_end(commands);
        mark("before_submit");
        submit(&gpu, 1, &commands, fence);
        mark("after_submit");
        fence_wait_and_reset(&gpu, fence);
        mark("after_wait");
    }
    kernel_print_checksum(&kernel);
    gpu_close(&gpu);
}

static VkCommandBuffer record_fill(struct gpu *gpu)
{
    struct buffer buffer = buffer_create(gpu, 1 << 20, 0);
    VkCommandBuffer commands = commands_begin(gpu, 0);
    vkCmdFillBuffer(commands, buffer.handle, 0, VK_WHOLE_SIZE, 1);
    commands_end(commands);
    return commands;
}

static void *submit_from_thread(void *gpu)
{
    VkCommandBuffer commands = record_fill(gpu);
    fprintf(stderr, "mark thread %d\n", gettid());
    submit2(gpu, 1, &commands, VK_NULL_HANDLE);
    return NULL;
}

/* One of each call that host.csv records, apart from the swapchain's. */
static void calls(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    VkCommandBuffer commands[3];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        commands[i] = record_fill(&gpu);

    VkSemaphore link = semaphore_create(&gpu);
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batches[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 0, NULL, NULL, 2, commands, 1, &link},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 1, &link, &stage, 1, commands + 2, 0, NULL}};
    VkFence fence = fence_create(&gpu);
    VK_CHECK(vkQueueSubmit(gpu.queue, COUNT_OF(batches), batches, fence));
    fence_wait_and_reset(&gpu, fence);

    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, submit_from_thread, &gpu) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
    VK_CHECK(vkQueueWaitIdle(gpu.queue));

    VkSemaphore never = timeline_create(&gpu, 0);
    VkSemaphoreWaitInfo wait = {
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &never, &(uint64_t){1}};
    REQUIRE(vkWaitSemaphores(gpu.device, &wait, PAUSE_MS * UINT64_C(1000000)) == VK_TIMEOUT);
    gpu_close(&gpu);
}

static void *allocate_slowly(void *context, size_t bytes, size_t alignment,
                             VkSystemAllocationScope scope)
{
    (void)context, (void)scope;
    sleep_ms(PAUSE_MS);
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void *refuse_to_grow(void *context, void *old, size_t bytes, size_t alignment,
                            VkSystemAllocationScope scope)
{
    return old ? NULL : allocate_slowly(context, bytes, alignment, scope);
}

static void free_slowly(void *context, void *bytes)
{
    (void)context;
    sleep_ms(PAUSE_MS);
    free(bytes);
}

/* Two calls that the allocator holds up, and many that return at once. */
static void blocking(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    VkAllocationCallbacks allocator = {.pfnAllocation = allocate_slowly,
                                       .pfnReallocation = refuse_to_grow,
                                       .pfnFree = free_slowly};
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    VkPipelineCache cache;
    VK_CHECK(vkCreatePipelineCache(gpu.device, &info, &allocator, &cache));
    vkDestroyPipelineCache(gpu.device, cache, &allocator);

    VkFence fence = fence_create(&gpu);
    for (int i = 0; i < 1000; i++)
        REQUIRE(vkGetFenceStatus(gpu.device, fence) == VK_NOT_READY);
    submit_and_wait(&gpu, record_fill(&gpu));
    gpu_close(&gpu);
}

/* The summaries must appear while the program runs. It ends when stdin does. */
static void lingering(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    submit_and_wait(&gpu, record_fill(&gpu));
    while (getchar() != EOF)
        continue;
    gpu_close(&gpu);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"recording", recording}, {"idling", idling},       {"calls", calls},
        {"blocking", blocking},   {"lingering", lingering},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
