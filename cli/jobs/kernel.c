#include "cli/jobs/kernel.h"

struct kernels kernels_open(const struct vulkan *vk)
{
    struct kernels kernels = {.vk = vk};
    VkDescriptorSetLayoutBinding bindings[KERNEL_BUFFERS];
    for (uint32_t i = 0; i < KERNEL_BUFFERS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = KERNEL_BUFFERS,
                                           .pBindings = bindings};
    REQUIRE(vk, vkCreateDescriptorSetLayout, vk->device, &set, NULL, &kernels.set_layout);

    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, KERNEL_PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &kernels.set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &range};
    REQUIRE(vk, vkCreatePipelineLayout, vk->device, &layout, NULL, &kernels.layout);
    return kernels;
}

void kernels_close(const struct kernels *kernels)
{
    const struct vulkan *vk = kernels->vk;
    if (kernels->pool)
        CALL(vk, vkDestroyDescriptorPool, vk->device, kernels->pool, NULL);
    CALL(vk, vkDestroyPipelineLayout, vk->device, kernels->layout, NULL);
    CALL(vk, vkDestroyDescriptorSetLayout, vk->device, kernels->set_layout, NULL);
}

VkShaderModule kernel_create_module(const struct vulkan *vk, const struct kernel_code *code)
{
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code->bytes,
                                     .pCode = code->words};
    VkShaderModule module;
    REQUIRE(vk, vkCreateShaderModule, vk->device, &info, NULL, &module);
    return module;
}

VkPipeline kernels_create_pipeline(const struct kernels *kernels, const struct kernel_code *code)
{
    const struct vulkan *vk = kernels->vk;
    VkSpecializationMapEntry entries[KERNEL_CONSTANTS];
    for (uint32_t i = 0; i < KERNEL_CONSTANTS; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo constants = {KERNEL_CONSTANTS, entries, sizeof code->constants,
                                      code->constants};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = kernels->layout,
    };
    info.stage.module = kernel_create_module(vk, code);
    VkPipeline kernel;
    REQUIRE(vk, vkCreateComputePipelines, vk->device, VK_NULL_HANDLE, 1, &info, NULL, &kernel);
    CALL(vk, vkDestroyShaderModule, vk->device, info.stage.module, NULL);
    return kernel;
}

void kernels_destroy_pipeline(const struct kernels *kernels, VkPipeline kernel)
{
    CALL(kernels->vk, vkDestroyPipeline, kernels->vk->device, kernel, NULL);
}

static void create_pool(struct kernels *kernels)
{
    const struct vulkan *vk = kernels->vk;
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                 KERNEL_BUFFERS * KERNEL_MAX_BINDS};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = KERNEL_MAX_BINDS,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    REQUIRE(vk, vkCreateDescriptorPool, vk->device, &pool, NULL, &kernels->pool);
}

void kernels_bind_buffers(struct kernels *kernels, const struct job_commands *commands,
                          const VkDescriptorBufferInfo *buffers, uint32_t count)
{
    const struct vulkan *vk = kernels->vk;
    if (!kernels->pool)
        create_pool(kernels);
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = kernels->pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &kernels->set_layout};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
    REQUIRE(vk, vkAllocateDescriptorSets, vk->device, &info, &write.dstSet);
    for (; write.dstBinding < count; write.dstBinding++) {
        write.pBufferInfo = &buffers[write.dstBinding];
        CALL(vk, vkUpdateDescriptorSets, vk->device, 1, &write, 0, NULL);
    }
    kernels->latest_set = write.dstSet;
    kernels_bind_again(kernels, commands);
}

void kernels_bind_again(const struct kernels *kernels, const struct job_commands *commands)
{
    RECORD(commands, vkCmdBindDescriptorSets, VK_PIPELINE_BIND_POINT_COMPUTE, kernels->layout, 0, 1,
           &kernels->latest_set, 0, NULL);
}

void kernels_forget_buffers(const struct kernels *kernels)
{
    REQUIRE(kernels->vk, vkResetDescriptorPool, kernels->vk->device, kernels->pool, 0);
}
