#include "layer/objects/pipeline_facts.h"

#include "layer/device/device.h"
#include "layer/occupancy/declared.h"
#include "layer/support/chain.h"

#define ALL_PARTS (PART_INPUT | PART_GEOMETRY | PART_FRAGMENT | PART_OUTPUT)

static void mix(struct pipeline_facts *facts, uint64_t value)
{
    facts->hash = hash_bytes(&value, sizeof value, facts->hash);
}

uint64_t code_hash(const void *code, size_t bytes)
{
    return hash_bytes(code, bytes, 0) | 1;
}

uint64_t module_hash(const struct device *device, const VkShaderModuleCreateInfo *info)
{
    if (!device->has_module_identifiers)
        return code_hash(info->pCode, info->codeSize);
    VkShaderModuleCreateInfo alone = *info;
    VkShaderModuleIdentifierEXT identifier = {.sType =
                                                  VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    alone.pNext = NULL;
    device->next.GetShaderModuleCreateInfoIdentifierEXT(device->handle, &alone, &identifier);
    return code_hash(identifier.identifier, identifier.identifierSize);
}

uint64_t pipeline_flags(const void *chain, VkPipelineCreateFlags flags)
{
    const VkPipelineCreateFlags2CreateInfoKHR *wide =
        chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    return wide ? wide->flags : flags;
}

static struct pipeline_facts begin_facts(enum pipeline_kind kind, uint64_t flags)
{
    if (flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)
        kind = PIPELINE_LIBRARY;
    return (struct pipeline_facts){.hash = kind, .kind = kind};
}

/* Sums are used where the order of a list means nothing. */
static uint64_t shader_hash(VkShaderStageFlagBits stage, uint64_t code, const char *entry,
                            const VkSpecializationInfo *constants)
{
    uint64_t hash = hash_bytes(&stage, sizeof stage, code);
    if (entry)
        hash = hash_bytes(entry, strlen(entry), hash);
    uint64_t sum = hash;
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *constant = &constants->pMapEntries[i];
        if (constant->offset < constants->dataSize &&
            constant->size <= constants->dataSize - constant->offset)
            sum += hash_bytes((const char *)constants->pData + constant->offset, constant->size,
                              hash + constant->constantID);
    }
    return sum;
}

static uint64_t stage_code_hash(struct device *device, const VkPipelineShaderStageCreateInfo *stage)
{
    if (stage->module)
        return handle_map_get(&device->objects.shader_modules, HANDLE_KEY(stage->module));
    const VkShaderModuleCreateInfo *code =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (code)
        return module_hash(device, code);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    return identifier ? code_hash(identifier->pIdentifier, identifier->identifierSize) : 0;
}

static void add_stages(struct pipeline_facts *facts, struct device *device,
                       const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    uint64_t sum = 0;
    for (const VkPipelineShaderStageCreateInfo *stage = stages; count > 0; stage++, count--) {
        facts->stages |= stage->stage;
        sum += shader_hash(stage->stage,
                           stage_code_hash(device, stage) + required_subgroup_size(stage->pNext),
                           stage->pName, stage->pSpecializationInfo);
    }
    mix(facts, sum);
}

static void add_libraries(struct pipeline_facts *facts, struct device *device,
                          const VkPipelineLibraryCreateInfoKHR *libraries)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
        struct binding library =
            binding_find(&device->objects.pipelines, HANDLE_KEY(libraries->pLibraries[i]));
        facts->stages |= library.stages;
        struct known_pipeline row;
        if (pipeline_table_get(&device->pipelines, library.id, &row))
            sum += row.facts.hash;
    }
    mix(facts, sum);
}

VkGraphicsPipelineLibraryFlagsEXT graphics_parts(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags;
    const VkPipelineLibraryCreateInfoKHR *libraries =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    bool is_library = pipeline_flags(info->pNext, info->flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    return is_library || (libraries && libraries->libraryCount > 0) ? 0 : ALL_PARTS;
}

bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state)
{
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        if (info->pDynamicState->pDynamicStates[i] == state)
            return true;
    return false;
}

/* The value is not even read if the state is dynamic. */
#define MIX_FIXED(state, value)                                                                    \
    mix(facts, is_dynamic(info, VK_DYNAMIC_STATE_##state) ? UINT64_MAX : (uint64_t)(value))

struct subpass attachments_of(struct device *device, const VkGraphicsPipelineCreateInfo *info,
                              VkGraphicsPipelineLibraryFlagsEXT parts)
{
    if (info->renderPass) {
        const struct render_pass *pass =
            handle_map_pointer(&device->objects.render_passes, HANDLE_KEY(info->renderPass));
        return pass && info->subpass < pass->subpass_count ? pass->subpasses[info->subpass]
                                                           : (struct subpass){0};
    }
    const VkPipelineRenderingCreateInfo *rendering =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    struct subpass subpass = {0};
    if (!rendering || !(parts & PART_OUTPUT))
        return subpass;
    subpass.has_depth = rendering->depthAttachmentFormat != VK_FORMAT_UNDEFINED;
    for (uint32_t i = 0; i < rendering->colorAttachmentCount; i++)
        subpass.has_color |= rendering->pColorAttachmentFormats[i] != VK_FORMAT_UNDEFINED;
    return subpass;
}

static void add_blending(struct pipeline_facts *facts, const VkGraphicsPipelineCreateInfo *info)
{
    if (is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT))
        return;
    for (uint32_t i = 0; i < info->pColorBlendState->attachmentCount; i++) {
        const VkPipelineColorBlendAttachmentState *blend = &info->pColorBlendState->pAttachments[i];
        MIX_FIXED(COLOR_WRITE_MASK_EXT, blend->colorWriteMask);
        if (blend->blendEnable)
            MIX_FIXED(COLOR_BLEND_EQUATION_EXT, (uint64_t)blend->colorBlendOp << 32 |
                                                    blend->srcColorBlendFactor << 16 |
                                                    blend->dstColorBlendFactor);
    }
}

static void add_fragment_state(struct pipeline_facts *facts, struct device *device,
                               const VkGraphicsPipelineCreateInfo *info,
                               VkGraphicsPipelineLibraryFlagsEXT parts)
{
    struct subpass subpass = attachments_of(device, info, parts);
    const VkPipelineDepthStencilStateCreateInfo *depth = info->pDepthStencilState;
    if ((parts & PART_FRAGMENT) && subpass.has_depth && depth) {
        MIX_FIXED(DEPTH_TEST_ENABLE, depth->depthTestEnable);
        MIX_FIXED(DEPTH_WRITE_ENABLE, depth->depthWriteEnable);
        MIX_FIXED(DEPTH_COMPARE_OP, depth->depthCompareOp);
        MIX_FIXED(STENCIL_TEST_ENABLE, depth->stencilTestEnable);
    }
    if (!(parts & PART_OUTPUT))
        return;
    if (info->pMultisampleState)
        MIX_FIXED(RASTERIZATION_SAMPLES_EXT, info->pMultisampleState->rasterizationSamples);
    if (subpass.has_color && info->pColorBlendState)
        add_blending(facts, info);
}

static void add_fixed_state(struct pipeline_facts *facts, struct device *device,
                            const VkGraphicsPipelineCreateInfo *info,
                            VkGraphicsPipelineLibraryFlagsEXT parts)
{
    if ((parts & PART_INPUT) && !(facts->stages & STAGE_MESH) && info->pInputAssemblyState)
        MIX_FIXED(PRIMITIVE_TOPOLOGY, info->pInputAssemblyState->topology);

    const VkPipelineRasterizationStateCreateInfo *raster = info->pRasterizationState;
    if ((parts & PART_GEOMETRY) && raster) {
        MIX_FIXED(POLYGON_MODE_EXT, raster->polygonMode);
        MIX_FIXED(CULL_MODE, raster->cullMode);
        MIX_FIXED(FRONT_FACE, raster->frontFace);
        if (!is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) &&
            raster->rasterizerDiscardEnable)
            return;
    }
    /* A linked library may discard everything, and so make these pointers unused. */
    bool linked = chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if ((parts & (PART_FRAGMENT | PART_OUTPUT)) && ((parts & PART_GEOMETRY) || !linked))
        add_fragment_state(facts, device, info, parts);
}

struct pipeline_facts describe_graphics(struct device *device, const void *create_info)
{
    const VkGraphicsPipelineCreateInfo *info = create_info;
    struct pipeline_facts facts =
        begin_facts(PIPELINE_GRAPHICS, pipeline_flags(info->pNext, info->flags));
    VkGraphicsPipelineLibraryFlagsEXT parts = graphics_parts(info);
    mix(&facts, parts);
    if (parts & (PART_GEOMETRY | PART_FRAGMENT))
        add_stages(&facts, device, info->pStages, info->stageCount);
    add_libraries(&facts, device,
                  chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR));
    add_fixed_state(&facts, device, info, parts);
    return facts;
}

struct pipeline_facts describe_compute(struct device *device, const void *create_info)
{
    const VkComputePipelineCreateInfo *info = create_info;
    struct pipeline_facts facts = begin_facts(PIPELINE_COMPUTE, 0);
    add_stages(&facts, device, &info->stage, 1);
    return facts;
}

struct pipeline_facts describe_ray_tracing(struct device *device, const void *create_info)
{
    const VkRayTracingPipelineCreateInfoKHR *info = create_info;
    struct pipeline_facts facts =
        begin_facts(PIPELINE_RAY_TRACING, pipeline_flags(info->pNext, info->flags));
    add_stages(&facts, device, info->pStages, info->stageCount);
    add_libraries(&facts, device, info->pLibraryInfo);
    return facts;
}

struct pipeline_facts describe_ray_tracing_nv(struct device *device, const void *create_info)
{
    const VkRayTracingPipelineCreateInfoNV *info = create_info;
    struct pipeline_facts facts = begin_facts(PIPELINE_RAY_TRACING, 0);
    add_stages(&facts, device, info->pStages, info->stageCount);
    return facts;
}

struct pipeline_facts describe_shader(struct device *device, const void *create_info)
{
    (void)device;
    const VkShaderCreateInfoEXT *info = create_info;
    struct pipeline_facts facts = begin_facts(PIPELINE_SHADER, 0);
    bool is_source = info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT;
    facts.stages = info->stage;
    mix(&facts,
        shader_hash(info->stage,
                    code_hash(info->pCode, info->codeSize) + required_subgroup_size(info->pNext),
                    is_source ? info->pName : NULL, is_source ? info->pSpecializationInfo : NULL));
    return facts;
}
