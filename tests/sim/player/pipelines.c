#include "core/base/hash.h"
#include "tests/sim/player/player.h"
#include "tests/support/shader.h"

#include <string.h>

#include "empty.comp.h"
#include "empty.frag.h"
#include "empty.geom.h"
#include "empty.mesh.h"
#include "empty.vert.h"

static const struct {
    const char *name;
    VkShaderStageFlagBits stage;
    struct spirv code;
} shaders[] = {
    {"vert", VK_SHADER_STAGE_VERTEX_BIT, {empty_vert, sizeof empty_vert}},
    {"geom", VK_SHADER_STAGE_GEOMETRY_BIT, {empty_geom, sizeof empty_geom}},
    {"mesh", VK_SHADER_STAGE_MESH_BIT_EXT, {empty_mesh, sizeof empty_mesh}},
    {"frag", VK_SHADER_STAGE_FRAGMENT_BIT, {empty_frag, sizeof empty_frag}},
    {"comp", VK_SHADER_STAGE_COMPUTE_BIT, {empty_comp, sizeof empty_comp}},
};

static VkPipelineLayout empty_layout(void)
{
    uint64_t *layout = named("layout", "");
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    CREATE_ONCE(layout, PIPELINE_LAYOUT, PipelineLayout, &info);
    return (VkPipelineLayout)*layout;
}

static VkPipeline create_graphics(const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    bool mesh = stages[0].stage == VK_SHADER_STAGE_MESH_BIT_EXT;
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .viewMask = player.view_mask};
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = player.render_pass ? NULL : &rendering,
        .stageCount = count,
        .pStages = stages,
        .pVertexInputState = mesh ? NULL : &input,
        .pInputAssemblyState = mesh ? NULL : &assembly,
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, 8, 8, 0, 1},
                .scissorCount = 1,
                .pScissors = &(VkRect2D){{0, 0}, {8, 8}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .layout = empty_layout(),
        .renderPass = player.render_pass,
        .subpass = player.subpass,
    };
    VkPipeline pipeline;
    VK_CHECK(CALL(vkCreateGraphicsPipelines, player.gpu.device, VK_NULL_HANDLE, 1, &info, NULL,
                  &pipeline));
    return pipeline;
}

static VkPipeline create_compute(const VkPipelineShaderStageCreateInfo *stage)
{
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = *stage,
                                        .layout = empty_layout()};
    VkPipeline pipeline;
    VK_CHECK(CALL(vkCreateComputePipelines, player.gpu.device, VK_NULL_HANDLE, 1, &info, NULL,
                  &pipeline));
    return pipeline;
}

/* Each name is another specialisation and a debug name. With `like=OTHER`, it is neither. */
VkPipeline named_pipeline(const struct line *line, const char *default_stages)
{
    const char *name = line_argument(line, 0);
    uint64_t *handle = named("pipeline", name);
    if (*handle)
        return (VkPipeline)*handle;

    const char *model = line_option(line, "like", name);
    uint32_t variant = (uint32_t)hash_bytes(model, strlen(model), 0);
    VkSpecializationInfo constants = specialize(&variant);
    struct list wanted;
    line_list(line, "stages", default_stages, &wanted);
    VkPipelineShaderStageCreateInfo stages[COUNT_OF(shaders)];
    uint32_t count = 0;
    announce("vkCreateShaderModule");
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        if (line_has(&wanted.items, shaders[i].name)) {
            stages[count] = shader_stage(&player.gpu, shaders[i].stage, shaders[i].code);
            stages[count++].pSpecializationInfo = &constants;
        }
    }
    REQUIRE(count);
    VkPipeline pipeline = stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT
                              ? create_compute(stages)
                              : create_graphics(stages, count);
    GPU_OWN(&player.gpu, PIPELINE, pipeline);
    if (model == name)
        GPU_NAME(&player.gpu, PIPELINE, pipeline, name);
    *handle = (uint64_t)pipeline;
    return pipeline;
}
