/* The ways to make a pipeline. Each scenario's pipelines are named "e" unless it says otherwise. */
#include "tests/hazards/studio.h"

#include "count.rgen.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

static void open_with_libraries(void)
{
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, NULL, VK_TRUE};
    studio_open(
        (struct gpu_options){.device_extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                                                   VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME,
                                                   given("flags2") ? "VK_KHR_maintenance5" : NULL},
                             .device_next = &features},
        (struct canvas_options){.dynamic = given("dynamic")});
}

static void draw_with(const struct brush *edited)
{
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    begin_pass(commands, 0);
    brush_draw(commands, edited, 2, 1);
    end_pass(commands);
    commands_run(&gpu, commands);
}

static struct brush edited_brush(void (*edit)(VkGraphicsPipelineCreateInfo *info))
{
    return brush_create(&gpu, &canvas, &(struct brush_options){.name = "e", .edit = edit});
}

static void spoil_unused_state(VkGraphicsPipelineCreateInfo *info)
{
    static const VkPipelineRasterizationStateCreateInfo discard = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = VK_TRUE,
        .lineWidth = 1};
    static const VkPipelineRenderingCreateInfo overridden = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = GARBAGE,
        .depthAttachmentFormat = VK_FORMAT_D16_UNORM};
    info->pTessellationState = GARBAGE;
    info->pDepthStencilState = GARBAGE;
    info->basePipelineHandle = GARBAGE_HANDLE(VkPipeline);
    if (given("overridden"))
        info->pNext = &overridden;
    if (given("discard")) {
        info->stageCount = 1;
        info->pRasterizationState = &discard;
        info->pViewportState = GARBAGE;
        info->pMultisampleState = GARBAGE;
        info->pColorBlendState = GARBAGE;
    }
}

static void ignored_state(void)
{
    studio_open((struct gpu_options){0}, (struct canvas_options){.dynamic = given("dynamic")});
    struct brush edited = edited_brush(spoil_unused_state);
    draw_with(&edited);
    studio_close();
}

static VkPipeline libraries[4];

/* With "garbage", so is all state that belongs to the other parts. */
static VkGraphicsPipelineCreateInfo only_part(VkGraphicsPipelineCreateInfo info, VkFlags part)
{
    void *unused = given("garbage") ? GARBAGE : NULL;
    info.stageCount = (part & (PART(PRE_RASTERIZATION_SHADERS) | PART(FRAGMENT_SHADER))) != 0;
    info.pStages = info.stageCount ? info.pStages + (part == PART(FRAGMENT_SHADER)) : unused;
    static const VkPipelineDepthStencilStateCreateInfo no_depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    info.pDepthStencilState = part == PART(FRAGMENT_SHADER) ? &no_depth : unused;
    if (part != PART(VERTEX_INPUT_INTERFACE)) {
        info.pVertexInputState = unused;
        info.pInputAssemblyState = unused;
    }
    if (part != PART(PRE_RASTERIZATION_SHADERS)) {
        info.pViewportState = unused;
        info.pRasterizationState = unused;
        info.pTessellationState = unused;
    }
    if (unused && !(part & (PART(FRAGMENT_SHADER) | PART(FRAGMENT_OUTPUT_INTERFACE))))
        info.pMultisampleState = unused;
    if (part != PART(FRAGMENT_OUTPUT_INTERFACE))
        info.pColorBlendState = unused;
    return info;
}

static void link_from_libraries(VkGraphicsPipelineCreateInfo *whole)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        VkGraphicsPipelineLibraryCreateInfoEXT part = {
            VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, (void *)whole->pNext,
            1U << i};
        VkGraphicsPipelineCreateInfo info = only_part(*whole, part.flags);
        info.pNext = &part;
        info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
#ifdef VK_KHR_maintenance5
        VkPipelineCreateFlags2CreateInfoKHR wide = {
            VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, &part, info.flags};
        if (given("flags2")) {
            info.pNext = &wide;
            info.flags = 0;
        }
#endif
        VK_CHECK(
            vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &libraries[i]));
    }
    static const VkPipelineLibraryCreateInfoKHR link = {
        VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, COUNT_OF(libraries), libraries};
    *whole = only_part(*whole, 0);
    whole->pNext = &link;
}

static void linked(void)
{
    open_with_libraries();
    struct brush edited = edited_brush(link_from_libraries);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        GPU_OWN(&gpu, PIPELINE, libraries[i]);
    draw_with(&edited);
    studio_close();
}

static VkComputePipelineCreateInfo kernel_info(VkShaderModule module, const uint32_t *variant)
{
    VkSpecializationInfo constants = specialize(variant);
    return (VkComputePipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = read_only(&constants, sizeof constants)},
        .layout = kernel.layout};
}

/* Runs it, and only then names it. */
static void dispatch_with(VkPipeline pipeline, const char *name)
{
    struct kernel other = kernel;
    other.pipeline = pipeline;
    VkCommandBuffer commands = commands_begin(&gpu, 0);
    kernel_dispatch(commands, &other, 2, 1);
    commands_run(&gpu, commands);
    GPU_NAME(&gpu, PIPELINE, pipeline, name);
    GPU_OWN(&gpu, PIPELINE, pipeline);
}

/* The kernel's code again: inline, and in a module. Both are gone before their pipelines run. */
static void inline_code(void)
{
    static const uint32_t variant = 0;
    open_with_libraries();
    struct spirv code = kernel_default_code();
    uint32_t *copy = malloc(code.size_bytes);
    REQUIRE(copy);
    VkShaderModuleCreateInfo source = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                       code.size_bytes, memcpy(copy, code.words, code.size_bytes)};
    VkShaderModule module;
    VK_CHECK(vkCreateShaderModule(gpu.device, &source, NULL, &module));
    VkComputePipelineCreateInfo infos[] = {kernel_info(VK_NULL_HANDLE, &variant),
                                           kernel_info(module, &variant)};
    infos[0].stage.pNext = &source;
    VkPipeline pipelines[2];
    VK_CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 2, infos, NULL, pipelines));
    vkDestroyShaderModule(gpu.device, module, NULL);
    free(copy);
    dispatch_with(pipelines[0], "inline");
    dispatch_with(pipelines[1], "module");
    studio_close();
}

/* The middle one of three may not be compiled. With "early", its failure ends the call. */
static void compile_required(void)
{
    static const uint32_t variants[] = {1, 2, 3};
    VkPhysicalDevicePipelineCreationCacheControlFeatures features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES, NULL, VK_TRUE};
    studio_open((struct gpu_options){.device_next = &features}, (struct canvas_options){0});
    VkShaderModule module = shader_module_create(&gpu, kernel_default_code());
    VkComputePipelineCreateInfo infos[3];
    for (int i = 0; i < 3; i++)
        infos[i] = kernel_info(module, &variants[i]);
    infos[1].flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
                     (given("early") ? VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT : 0);
    VkPipeline garbage = GARBAGE_HANDLE(VkPipeline), pipelines[] = {garbage, garbage, garbage};
    printf("result %d\n",
           vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 3, read_only(infos, sizeof infos),
                                    NULL, pipelines));
    for (int i = 0; i < 3; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        if (pipelines[i]) {
            printf("made %s\n", name);
            dispatch_with(pipelines[i], name);
        }
    }
    studio_close();
}

static void compile_and_print(VkPipelineCache cache, const VkComputePipelineCreateInfo *info)
{
    VkPipeline pipeline;
    printf("%d\n", vkCreateComputePipelines(gpu.device, cache, 1, info, NULL, &pipeline));
    if (pipeline)
        GPU_OWN(&gpu, PIPELINE, pipeline);
}

/* Asks a cache for a pipeline, compiles it, and asks again: by its module, and by the module's
 * identifier. It only compiles, and prints each result. */
static void cached(void)
{
    static const uint32_t variant = 1;
    VkPhysicalDevicePipelineCreationCacheControlFeatures control = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, &control, VK_TRUE};
    gpu_open(&gpu, &(struct gpu_options){
                       .device_extensions = {VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME},
                       .device_next = &features});
    const VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
    kernel.layout = pipeline_layout_create(
        &gpu, compute, binding_create(&gpu, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, compute).layout);
    VkPipelineCacheCreateInfo empty = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    VkPipelineCache cache;
    VK_CHECK(vkCreatePipelineCache(gpu.device, &empty, NULL, &cache));
    GPU_OWN(&gpu, PIPELINE_CACHE, cache);

    VkComputePipelineCreateInfo plain = kernel_info(
                                    shader_module_create(&gpu, kernel_default_code()), &variant),
                                asking = plain;
    asking.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    compile_and_print(cache, &asking);
    compile_and_print(cache, &plain);
    compile_and_print(cache, &asking);

    VkShaderModuleIdentifierEXT identifier = {.sType =
                                                  VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    DEVICE_FN(&gpu, vkGetShaderModuleIdentifierEXT)(gpu.device, plain.stage.module, &identifier);
    asking.stage.module = VK_NULL_HANDLE;
    asking.stage.pNext = &(VkPipelineShaderStageModuleIdentifierCreateInfoEXT){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        identifier.identifierSize, identifier.identifier};
    compile_and_print(cache, &asking);
    gpu_destroy(&gpu);
}

/* A ray-tracing pipeline, made through a deferred operation. Prints whether it was deferred. */
static void deferred(void)
{
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
        .rayTracingPipeline = VK_TRUE};
    gpu_open(&gpu, &(struct gpu_options){
                       .device_extensions = {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                                             VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                                             VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME},
                       .device_next = &features});
    const VkShaderStageFlagBits rays = VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    VkPipelineShaderStageCreateInfo stage = shader_stage(&gpu, rays, SPIRV(count_rgen));
    VkRayTracingShaderGroupCreateInfoKHR group = {
        VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR, .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR};
    VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1,
        .pStages = &stage,
        .groupCount = 1,
        .pGroups = &group,
        .layout = pipeline_layout_create(
            &gpu, rays, binding_create(&gpu, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, rays).layout)};

    VkDeferredOperationKHR operation;
    VK_CHECK(DEVICE_FN(&gpu, vkCreateDeferredOperationKHR)(gpu.device, NULL, &operation));
    VkPipeline pipeline;
    VkResult result = DEVICE_FN(&gpu, vkCreateRayTracingPipelinesKHR)(
        gpu.device, operation, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    REQUIRE(result >= 0);
    puts(result == VK_OPERATION_DEFERRED_KHR ? "deferred" : "at once");
    while (DEVICE_FN(&gpu, vkGetDeferredOperationResultKHR)(gpu.device, operation) == VK_NOT_READY)
        REQUIRE(DEVICE_FN(&gpu, vkDeferredOperationJoinKHR)(gpu.device, operation) >= 0);
    DEVICE_FN(&gpu, vkDestroyDeferredOperationKHR)(gpu.device, operation, NULL);
    GPU_OWN(&gpu, PIPELINE, pipeline);
    GPU_NAME(&gpu, PIPELINE, pipeline, "e");
    gpu_close(&gpu);
}

/* Pipeline N runs N workgroups, and is destroyed at once, so the next may get its handle. */
static void reused_handles(void)
{
    studio_open((struct gpu_options){0}, (struct canvas_options){0});
    for (uint32_t i = 1; i <= 5; i++) {
        struct kernel brief = kernel_create(&gpu, &(struct kernel_options){.variant = i});
        VkCommandBuffer commands = commands_begin(&gpu, 0);
        kernel_dispatch(commands, &brief, i, 1);
        commands_run(&gpu, commands);
        GPU_NAME(&gpu, PIPELINE, brief.pipeline, "early");
        GPU_NAME(&gpu, PIPELINE, brief.pipeline, ((char[]){(char)('0' + i), '\0'}));
        GPU_DISOWN(&gpu, PIPELINE, brief.pipeline);
        vkDestroyPipeline(gpu.device, brief.pipeline, NULL);
    }
    studio_close();
}

/* One shader under three names in turn, each given only once its work is recorded. */
static void rebuilt(void)
{
    studio_open((struct gpu_options){0}, (struct canvas_options){0});
    for (const char *name = "1231321"; *name; name++) {
        struct kernel brief = kernel_create(&gpu, &(struct kernel_options){.variant = 1});
        VkCommandBuffer commands = commands_begin(&gpu, 0);
        kernel_dispatch(commands, &brief, (uint32_t)(*name - '0'), 1);
        GPU_NAME(&gpu, PIPELINE, brief.pipeline, ((char[]){*name, '\0'}));
        commands_run(&gpu, commands);
        GPU_DISOWN(&gpu, PIPELINE, brief.pipeline);
        vkDestroyPipeline(gpu.device, brief.pipeline, NULL);
    }
    studio_close();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"ignored_state", ignored_state},       {"linked", linked},   {"inline_code", inline_code},
        {"compile_required", compile_required}, {"cached", cached},   {"deferred", deferred},
        {"reused_handles", reused_handles},     {"rebuilt", rebuilt},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
