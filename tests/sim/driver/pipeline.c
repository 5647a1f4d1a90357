#include "tests/sim/driver/pipeline.h"

#include "core/base/hash.h"
#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/executables.h"

SIM_DEFINE_STATELESS(layout, PipelineLayout)
SIM_DEFINE_STATELESS(set_layout, DescriptorSetLayout)
SIM_DEFINE_STATELESS(cache, PipelineCache)
SIM_DEFINE_DESTROY(destroy_module, VkShaderModule)
SIM_DEFINE_DESTROY(destroy_pipeline, VkPipeline)

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *out)
{
    sim_block("vkCreateShaderModule");
    void *module = sim_create(device, "vkCreateShaderModule", sizeof(struct sim_object),
                              hash_bytes(info->pCode, info->codeSize, 0));
    *out = SIM_HANDLE(VkShaderModule, module);
    return sim_created(module);
}

VkPipeline sim_create_pipeline(VkDevice device, const char *creator, VkPipelineCreateFlags flags,
                               const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    uint64_t contents = 0;
    VkShaderStageFlags stage_flags = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct sim_object *module = SIM_OBJECT(sim_object, stages[i].module);
        const VkSpecializationInfo *constants = stages[i].pSpecializationInfo;
        if (module)
            contents = hash_bytes(&module->contents, sizeof module->contents, contents);
        if (constants)
            contents = hash_bytes(constants->pData, constants->dataSize, contents);
        stage_flags |= stages[i].stage;
    }
    struct sim_pipeline *pipeline = sim_create(device, creator, sizeof *pipeline, contents);
    if (pipeline) {
        pipeline->stages = stage_flags;
        pipeline->flags = flags;
    }
    return SIM_HANDLE(VkPipeline, pipeline);
}

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *out)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        out[i] = sim_create_pipeline(device, "vkCreateGraphicsPipelines", infos[i].flags,
                                     infos[i].pStages, infos[i].stageCount);
        sim_finish_pipeline(SIM_OBJECT(sim_pipeline, out[i]), infos[i].pNext);
        const VkPipelineVertexInputStateCreateInfo *input = infos[i].pVertexInputState;
        if (!out[i])
            result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
        else if (input && input->vertexBindingDescriptionCount)
            SIM_OBJECT(sim_pipeline, out[i])->vertex_stride =
                input->pVertexBindingDescriptions->stride;
    }
    return result;
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *out)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        sim_spend_host_ms(sim_config.compile_ms);
        out[i] = sim_create_pipeline(device, "vkCreateComputePipelines", infos[i].flags,
                                     &infos[i].stage, 1);
        sim_finish_pipeline(SIM_OBJECT(sim_pipeline, out[i]), infos[i].pNext);
        if (!out[i])
            result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    return result;
}

const struct sim_entry sim_pipeline_entries[] = {
    SIM_LIFETIME(layout, PipelineLayout),
    SIM_LIFETIME(set_layout, DescriptorSetLayout),
    SIM_LIFETIME(cache, PipelineCache),
    SIM_LIFETIME(module, ShaderModule),
    SIM_CORE(vkCreateGraphicsPipelines, create_graphics),
    SIM_CORE(vkCreateComputePipelines, create_compute),
    SIM_CORE(vkDestroyPipeline, destroy_pipeline),
    {0},
};
