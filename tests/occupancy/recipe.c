#include "tests/occupancy/recipe.h"

#include "core/base/spelling.h"

#include <stdio.h>
#include <string.h>

#define MAX_COPIES 4
#define NEWER_STRUCTURE_TYPE ((VkStructureType)1009999000)

static void read_word(struct recipe *recipe, const char *word)
{
    const struct {
        const char *word;
        bool *flag;
    } switches[] = {{"inline", &recipe->is_inline},  {"libraries", &recipe->libraries},
                    {"objects", &recipe->objects},   {"flags2", &recipe->flags2},
                    {"newer", &recipe->newer},       {"draw", &recipe->draw},
                    {"deferred", &recipe->deferred}, {"thread", &recipe->thread},
                    {"destroy", &recipe->destroy}};
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcmp(word, switches[i].word) == 0) {
            *switches[i].flag = true;
            return;
        }
    }

    const char *value = strchr(word, '=');
    uint32_t number = value ? (uint32_t)strtoul(++value, NULL, 0) : 0;
    if (spelling_after(word, "name=")) {
        snprintf(recipe->name, sizeof recipe->name, "%s", value);
        for (char *plus = recipe->name; (plus = strchr(plus, '+'));)
            *plus = ' ';
    } else if (spelling_after(word, "flags=")) {
        recipe->flags = number;
    } else if (spelling_after(word, "subgroup=")) {
        recipe->subgroup_size = number;
    } else if (spelling_after(word, "copies=")) {
        recipe->copies = number;
    } else if (spelling_after(word, "dispatch=")) {
        REQUIRE(recipe->dispatch_count < MAX_DISPATCHES);
        recipe->dispatches[recipe->dispatch_count++] = number;
    } else {
        REQUIRE(recipe->shader_count < MAX_STAGES);
        struct shader_file *file = &recipe->shaders[recipe->shader_count];
        shader_file_read(file, word);
        recipe->constants[recipe->shader_count++] = (VkSpecializationInfo){
            file->constant_count, file->constants, sizeof file->values, file->values};
    }
}

void recipe_read(struct recipe *recipe, const char *argument)
{
    *recipe = (struct recipe){.copies = 1};
    char *copy = strdup(argument), *rest = copy;
    REQUIRE(copy);
    for (const char *word; (word = strsep(&rest, " "));)
        if (*word)
            read_word(recipe, word);
    free(copy);
    REQUIRE(recipe->shader_count > 0 && recipe->copies <= MAX_COPIES);
}

void recipe_free(struct recipe *recipe)
{
    for (uint32_t i = 0; i < recipe->shader_count; i++)
        shader_file_free(&recipe->shaders[i]);
}

struct build {
    struct gpu *gpu;
    const struct recipe *recipe;
    VkPipelineLayout layout;
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    VkShaderModuleCreateInfo modules[MAX_STAGES];
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup;
};

static void prepare_stage(struct build *build, uint32_t index)
{
    const struct shader_file *file = &build->recipe->shaders[index];
    VkPipelineShaderStageCreateInfo *stage = &build->stages[index];
    VkShaderModuleCreateInfo *module = &build->modules[index];
    *module = (VkShaderModuleCreateInfo){.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = file->code.size_bytes,
                                         .pCode = file->code.words};
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = build->recipe->subgroup_size ? &build->subgroup : NULL,
        .stage = file->stage,
        .pName = file->entry,
        .pSpecializationInfo = &build->recipe->constants[index]};
    if (build->recipe->is_inline) {
        module->pNext = stage->pNext;
        stage->pNext = module;
    } else {
        VK_CHECK(vkCreateShaderModule(build->gpu->device, module, NULL, &stage->module));
    }
}

/* The recipe's flags and the structures that it puts first. */
struct chain_head {
    VkPipelineCreateFlags flags;
    const void *first;
    VkBaseInStructure newer;
#ifdef VK_KHR_maintenance5
    VkPipelineCreateFlags2CreateInfoKHR flags2;
#endif
};

static void begin_chain(struct chain_head *head, const struct recipe *recipe,
                        VkPipelineCreateFlags flags, const void *rest)
{
    memset(head, 0, sizeof *head);
    head->flags = recipe->flags | flags;
    head->first = rest;
#ifdef VK_KHR_maintenance5
    if (recipe->flags2) {
        head->flags2.sType = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR;
        head->flags2.pNext = rest;
        head->flags2.flags = head->flags;
        head->first = &head->flags2;
        head->flags = 0;
    }
#endif
    if (recipe->newer) {
        head->newer.sType = NEWER_STRUCTURE_TYPE;
        head->newer.pNext = head->first;
        head->first = &head->newer;
    }
}

static VkPipeline first_of(const struct build *build, const VkPipeline *pipelines, VkResult result)
{
    REQUIRE(result == VK_SUCCESS || result == VK_PIPELINE_COMPILE_REQUIRED);
    for (uint32_t i = 1; i < build->recipe->copies; i++)
        vkDestroyPipeline(build->gpu->device, pipelines[i], NULL);
    return pipelines[0];
}

static VkPipeline build_compute(const struct build *build)
{
    struct chain_head head, before;
    begin_chain(&head, build->recipe, 0, NULL);
    memcpy(&before, &head, sizeof head);
    VkComputePipelineCreateInfo infos[MAX_COPIES];
    for (uint32_t i = 0; i < MAX_COPIES; i++)
        infos[i] =
            (VkComputePipelineCreateInfo){.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                          .pNext = head.first,
                                          .flags = head.flags,
                                          .stage = build->stages[0],
                                          .layout = build->layout};
    VkPipeline pipelines[MAX_COPIES];
    VkResult result = vkCreateComputePipelines(build->gpu->device, VK_NULL_HANDLE,
                                               build->recipe->copies, infos, NULL, pipelines);
    REQUIRE(infos[0].flags == before.flags && infos[0].pNext == before.first);
#ifdef VK_KHR_maintenance5
    REQUIRE(head.flags2.flags == before.flags2.flags);
#endif
    return first_of(build, pipelines, result);
}

static VkPipeline build_rays(const struct build *build)
{
    struct gpu *gpu = build->gpu;
    struct chain_head head;
    begin_chain(&head, build->recipe, 0, NULL);
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .pNext = head.first,
        .flags = head.flags,
        .stageCount = 1,
        .pStages = build->stages,
        .groupCount = 1,
        .pGroups =
            &(VkRayTracingShaderGroupCreateInfoKHR){
                .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                .closestHitShader = VK_SHADER_UNUSED_KHR,
                .anyHitShader = VK_SHADER_UNUSED_KHR,
                .intersectionShader = VK_SHADER_UNUSED_KHR},
        .layout = build->layout};
    VkDeferredOperationKHR operation = VK_NULL_HANDLE;
    if (build->recipe->deferred)
        VK_CHECK(DEVICE_FN(gpu, vkCreateDeferredOperationKHR)(gpu->device, NULL, &operation));

    VkPipeline pipeline;
    VkResult result = DEVICE_FN(gpu, vkCreateRayTracingPipelinesKHR)(
        gpu->device, operation, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    REQUIRE(result >= 0);
    while (result == VK_OPERATION_DEFERRED_KHR &&
           DEVICE_FN(gpu, vkGetDeferredOperationResultKHR)(gpu->device, operation) == VK_NOT_READY)
        DEVICE_FN(gpu, vkDeferredOperationJoinKHR)(gpu->device, operation);
    if (operation)
        DEVICE_FN(gpu, vkDestroyDeferredOperationKHR)(gpu->device, operation, NULL);
    return pipeline;
}

/* With the stages in `wanted`, and whatever fixed state they or the chain's library parts need. */
static VkPipeline build_graphics(const struct build *build, VkShaderStageFlags wanted,
                                 VkPipelineCreateFlags flags, const void *chain)
{
    static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    const struct recipe *recipe = build->recipe;
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < recipe->shader_count; i++)
        if (build->stages[i].stage & wanted)
            stages[count++] = build->stages[i];

    VkPipelineRenderingCreateInfo rendering = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .pNext = chain,
                                               .colorAttachmentCount = recipe->draw ? 0 : 1,
                                               .pColorAttachmentFormats = &format};
    struct chain_head head;
    begin_chain(&head, recipe, flags, &rendering);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = head.first,
        .flags = head.flags,
        .stageCount = count,
        .pStages = count ? stages : NULL,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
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
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = rendering.colorAttachmentCount,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
        .layout = build->layout};
    VkGraphicsPipelineCreateInfo infos[MAX_COPIES] = {info, info, info, info};
    VkPipeline pipelines[MAX_COPIES];
    VkResult result = vkCreateGraphicsPipelines(build->gpu->device, VK_NULL_HANDLE, recipe->copies,
                                                infos, NULL, pipelines);
    REQUIRE(infos[0].flags == head.flags && infos[0].pNext == head.first);
    return first_of(build, pipelines, result);
}

static VkPipeline build_from_libraries(const struct build *build)
{
    /* In the order of VkGraphicsPipelineLibraryFlagBitsEXT. */
    static const VkShaderStageFlags parts[] = {0, ~(VkShaderStageFlags)VK_SHADER_STAGE_FRAGMENT_BIT,
                                               VK_SHADER_STAGE_FRAGMENT_BIT, 0};
    VkPipeline libraries[COUNT_OF(parts)];
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        VkGraphicsPipelineLibraryCreateInfoEXT part = {
            VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL, 1U << i};
        libraries[i] = build_graphics(build, parts[i], VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, &part);
    }
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                           COUNT_OF(libraries), libraries};
    VkPipeline pipeline = build_graphics(build, 0, 0, &link);
    for (uint32_t i = 0; i < COUNT_OF(libraries); i++)
        vkDestroyPipeline(build->gpu->device, libraries[i], NULL);
    return pipeline;
}

VkPipeline recipe_build(struct gpu *gpu, const struct recipe *recipe, VkPipelineLayout layout)
{
    struct build build = {
        .gpu = gpu,
        .recipe = recipe,
        .layout = layout,
        .subgroup = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
                     NULL, recipe->subgroup_size}};
    for (uint32_t i = 0; i < recipe->shader_count; i++)
        prepare_stage(&build, i);

    VkPipeline pipeline;
    if (build.stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT)
        pipeline = build_compute(&build);
    else if (build.stages[0].stage == VK_SHADER_STAGE_RAYGEN_BIT_KHR)
        pipeline = build_rays(&build);
    else if (recipe->libraries)
        pipeline = build_from_libraries(&build);
    else
        pipeline = build_graphics(&build, VK_SHADER_STAGE_ALL, 0, NULL);
    for (uint32_t i = 0; i < recipe->shader_count; i++)
        vkDestroyShaderModule(gpu->device, build.stages[i].module, NULL);
    return pipeline;
}
