/* Runs shaders that a test compiled, and prints checksums of all that they can write.
 *
 *     shader_player "types" "make blur /tmp/blur.comp" "run blur size=4 n=10"
 *
 * The first argument describes the device: vulkan=1.N, cache=FILE, and the sets of features in
 * desk.c, such as `types` and `rays`. Every run ends with the label "ran". Each other argument is a
 * step:
 *
 *     make NAME FILE... WORD... [+ NAME ...]   one create call; shader_files.h describes a FILE
 *         flags=N, base=NAME                   a derivative with no base has the one before it
 *         parts=N, with=NAME                   the parts of a graphics library; a library to link
 *         inline, feedback, deferred           ways to make a pipeline
 *         depth, coverage                      turn on the depth test and alpha to coverage
 *         dynamic, no_samples                  leave the latter to the run, or to another library
 *         object, save=FILE, load=FILE         a shader object, and its binary
 *     run NAME [with=NAME] [size=N] [n=N]      one submit of N workgroups, vertices or rays; only a
 *                                              draw is waited for. `with` binds a second object,
 *                                              and `dynamic` turns on alpha to coverage
 *     again [size=N]                           submits the last run again, as N batches of one call
 *     hold, release                            runs between these wait on a timeline semaphore
 *     wait                                     for the queue to be idle
 *     exit                                     waits, and ends without destroying anything
 *     destroy NAME                             after a wait
 *     take size=N                              waits, prints the first N values and zeroes them
 *     subgroups                                prints their size, and the stages that have them
 */
#include "core/base/spelling.h"
#include "tests/counting/player/graphics.h"
#include "tests/counting/player/objects.h"
#include "tests/counting/player/rays.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static VkCommandBuffer last_run;
static VkSemaphore gate; /* null unless runs are held */

static void submit_last_run(uint32_t batch_count)
{
    VkTimelineSemaphoreSubmitInfo values = {.sType =
                                                VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = 1,
                                            .pWaitSemaphoreValues = &(uint64_t){1}};
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = gate ? &values : NULL,
                          .waitSemaphoreCount = gate ? 1 : 0,
                          .pWaitSemaphores = &gate,
                          .pWaitDstStageMask =
                              &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                          .commandBufferCount = 1,
                          .pCommandBuffers = &last_run};
    VkSubmitInfo batches[8];
    REQUIRE(batch_count <= COUNT_OF(batches));
    for (uint32_t i = 0; i < batch_count; i++)
        batches[i] = batch;
    VK_CHECK(vkQueueSubmit(gpu.queue, batch_count, batches, VK_NULL_HANDLE));
}

static void bind(const struct product *product, VkPipelineBindPoint point,
                 const struct words *words)
{
    if (product->pipeline)
        vkCmdBindPipeline(last_run, point, product->pipeline);
    else
        object_bind(last_run, product, words);
    if (words_value(words, "with="))
        object_bind(last_run, product_named(words_value(words, "with=")), words);
    if (words_have(words, "dynamic"))
        CALL(vkCmdSetAlphaToCoverageEnableEXT, last_run, VK_TRUE);
    vkCmdBindDescriptorSets(last_run, point, desk.layout, 0, 1, &desk.set, 0, NULL);
    struct pushed pushed = {.n = words_number(words, "n=", 0), .address = desk.values.address};
    vkCmdPushConstants(last_run, desk.layout, VK_SHADER_STAGE_ALL, 0, sizeof pushed, &pushed);
}

static void run(const struct words *words)
{
    const struct product *product = product_named(words->at[1]);
    uint32_t size = words_number(words, "size=", 1);
    bool drew = false;
    last_run = commands_begin(&gpu, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    if (product->stages == VK_SHADER_STAGE_COMPUTE_BIT) {
        bind(product, VK_PIPELINE_BIND_POINT_COMPUTE, words);
        vkCmdDispatch(last_run, size, 1, 1);
    } else if (product->stages & VK_SHADER_STAGE_RAYGEN_BIT_KHR) {
        bind(product, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, words);
        rays_trace(last_run, product, size);
    } else {
        graphics_begin_pass(last_run);
        bind(product, VK_PIPELINE_BIND_POINT_GRAPHICS, words);
        if (product->stages & VK_SHADER_STAGE_MESH_BIT_EXT)
            CALL(vkCmdDrawMeshTasksEXT, last_run, size, 1, 1);
        else
            vkCmdDraw(last_run, size, 1, 0, 0);
        vkCmdEndRendering(last_run);
        drew = true;
    }
    full_barrier(last_run);
    label_insert(&gpu, last_run, "ran");
    commands_end(last_run);
    submit_last_run(1);
    if (drew) {
        image_print_checksum(&gpu, &desk.color);
        image_print_checksum(&gpu, &desk.depth);
    }
}

static void print_subgroups(void)
{
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(gpu.physical, &properties);
    printf("%u %u\n", subgroups.subgroupSize, subgroups.supportedStages);
}

static void take_values(uint32_t count)
{
    uint32_t *values = desk.values.mapped;
    VK_CHECK(vkQueueWaitIdle(gpu.queue));
    for (uint32_t i = 0; i < count; i++)
        printf("%u ", values[i]);
    printf("\n");
    memset(values, 0, count * sizeof *values);
}

static void release(void)
{
    VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, 1};
    VK_CHECK(vkSignalSemaphore(gpu.device, &signal));
    gate = VK_NULL_HANDLE;
}

static void take_step(struct words words)
{
    const char *verb = words.count ? words.at[0] : "";
    if (strcmp(verb, "run") == 0) {
        run(&words);
    } else if (strcmp(verb, "again") == 0) {
        submit_last_run(words_number(&words, "size=", 1));
    } else if (strcmp(verb, "hold") == 0) {
        gate = timeline_create(&gpu, 0);
    } else if (strcmp(verb, "release") == 0) {
        release();
    } else if (strcmp(verb, "subgroups") == 0) {
        print_subgroups();
    } else if (strcmp(verb, "wait") == 0) {
        VK_CHECK(vkQueueWaitIdle(gpu.queue));
    } else if (strcmp(verb, "exit") == 0) {
        VK_CHECK(vkQueueWaitIdle(gpu.queue));
        exit(EXIT_SUCCESS);
    } else if (strcmp(verb, "destroy") == 0) {
        VK_CHECK(vkQueueWaitIdle(gpu.queue));
        product_destroy(product_named(words.at[1]));
    } else if (strcmp(verb, "take") == 0) {
        take_values(words_number(&words, "size=", 1));
    } else {
        fail("there is no step \"%s\"", verb);
    }
}

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    desk_open(words_split(argv[1]));
    for (int i = 2; i < argc; i++) {
        if (spelling_after(argv[i], "make "))
            make(argv[i] + strlen("make "));
        else
            take_step(words_split(argv[i]));
    }
    VK_CHECK(vkDeviceWaitIdle(gpu.device));
    products_destroy();
    desk_close();
    return 0;
}
