#include "layer/objects/create_info.h"

#include "layer/objects/pipeline_facts.h"
#include "layer/support/chain.h"

#include <string.h>

struct info_start start_of(const void *info)
{
    struct info_start start;
    memcpy(&start, info, INFO_START_BYTES);
    return start;
}

bool edit_pipeline_flags(struct arena *arena, void *info, uint32_t added, uint32_t removed)
{
    struct info_start start = start_of(info);
    if (chain_find(start.chain, FLAGS_2)) {
        VkPipelineCreateFlags2CreateInfoKHR *wide = chain_edit(arena, &start.chain, FLAGS_2);
        if (!wide)
            return false;
        wide->flags = (wide->flags | added) & ~(uint64_t)removed;
    } else {
        start.number = (start.number | added) & ~removed;
    }
    memcpy(info, &start, INFO_START_BYTES);
    return true;
}

struct pipeline_source source_of(const void *info)
{
    struct info_start start = start_of(info);
    struct pipeline_source source = {.chain = start.chain,
                                     .flags = pipeline_flags(start.chain, start.number)};
    if (start.type == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO) {
        source.is_compute = true;
        source.stages = &((const VkComputePipelineCreateInfo *)info)->stage;
        source.stage_count = 1;
    } else if (start.type == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO) {
        const VkGraphicsPipelineCreateInfo *graphics = info;
        if (graphics_parts(graphics) &
            (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
             VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT))
            source.stage_count = graphics->stageCount;
        source.stages = graphics->pStages;
        source.libraries =
            chain_find(start.chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    } else if (start.type == VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR) {
        const VkRayTracingPipelineCreateInfoKHR *rays = info;
        source.stages = rays->pStages;
        source.stage_count = rays->stageCount;
        source.libraries = rays->pLibraryInfo;
    } else if (start.type == VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV) {
        const VkRayTracingPipelineCreateInfoNV *rays = info;
        source.stages = rays->pStages;
        source.stage_count = rays->stageCount;
    } else if (start.type == VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT) {
        source = (struct pipeline_source){.object = info};
    }
    return source;
}

bool source_has_binaries(const struct pipeline_source *source)
{
    const void *binaries = chain_find(source->chain, BINARY_INFO_TYPE);
    return binaries && start_of(binaries).number > 0;
}

static struct stage_source pipeline_stage(const VkPipelineShaderStageCreateInfo *info)
{
    const VkShaderModuleCreateInfo *code =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    return (struct stage_source){.stage = info->stage,
                                 .chain = info->pNext,
                                 .module = info->module,
                                 .code = code ? code->pCode : NULL,
                                 .code_bytes = code ? code->codeSize : 0,
                                 .entry = info->pName,
                                 .constants = info->pSpecializationInfo};
}

static struct stage_source object_stage(const VkShaderCreateInfoEXT *info)
{
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT)
        return (struct stage_source){.stage = info->stage, .chain = info->pNext};
    return (struct stage_source){.stage = info->stage,
                                 .chain = info->pNext,
                                 .code = info->pCode,
                                 .code_bytes = info->codeSize,
                                 .entry = info->pName,
                                 .constants = info->pSpecializationInfo};
}

struct stage_source source_stage(const struct pipeline_source *source, uint32_t index)
{
    return source->object ? object_stage(source->object) : pipeline_stage(&source->stages[index]);
}

bool source_has_all_code(const struct pipeline_source *source)
{
    for (uint32_t i = 0; i < source_stage_count(source); i++)
        if (!source_stage(source, i).module && !source_stage(source, i).code)
            return false;
    return true;
}

bool constant_bits(const VkSpecializationInfo *constants, uint32_t index, uint64_t *bits)
{
    const VkSpecializationMapEntry *entry = &constants->pMapEntries[index];
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } value = {.u64 = 0};
    if (entry->size > sizeof value || entry->offset >= constants->dataSize ||
        entry->size > constants->dataSize - entry->offset)
        return false;
    memcpy(&value, (const char *)constants->pData + entry->offset, entry->size);
    *bits = entry->size == 1   ? value.u8
            : entry->size == 2 ? value.u16
            : entry->size == 4 ? value.u32
                               : value.u64;
    return true;
}

bool specialized_bits(const void *context, uint32_t constant_id, uint64_t *bits)
{
    const VkSpecializationInfo *constants = context;
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++)
        if (constants->pMapEntries[i].constantID == constant_id &&
            constant_bits(constants, i, bits))
            return true;
    return false;
}
