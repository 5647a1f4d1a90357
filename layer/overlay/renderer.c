#include "layer/overlay/renderer.h"

#include "core/base/order.h"
#include "generated/panel.frag.h"
#include "generated/panel.vert.h"
#include "layer/device/device.h"
#include "layer/overlay/own_objects.h"
#include "layer/support/registry_facts.h"

enum primaries {
    PRIMARIES_BT709,
    PRIMARIES_BT2020,
    PRIMARIES_DISPLAY_P3
};
enum curve {
    CURVE_SRGB,
    CURVE_LINEAR,
    CURVE_SCRGB,
    CURVE_PQ,
    CURVE_HLG
};

struct panel_constants {
    float to_x[4], to_y[4]; /* times a picture's (x, y, 1), they give clip coordinates */
    uint32_t glyph_width, glyph_height;
    uint32_t primaries, curve;
    uint32_t target_encodes; /* the image's format applies the sRGB curve to what is written */
};

/* Any other colour space is taken for sRGB, which leaves the panel legible. */
static const struct {
    VkColorSpaceKHR space;
    enum primaries primaries;
    enum curve curve;
} colour_spaces[] = {
    {VK_COLOR_SPACE_DISPLAY_P3_NONLINEAR_EXT, PRIMARIES_DISPLAY_P3, CURVE_SRGB},
    {VK_COLOR_SPACE_DISPLAY_P3_LINEAR_EXT, PRIMARIES_DISPLAY_P3, CURVE_LINEAR},
    {VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT, PRIMARIES_BT709, CURVE_SCRGB},
    {VK_COLOR_SPACE_BT709_LINEAR_EXT, PRIMARIES_BT709, CURVE_LINEAR},
    {VK_COLOR_SPACE_ADOBERGB_LINEAR_EXT, PRIMARIES_BT709, CURVE_LINEAR},
    {VK_COLOR_SPACE_BT2020_LINEAR_EXT, PRIMARIES_BT2020, CURVE_LINEAR},
    {VK_COLOR_SPACE_HDR10_ST2084_EXT, PRIMARIES_BT2020, CURVE_PQ},
    {VK_COLOR_SPACE_DOLBYVISION_EXT, PRIMARIES_BT2020, CURVE_PQ},
    {VK_COLOR_SPACE_HDR10_HLG_EXT, PRIMARIES_BT2020, CURVE_HLG},
};

static bool make_pass(const struct device *device, struct renderer *renderer)
{
    VkAttachmentDescription attachment = {
        .format = renderer->format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
    };
    VkAttachmentReference reference = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &reference};
    /* A program may present with no semaphore, so the pass itself waits for the queue's work. */
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
         VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT, 0},
        {0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT, 0, 0},
    };
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = COUNT_OF(dependencies),
        .pDependencies = dependencies,
    };
    return MAKE_OWN(device, CreateRenderPass, &info, &renderer->pass);
}

static bool make_layout(const struct device *device, struct renderer *renderer)
{
    VkPushConstantRange range = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(struct panel_constants)};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &range};
    return MAKE_OWN(device, CreatePipelineLayout, &info, &renderer->layout);
}

static bool make_stage(const struct device *device, VkPipelineShaderStageCreateInfo *stage,
                       VkShaderStageFlagBits kind, const uint32_t *code, size_t bytes)
{
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, bytes,
                                     code};
    stage->sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage->stage = kind;
    stage->pName = "main";
    return MAKE_OWN(device, CreateShaderModule, &info, &stage->module);
}

static bool link_stages(const struct device *device, struct renderer *renderer,
                        const VkPipelineShaderStageCreateInfo stages[2])
{
    static const VkVertexInputBindingDescription binding = {0, sizeof(struct shape),
                                                            VK_VERTEX_INPUT_RATE_INSTANCE};
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(struct shape, corners[0])},
        {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(struct shape, corners[2])},
        {2, 0, VK_FORMAT_R32_UINT, offsetof(struct shape, colour)},
        {3, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(struct shape, bits[0])},
        {4, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(struct shape, bits[4])},
        {5, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(struct shape, bits[8])},
        {6, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(struct shape, bits[12])},
    };
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    /* It is opaque, since even a hundredth of an HDR scene can outshine the text. */
    static const VkPipelineColorBlendAttachmentState opaque = {.colorWriteMask = 0xf};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0, 1, &binding,
                COUNT_OF(attributes), attributes},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = 1,
                .pAttachments = &opaque},
        .pDynamicState = &(
            VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                              NULL, 0, COUNT_OF(dynamic), dynamic},
        .layout = renderer->layout,
        .renderPass = renderer->pass,
    };
    return device->next.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                                &renderer->pipeline) == VK_SUCCESS;
}

struct renderer *renderer_make(const struct device *device, VkFormat format)
{
    struct renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer)
        return NULL;
    renderer->format = format;
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    bool is_made =
        make_pass(device, renderer) && make_layout(device, renderer) &&
        make_stage(device, &stages[0], VK_SHADER_STAGE_VERTEX_BIT, panel_vert, sizeof panel_vert) &&
        make_stage(device, &stages[1], VK_SHADER_STAGE_FRAGMENT_BIT, panel_frag,
                   sizeof panel_frag) &&
        link_stages(device, renderer, stages);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        DESTROY_OWN(device, DestroyShaderModule, stages[i].module);
    if (is_made)
        return renderer;
    renderer_free(device, renderer);
    return NULL;
}

void renderer_free(const struct device *device, struct renderer *renderer)
{
    DESTROY_OWN(device, DestroyPipeline, renderer->pipeline);
    DESTROY_OWN(device, DestroyPipelineLayout, renderer->layout);
    DESTROY_OWN(device, DestroyRenderPass, renderer->pass);
    free(renderer);
}

/* The transforms' bits count quarter turns clockwise, and then the same after a mirror. */
static unsigned transform_number(const struct screen *screen)
{
    unsigned known = screen->transform & 0xff;
    return known ? (unsigned)__builtin_ctz(known) : 0;
}

VkExtent2D screen_upright_extent(const struct screen *screen)
{
    VkExtent2D extent = screen->extent;
    return transform_number(screen) % 2 ? (VkExtent2D){extent.height, extent.width} : extent;
}

static void place_picture(struct panel_constants *constants, const struct screen *screen,
                          const struct picture *picture)
{
    VkExtent2D upright = screen_upright_extent(screen);
    float across = 2 / (float)upright.width, down = 2 / (float)upright.height;
    const float x[] = {across, 0, (float)picture->left_px * across - 1};
    const float y[] = {0, down, (float)picture->top_px * down - 1};
    unsigned number = transform_number(screen);
    for (size_t i = 0; i < COUNT_OF(x); i++) {
        struct point term = {number < 4 ? x[i] : -x[i], y[i]};
        for (unsigned turn = 0; turn < number % 4; turn++)
            term = (struct point){-term.y, term.x};
        constants->to_x[i] = term.x;
        constants->to_y[i] = term.y;
    }
}

/* Where the picture starts and how long it is, along one of the image's sides. */
static void cover(const float to[4], const struct picture *picture, uint32_t side_px,
                  int32_t *start_px, uint32_t *length_px)
{
    float far = to[0] * (float)picture->width_px + to[1] * (float)picture->height_px + to[2];
    *start_px = (int32_t)((LESSER(to[2], far) + 1) / 2 * (float)side_px + 0.5F);
    *length_px = to[0] != 0 ? picture->width_px : picture->height_px;
}

void renderer_record(const struct device *device, const struct renderer *renderer,
                     VkCommandBuffer commands, VkFramebuffer framebuffer,
                     const struct screen *screen, const struct picture *picture, VkBuffer shapes)
{
    const char *format = registry_format_name(renderer->format);
    struct panel_constants constants = {
        .glyph_width = picture->type.font->width_px,
        .glyph_height = picture->type.font->height_px,
        .target_encodes = format && strstr(format, "SRGB"),
    };
    for (size_t i = 0; i < COUNT_OF(colour_spaces); i++) {
        if (colour_spaces[i].space == screen->colour_space) {
            constants.primaries = colour_spaces[i].primaries;
            constants.curve = colour_spaces[i].curve;
        }
    }
    place_picture(&constants, screen, picture);

    /* The pass has only the panel's area, so that a tiler loads and stores no more. */
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = renderer->pass,
                                   .framebuffer = framebuffer};
    VkRect2D *area = &begin.renderArea;
    cover(constants.to_x, picture, screen->extent.width, &area->offset.x, &area->extent.width);
    cover(constants.to_y, picture, screen->extent.height, &area->offset.y, &area->extent.height);
    VkViewport viewport = {0, 0, (float)screen->extent.width, (float)screen->extent.height, 0, 1};

    const struct device_functions *next = &device->next;
    next->CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    next->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->pipeline);
    next->CmdSetViewport(commands, 0, 1, &viewport);
    next->CmdSetScissor(commands, 0, 1, area);
    next->CmdPushConstants(commands, renderer->layout, VK_SHADER_STAGE_VERTEX_BIT, 0,
                           sizeof constants, &constants);
    next->CmdBindVertexBuffers(commands, 0, 1, &shapes, &(VkDeviceSize){0});
    next->CmdDraw(commands, 4, picture->shape_count, 0, 0);
    next->CmdEndRenderPass(commands);
}
