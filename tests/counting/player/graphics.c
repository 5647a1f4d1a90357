#include "tests/counting/player/graphics.h"

static const VkFormat color_format = COLOR_FORMAT;
static const VkPipelineVertexInputStateCreateInfo no_inputs = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
static const VkPipelineTessellationStateCreateInfo tessellation = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
static const VkPipelineViewportStateCreateInfo viewport = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .pViewports = &(const VkViewport){0, 0, IMAGE_SIDE, IMAGE_SIDE, 0, 1},
    .scissorCount = 1,
    .pScissors = &(const VkRect2D){.extent = {IMAGE_SIDE, IMAGE_SIDE}}};
static const VkPipelineRasterizationStateCreateInfo rasterization = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineColorBlendStateCreateInfo blend = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &(const VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
static const VkPipelineDynamicStateCreateInfo dynamic_coverage = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = 1,
    .pDynamicStates = &(const VkDynamicState){VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT}};

/* The state that differs between orders. */
struct state {
    VkPipelineRenderingCreateInfo rendering;
    VkGraphicsPipelineLibraryCreateInfoEXT parts;
    VkPipelineLibraryCreateInfoKHR link;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineMultisampleStateCreateInfo samples;
    VkPipelineDepthStencilStateCreateInfo depth;
};

static VkGraphicsPipelineCreateInfo describe(const struct order *order, struct state *state)
{
    const struct words *words = &order->words;
    bool patches = order->product->stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    *state = (struct state){
        .rendering = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                      .pNext = order->chain,
                      .colorAttachmentCount = 1,
                      .pColorAttachmentFormats = &color_format,
                      .depthAttachmentFormat = DEPTH_FORMAT},
        .parts = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                  .pNext = &state->rendering,
                  .flags = words_number(words, "parts=", 0)},
        .link = order->link,
        .assembly = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                     .topology = patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                         : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
                    .alphaToCoverageEnable = words_have(words, "coverage")},
        .depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                  .depthTestEnable = words_have(words, "depth"),
                  .depthWriteEnable = words_have(words, "depth"),
                  .depthCompareOp = VK_COMPARE_OP_LESS}};
    state->link.pNext = state->parts.flags ? (void *)&state->parts : &state->rendering;
    return (VkGraphicsPipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = state->link.libraryCount ? &state->link : state->link.pNext,
        .flags = order->flags,
        .stageCount = order->stage_count,
        .pStages = order->stage_count ? order->stages : NULL,
        .pVertexInputState = &no_inputs,
        .pInputAssemblyState = &state->assembly,
        .pTessellationState = &tessellation,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = words_have(words, "no_samples") ? NULL : &state->samples,
        .pDepthStencilState = &state->depth,
        .pColorBlendState = &blend,
        .pDynamicState = words_have(words, "dynamic") ? &dynamic_coverage : NULL,
        .layout = desk.layout,
        .basePipelineHandle = order->base,
        .basePipelineIndex = order->base_index};
}

void graphics_make(const struct order *orders, uint32_t count, VkPipeline *pipelines)
{
    struct state states[MAX_ORDERS];
    VkGraphicsPipelineCreateInfo infos[MAX_ORDERS];
    for (uint32_t i = 0; i < count; i++)
        infos[i] = describe(&orders[i], &states[i]);
    VK_CHECK(vkCreateGraphicsPipelines(gpu.device, desk.cache, count, infos, NULL, pipelines));
}

void graphics_begin_pass(VkCommandBuffer commands)
{
    image_prepare(commands, &desk.color);
    image_prepare(commands, &desk.depth);
    VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = desk.color.view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingAttachmentInfo depth = color;
    depth.imageView = desk.depth.view;
    depth.clearValue.depthStencil.depth = 1;
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea.extent = desk.color.extent,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &color,
                            .pDepthAttachment = &depth};
    vkCmdBeginRendering(commands, &info);
}
