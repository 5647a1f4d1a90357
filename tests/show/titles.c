/* Pipelines and passes with no debug name, whose modules and attachments have one; and some state
 * for `vklap show` to tell. */
#include "tests/support/support.h"

static VkPipeline compute_pipeline(struct gpu *gpu, const struct kernel *like,
                                   VkPipelineShaderStageCreateInfo stage, uint32_t variant)
{
    VkSpecializationInfo constants = specialize(&variant);
    stage.pSpecializationInfo = &constants;
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stage,
                                        .layout = like->layout};
    VkPipeline pipeline;
    VK_CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    GPU_OWN(gpu, PIPELINE, pipeline);
    return pipeline;
}

/* Pipeline N is dispatched N times. The argument is the first module's name. */
static void modules(void)
{
    struct gpu gpu;
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT inline_code = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, NULL, VK_TRUE};
    gpu_open(&gpu, &(struct gpu_options){
                       .device_extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                                             VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
                       .device_next = &inline_code});
    struct kernel kernel = kernel_create(&gpu, &(struct kernel_options){0});
    struct spirv code = kernel_default_code();
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = code.size_bytes,
                                       .pCode = code.words};
    VkDebugUtilsObjectNameInfoEXT chained = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             &module, VK_OBJECT_TYPE_SHADER_MODULE, 0, "chained"};
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    for (uint32_t number = 1; number <= 5; number++) {
        VkPipelineShaderStageCreateInfo stage =
            shader_stage(&gpu, VK_SHADER_STAGE_COMPUTE_BIT, code);
        VkShaderModule made = stage.module;
        if (number == 1 || number == 4)
            GPU_NAME(&gpu, SHADER_MODULE, made, scenario_text(0, "early"));
        if (number == 3) {
            stage.module = VK_NULL_HANDLE;
            stage.pNext = &chained;
        }
        kernel.pipeline = compute_pipeline(&gpu, &kernel, stage, number);
        if (number == 2)
            GPU_NAME(&gpu, SHADER_MODULE, made, "late");
        if (number == 4)
            GPU_NAME(&gpu, PIPELINE, kernel.pipeline, "own");
        GPU_DISOWN(&gpu, SHADER_MODULE, made);
        vkDestroyShaderModule(gpu.device, made, NULL);
        for (uint32_t run = 0; run < number; run++)
            kernel_dispatch(commands, &kernel, number, 1);
    }
    commands_run(&gpu, commands);
    kernel_print_checksum(&kernel);
    gpu_close(&gpu);
}

/* The width tells the passes apart. */
static void passes(void)
{
    static const struct {
        uint32_t width;
        const char *image, *view, *pass;
    } all[] = {
        {1, "image", NULL, NULL},  {2, "image 2", "view", NULL}, {3, "ping", NULL, NULL},
        {3, "pong", NULL, NULL},   {4, "same", NULL, NULL},      {4, NULL, "same", NULL},
        {5, "some", NULL, NULL},   {5, NULL, NULL, NULL},        {6, "levels", NULL, NULL},
        {7, "levels", NULL, NULL}, {8, "target", NULL, "own"},
    };
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    for (uint32_t height = 1; height <= 2; height++) {
        VkCommandBuffer commands = commands_begin(&gpu, 0);
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            struct canvas canvas =
                canvas_create(&gpu, &(struct canvas_options){.width = all[i].width,
                                                             .height = height,
                                                             .dynamic = height == 2,
                                                             .name = all[i].pass});
            if (all[i].image)
                GPU_NAME(&gpu, IMAGE, canvas.image.handle, all[i].image);
            if (all[i].view)
                GPU_NAME(&gpu, IMAGE_VIEW, canvas.image.view, all[i].view);
            canvas_begin(commands, &canvas, 0);
            canvas_end(commands, &canvas);
        }
        commands_run(&gpu, commands);
    }
    gpu_close(&gpu);
}

static void draw_with_less(VkGraphicsPipelineCreateInfo *info)
{
    static const VkDynamicState write = VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE;
    static const VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 1, &write};
    static const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    static const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .depthAttachmentFormat = VK_FORMAT_D16_UNORM};
    info->pNext = &rendering;
    info->pDynamicState = &dynamic;
    info->pDepthStencilState = &depth;
    info->pColorBlendState = NULL;
}

/* A blended draw, and three passes on a depth image, of which the first clears it. */
static void state(void)
{
    struct gpu gpu;
    gpu_open(&gpu, NULL);
    struct canvas canvas = canvas_create(&gpu, &(struct canvas_options){.name = "main"});
    struct canvas dynamic = canvas_create(&gpu, &(struct canvas_options){.dynamic = true});
    struct brush blended = brush_create(
        &gpu, &canvas, &(struct brush_options){.name = "blended", .variant = 1U << 30});
    brush_create(&gpu, &dynamic, &(struct brush_options){.name = "tested", .edit = draw_with_less});
    struct image depth = image_create(
        &gpu, &(struct image_options){.width = 8, .height = 8, .format = VK_FORMAT_D16_UNORM});
    GPU_NAME(&gpu, IMAGE, depth.handle, "shadow map");

    VkCommandBuffer commands = commands_begin(&gpu, 0);
    canvas_begin(commands, &canvas, 0);
    brush_draw(commands, &blended, 2, 1);
    canvas_end(commands, &canvas);
    image_prepare(commands, &depth);
    for (int pass = 0; pass < 3; pass++) {
        VkRenderingAttachmentInfo attachment = {
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = depth.view,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = pass ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = pass ? VK_ATTACHMENT_STORE_OP_NONE : VK_ATTACHMENT_STORE_OP_STORE};
        vkCmdBeginRendering(commands, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                         .renderArea.extent = depth.extent,
                                                         .layerCount = 1,
                                                         .pDepthAttachment = &attachment});
        vkCmdEndRendering(commands);
        full_barrier(commands);
    }
    commands_run(&gpu, commands);
    gpu_close(&gpu);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"modules", modules}, {"passes", passes}, {"state", state}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
