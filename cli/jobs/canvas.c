#include "cli/jobs/canvas.h"

#include "core/base/array.h"

#include <cover.vert.h>

#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

static void create_image(struct canvas *canvas)
{
    const struct vulkan *vk = canvas->vk;
    VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMAT,
        .extent = {canvas->side_pixels, canvas->side_pixels, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    REQUIRE(vk, vkCreateImage, vk->device, &image, NULL, &canvas->image);
    VkMemoryRequirements needs;
    CALL(vk, vkGetImageMemoryRequirements, vk->device, canvas->image, &needs);
    canvas->memory = job_allocate(vk, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    REQUIRE(vk, vkBindImageMemory, vk->device, canvas->image, canvas->memory, 0);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = canvas->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = FORMAT,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    REQUIRE(vk, vkCreateImageView, vk->device, &view, NULL, &canvas->view);
}

static void create_pass(struct canvas *canvas)
{
    const struct vulkan *vk = canvas->vk;
    VkAttachmentDescription attachment = {.format = FORMAT,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                          .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                          .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                               copying = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkAccessFlags drawn = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, drawing | copying, drawing, drawn,
         drawn | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT, 0},
        {0, VK_SUBPASS_EXTERNAL, drawing, copying, drawn, VK_ACCESS_TRANSFER_READ_BIT, 0},
    };
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = COUNT_OF(dependencies),
                                   .pDependencies = dependencies};
    REQUIRE(vk, vkCreateRenderPass, vk->device, &pass, NULL, &canvas->pass);
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = canvas->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &canvas->view,
                                           .width = canvas->side_pixels,
                                           .height = canvas->side_pixels,
                                           .layers = 1};
    REQUIRE(vk, vkCreateFramebuffer, vk->device, &framebuffer, NULL, &canvas->framebuffer);
}

struct canvas canvas_open(const struct vulkan *vk, uint32_t side_pixels)
{
    struct canvas canvas = {.vk = vk, .side_pixels = side_pixels};
    create_image(&canvas);
    create_pass(&canvas);
    VkPushConstantRange range = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, KERNEL_PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &range};
    REQUIRE(vk, vkCreatePipelineLayout, vk->device, &layout, NULL, &canvas.layout);
    return canvas;
}

void canvas_close(const struct canvas *canvas)
{
    const struct vulkan *vk = canvas->vk;
    CALL(vk, vkDestroyPipelineLayout, vk->device, canvas->layout, NULL);
    CALL(vk, vkDestroyFramebuffer, vk->device, canvas->framebuffer, NULL);
    CALL(vk, vkDestroyRenderPass, vk->device, canvas->pass, NULL);
    CALL(vk, vkDestroyImageView, vk->device, canvas->view, NULL);
    CALL(vk, vkDestroyImage, vk->device, canvas->image, NULL);
    CALL(vk, vkFreeMemory, vk->device, canvas->memory, NULL);
}

static const VkPipelineVertexInputStateCreateInfo no_vertices = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
static const VkPipelineInputAssemblyStateCreateInfo triangles = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineViewportStateCreateInfo one_viewport = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .scissorCount = 1};
static const VkPipelineRasterizationStateCreateInfo filled = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineMultisampleStateCreateInfo one_sample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
static const VkPipelineColorBlendStateCreateInfo added = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments =
        &(const VkPipelineColorBlendAttachmentState){.blendEnable = VK_TRUE,
                                                     .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                     .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                     .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                     .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                     .colorWriteMask = (1 << CANVAS_CHANNELS) - 1}};
static const VkPipelineDynamicStateCreateInfo chosen_area = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = 2,
    .pDynamicStates =
        (const VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};

VkPipeline canvas_create_pipeline(const struct canvas *canvas, const struct kernel_code *fragment)
{
    const struct vulkan *vk = canvas->vk;
    VkSpecializationMapEntry entry = {0, 0, sizeof(uint32_t)};
    VkSpecializationInfo constant = {1, &entry, sizeof(uint32_t), fragment->constants};
    VkPipelineShaderStageCreateInfo stages[] = {
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_VERTEX_BIT,
         .module = kernel_create_module(vk, &(struct kernel_code){KERNEL_WORDS(cover_vert)}),
         .pName = "main"},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
         .module = kernel_create_module(vk, fragment),
         .pName = "main",
         .pSpecializationInfo = &constant},
    };
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = COUNT_OF(stages),
                                         .pStages = stages,
                                         .pVertexInputState = &no_vertices,
                                         .pInputAssemblyState = &triangles,
                                         .pViewportState = &one_viewport,
                                         .pRasterizationState = &filled,
                                         .pMultisampleState = &one_sample,
                                         .pColorBlendState = &added,
                                         .pDynamicState = &chosen_area,
                                         .layout = canvas->layout,
                                         .renderPass = canvas->pass};
    VkPipeline pipeline;
    REQUIRE(vk, vkCreateGraphicsPipelines, vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        CALL(vk, vkDestroyShaderModule, vk->device, stages[i].module, NULL);
    return pipeline;
}

void canvas_begin_pass(const struct canvas *canvas, const struct job_commands *commands)
{
    VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = canvas->pass,
        .framebuffer = canvas->framebuffer,
        .renderArea = {.extent = {canvas->side_pixels, canvas->side_pixels}},
        .clearValueCount = 1,
        .pClearValues = &(VkClearValue){.color.float32 = {0}}};
    RECORD(commands, vkCmdBeginRenderPass, &info, VK_SUBPASS_CONTENTS_INLINE);
    canvas_choose_area(commands, info.renderArea);
}

void canvas_choose_area(const struct job_commands *commands, VkRect2D area)
{
    VkViewport viewport = {.x = (float)area.offset.x,
                           .y = (float)area.offset.y,
                           .width = (float)area.extent.width,
                           .height = (float)area.extent.height,
                           .maxDepth = 1};
    RECORD(commands, vkCmdSetViewport, 0, 1, &viewport);
    RECORD(commands, vkCmdSetScissor, 0, 1, &area);
}

void canvas_end_pass(const struct job_commands *commands)
{
    CALL(commands->vk, vkCmdEndRenderPass, commands->buffer);
}

void canvas_copy(const struct canvas *canvas, const struct job_commands *commands,
                 const struct job_buffer *target)
{
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {canvas->side_pixels, canvas->side_pixels, 1}};
    RECORD(commands, vkCmdCopyImageToBuffer, canvas->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
           target->handle, 1, &region);
}
