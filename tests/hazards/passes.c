/* Render passes, and the scopes inside them. */
#include "tests/hazards/studio.h"

#include "feedback.vert.h"

#include <stdio.h>

#define SUSPENDING VK_RENDERING_SUSPENDING_BIT
#define RESUMING VK_RENDERING_RESUMING_BIT

static VkRenderPassBeginInfo pass_info(void)
{
    static const VkClearValue clear;
    return (VkRenderPassBeginInfo){.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = canvas.pass,
                                   .framebuffer = canvas.framebuffer,
                                   .renderArea.extent = canvas.image.extent,
                                   .clearValueCount = 1,
                                   .pClearValues = &clear};
}

/* A Vulkan 1.1 program, which has these commands only under their extensions' names. */
static void aliases(void)
{
    gpu_open(&gpu, &(struct gpu_options){
                       .api_version = VK_API_VERSION_1_1,
                       .device_extensions = {VK_KHR_CREATE_RENDERPASS_2_EXTENSION_NAME,
                                             VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME,
                                             VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME,
                                             VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME,
                                             VK_KHR_DEVICE_GROUP_EXTENSION_NAME},
                       .instance_extensions = {"VK_KHR_device_group_creation"},
                       .dynamic_rendering = true,
                       .synchronization2 = true});
    kernel = kernel_create(&gpu, &(struct kernel_options){.name = "k"});
    canvas = canvas_create(&gpu, &(struct canvas_options){.name = "pass", .subpasses = 2});
    brush = brush_create(&gpu, &canvas, &(struct brush_options){.name = "d"});
    struct brush second =
        brush_create(&gpu, &canvas, &(struct brush_options){.name = "e", .subpass = 1});

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    VkRenderPassBeginInfo pass = pass_info();
    VkSubpassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO};
    VkSubpassEndInfo end = {.sType = VK_STRUCTURE_TYPE_SUBPASS_END_INFO};
    image_prepare(commands, &canvas.image);
    DEVICE_FN(&gpu, vkCmdBeginRenderPass2KHR)(commands, &pass, &begin);
    draw(commands, 1);
    DEVICE_FN(&gpu, vkCmdNextSubpass2KHR)(commands, &begin, &end);
    brush_draw(commands, &second, 2, 1);
    DEVICE_FN(&gpu, vkCmdEndRenderPass2KHR)(commands, &end);
    dispatch(commands, 1);

    VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {8, 8}, .layerCount = 1};
    DEVICE_FN(&gpu, vkCmdBeginRenderingKHR)(commands, &rendering);
    DEVICE_FN(&gpu, vkCmdEndRenderingKHR)(commands);
    DEVICE_FN(&gpu, vkCmdDispatchBaseKHR)(commands, 0, 0, 0, 2, 1, 1);
    full_barrier(commands);
    commands_end(commands);

    VkCommandBufferSubmitInfo entry = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL, commands,
                                       0};
    VkSubmitInfo2 batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                           .commandBufferInfoCount = 1,
                           .pCommandBufferInfos = &entry};
    VK_CHECK(DEVICE_FN(&gpu, vkQueueSubmit2KHR)(gpu.queue, 1, &batch, VK_NULL_HANDLE));
    studio_close();
}

static void end_rendering2(void)
{
#ifdef VK_KHR_maintenance10
    VkPhysicalDeviceMaintenance10FeaturesKHR features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_10_FEATURES_KHR, NULL, VK_TRUE};
    studio_open((struct gpu_options){.device_extensions = {VK_KHR_MAINTENANCE_10_EXTENSION_NAME},
                                     .device_next = &features},
                (struct canvas_options){.dynamic = true});
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    begin_pass(commands, 0);
    draw(commands, 1);
    DEVICE_FN(&gpu, vkCmdEndRendering2KHR)(commands, NULL);
    dispatch(commands, 1);
    commands_run(&gpu, commands);
    studio_close();
#else
    skip("the headers lack VK_KHR_maintenance10");
#endif
}

/* Three of four views. The 40 timers need more queries than one chunk of the layer's. */
static void multiview(void)
{
    VkPhysicalDeviceMultiviewFeatures features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES, .multiview = VK_TRUE};
    studio_open((struct gpu_options){.device_next = &features},
                (struct canvas_options){.view_mask = 0xd, .dynamic = given("dynamic")});
    bool indirectly = given("secondary");
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    begin_pass(commands, indirectly ? SECONDARIES : 0);
    VkCommandBuffer inside = indirectly ? canvas_begin_secondary(&gpu, &canvas, 0, 0) : commands;
    for (int i = 0; i < 40; i++) {
        label_begin(&gpu, inside, "eye");
        draw(inside, 1);
        label_end(&gpu, inside);
    }
    if (indirectly) {
        commands_end(inside);
        EXECUTE(commands, inside);
    }
    end_pass(commands);
    dispatch(commands, 1);
    commands_end(commands);
    submit_and_wait(&gpu, commands);
    submit_and_wait(&gpu, commands);

    /* The image's checksum would read the view that nothing wrote. */
    kernel_print_checksum(&kernel);
    gpu_close(&gpu);
}

static VkCommandBuffer piece(VkCommandBuffer commands, VkRenderingFlags flags, uint32_t triangles)
{
    begin_pass(commands, flags);
    draw(commands, triangles);
    end_pass(commands);
    return commands;
}

/* One pass in four pieces over three buffers, with an empty one among them. */
static void suspension(void)
{
    studio_open((struct gpu_options){0}, (struct canvas_options){.dynamic = true});
    VkCommandBuffer chain[4];
    for (size_t i = 0; i < COUNT_OF(chain); i++)
        chain[i] = commands_begin(&gpu, i == 2 && given("simultaneous") ? SIMULTANEOUS : 0);
    dispatch(chain[0], 1);
    piece(chain[0], SUSPENDING, 1);
    piece(chain[0], RESUMING | SUSPENDING, 2);
    piece(chain[2], RESUMING | SUSPENDING, 4);
    piece(chain[3], RESUMING, 8);
    dispatch(chain[3], 2);
    for (size_t i = 0; i < COUNT_OF(chain); i++)
        commands_end(chain[i]);
    submit(&gpu, COUNT_OF(chain), chain, VK_NULL_HANDLE);
    VK_CHECK(vkQueueWaitIdle(gpu.queue));
    submit2(&gpu, COUNT_OF(chain), chain, VK_NULL_HANDLE);
    studio_close();
}

static void begin_condition(VkCommandBuffer commands, bool holds)
{
    struct buffer predicate =
        buffer_create(&gpu, sizeof(uint32_t), VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT);
    *(uint32_t *)predicate.mapped = holds;
    VkConditionalRenderingBeginInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
        .buffer = predicate.handle};
    DEVICE_FN(&gpu, vkCmdBeginConditionalRenderingEXT)(commands, &info);
}

static void conditional(void)
{
    VkPhysicalDeviceConditionalRenderingFeaturesEXT features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT,
        .conditionalRendering = VK_TRUE};
    studio_open(
        (struct gpu_options){.device_extensions = {VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME},
                             .device_next = &features},
        (struct canvas_options){0});
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    for (int holds = 0; holds < 2; holds++) {
        /* Each in a buffer of its own, as lavapipe cannot count such a dispatch after a draw. */
        if (holds) {
            commands_run(&gpu, commands);
            commands = commands_begin(&gpu, 0);
        }
        label_begin(&gpu, commands, holds ? "done" : "skipped");
        begin_condition(commands, holds);
        dispatch(commands, 2);
        begin_pass(commands, 0);
        draw(commands, 1);
        end_pass(commands);
        DEVICE_FN(&gpu, vkCmdEndConditionalRenderingEXT)(commands);
        label_end(&gpu, commands);
    }
    dispatch(commands, 3);
    commands_run(&gpu, commands);
    studio_close();
}

/* Cuts fall while feedback is active. What it wrote is then drawn by its byte count. */
static void feedback(void)
{
    VkPhysicalDeviceTransformFeedbackFeaturesEXT features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT,
        .transformFeedback = VK_TRUE};
    studio_open(
        (struct gpu_options){.device_extensions = {VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME},
                             .device_next = &features},
        (struct canvas_options){0});
    VkPipelineShaderStageCreateInfo stage =
        shader_stage(&gpu, VK_SHADER_STAGE_VERTEX_BIT, SPIRV(feedback_vert));
    struct brush writer = brush_create(
        &gpu, &canvas, &(struct brush_options){.name = "x", .stages = &stage, .stage_count = 1});
    struct buffer numbers =
        buffer_create(&gpu, 64, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT);
    struct buffer counter =
        buffer_create(&gpu, 4,
                      VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT |
                          VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    VkQueryPool pool = query_pool_create(&gpu, VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT, 1, 0);

    const VkDeviceSize start = 0;
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    begin_pass(commands, 0);
    brush_bind(commands, &writer, 1);
    DEVICE_FN(&gpu, vkCmdBindTransformFeedbackBuffersEXT)
    (commands, 0, 1, &numbers.handle, &start, &numbers.size_bytes);
    DEVICE_FN(&gpu, vkCmdBeginQueryIndexedEXT)(commands, pool, 0, 0, 0);
    DEVICE_FN(&gpu, vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    vkCmdDraw(commands, 3, 1, 0, 0);
    label_begin(&gpu, commands, "more");
    vkCmdDraw(commands, 6, 1, 3, 0);
    label_end(&gpu, commands);
    DEVICE_FN(&gpu, vkCmdEndTransformFeedbackEXT)(commands, 0, 1, &counter.handle, &start);
    DEVICE_FN(&gpu, vkCmdEndQueryIndexedEXT)(commands, pool, 0, 0);
    end_pass(commands);
    full_barrier(commands);
    begin_pass(commands, 0);
    brush_bind(commands, &brush, 1);
    DEVICE_FN(&gpu, vkCmdDrawIndirectByteCountEXT)(commands, 1, 0, counter.handle, 0, 0, 4);
    end_pass(commands);
    commands_run(&gpu, commands);

    uint32_t primitives[2];
    VK_CHECK(vkGetQueryPoolResults(gpu.device, pool, 0, 1, sizeof primitives, primitives,
                                   sizeof primitives, VK_QUERY_RESULT_WAIT_BIT));
    printf("%u primitives\n", primitives[0]);
    for (uint32_t i = 0; i < 9; i++)
        REQUIRE(((uint32_t *)numbers.mapped)[i] == i + 1);
    studio_close();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"aliases", aliases},       {"end_rendering2", end_rendering2}, {"multiview", multiview},
        {"suspension", suspension}, {"conditional", conditional},       {"feedback", feedback},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
