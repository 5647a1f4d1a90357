/* Graphics state that is incomplete at a dispatch. That is valid, but lavapipe applies it at any
 * statistics query, and then crashes or draws wrongly.
 *
 *     hazard_constants script LETTERS
 *
 *     p  push constants for all stages      k  dispatch           { }  a secondary
 *     u  bind a uniform buffer to graphics  i  indirect dispatch  |  a new command buffer
 *     c  bind one to compute                d  draw in a pass     e  an empty pass
 *     t  push one to graphics               g  only bind the graphics pipeline
 *     v  bind vertices and their stride, from which the brush then draws */
#include "tests/hazards/studio.h"

#include "fetch.vert.h"

#include <string.h>

static void give_uniform(VkCommandBuffer commands, VkPipelineBindPoint point, bool pushed)
{
    struct buffer buffer = buffer_create(&gpu, 64, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    struct binding binding =
        binding_create(&gpu, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_SHADER_STAGE_ALL);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = binding.set,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, 64}};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
    if (pushed) {
        VkDescriptorSetLayoutCreateInfo info = {
            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
            VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 1,
            &(VkDescriptorSetLayoutBinding){0, write.descriptorType, 1, VK_SHADER_STAGE_ALL, NULL}};
        VK_CHECK(vkCreateDescriptorSetLayout(gpu.device, &info, NULL, &binding.layout));
        GPU_OWN(&gpu, DESCRIPTOR_SET_LAYOUT, binding.layout);
    }
    VkPipelineLayout layout =
        pipeline_layout_create(&gpu, VK_SHADER_STAGE_COMPUTE_BIT, binding.layout);
    if (pushed)
        DEVICE_FN(&gpu, vkCmdPushDescriptorSetKHR)(commands, point, layout, 0, 1, &write);
    else
        vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &binding.set, 0, NULL);
}

static void bind_vertices(VkCommandBuffer commands)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    struct buffer buffer = buffer_create(&gpu, sizeof corners, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    memcpy(buffer.mapped, corners, sizeof corners);
    vkCmdBindVertexBuffers2(commands, 0, 1, &buffer.handle, &(VkDeviceSize){0}, NULL,
                            &(VkDeviceSize){2 * sizeof(float)});
}

static void fetch_vertices(VkGraphicsPipelineCreateInfo *info)
{
    static const VkVertexInputBindingDescription binding = {.stride = 2 * sizeof(float)};
    static const VkVertexInputAttributeDescription position = {.format = VK_FORMAT_R32G32_SFLOAT};
    static const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        NULL,
        0,
        1,
        &binding,
        1,
        &position};
    static const VkDynamicState stride = VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE;
    static const VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 1, &stride};
    info->pVertexInputState = &input;
    info->pDynamicState = &dynamic;
}

static void make_brush(bool fetches)
{
    VkPipelineShaderStageCreateInfo stage =
        shader_stage(&gpu, VK_SHADER_STAGE_VERTEX_BIT, SPIRV(fetch_vert));
    struct brush_options plain = {.name = "d"};
    struct brush_options fetching = {"d", .stages = &stage, .stage_count = 1,
                                     .edit = fetch_vertices};
    canvas = canvas_create(&gpu, &(struct canvas_options){.name = "pass"});
    brush = brush_create(&gpu, &canvas, fetches ? &fetching : &plain);
}

static void dispatch_indirectly(VkCommandBuffer commands)
{
    VkDispatchIndirectCommand groups = {1, 1, 1};
    struct buffer buffer = buffer_create(&gpu, sizeof groups, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    memcpy(buffer.mapped, &groups, sizeof groups);
    kernel_bind(commands, &kernel, 1);
    vkCmdDispatchIndirect(commands, buffer.handle, 0);
    full_barrier(commands);
}

static void record(VkCommandBuffer commands, char letter)
{
    if (letter == 'p') {
        VkPipelineLayout layout = pipeline_layout_create(&gpu, VK_SHADER_STAGE_ALL, VK_NULL_HANDLE);
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 4, &(uint32_t){1});
    } else if (letter == 'k') {
        dispatch(commands, 1);
    } else if (letter == 'i') {
        dispatch_indirectly(commands);
    } else if (letter == 'v') {
        bind_vertices(commands);
    } else if (letter == 'g') {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, brush.pipeline);
    } else if (letter == 'd' || letter == 'e') {
        begin_pass(commands, 0);
        if (letter == 'd')
            draw(commands, 1);
        end_pass(commands);
    } else {
        give_uniform(commands,
                     letter == 'c' ? VK_PIPELINE_BIND_POINT_COMPUTE
                                   : VK_PIPELINE_BIND_POINT_GRAPHICS,
                     letter == 't');
    }
}

static void script(void)
{
    const char *letters = scenario_text(0, "");
    const char *push = strchr(letters, 't') ? VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME : NULL;
    gpu_open(&gpu, &(struct gpu_options){.device_extensions = {push}});
    kernel = kernel_create(&gpu, &(struct kernel_options){.name = "k"});

    /* The brush's layout has graphics constants, so it is made as late as can be. */
    VkCommandBuffer primary = commands_begin(&gpu, 0), commands = primary;
    for (const char *letter = letters; *letter; letter++) {
        if (strchr("deg", *letter) && !brush.pipeline)
            make_brush(strchr(letters, 'v'));
        if (*letter == '|') {
            commands_run(&gpu, primary);
            commands = primary = commands_begin(&gpu, 0);
        } else if (*letter == '{') {
            commands = commands_begin_secondary(&gpu, 0, NULL);
        } else if (*letter == '}') {
            commands_end(commands);
            EXECUTE(primary, commands);
            commands = primary;
        } else {
            record(commands, *letter);
        }
    }
    commands_run(&gpu, primary);
    studio_close();
}

/* The secondary is recorded before the program has shown any sign of graphics constants. */
static void early_secondary(void)
{
    gpu_open(&gpu, NULL);
    kernel = kernel_create(&gpu, &(struct kernel_options){.name = "k"});
    VkCommandBuffer secondary = dispatching_secondary(1, 0);
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    record(commands, 'p');
    EXECUTE(commands, secondary);
    commands_run(&gpu, commands);
    studio_close();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"script", script},
                                                {"early_secondary", early_secondary}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
