#include "tests/counting/player/objects.h"

#ifdef VK_VERSION_1_4
#include <stdlib.h>

static void save_binary(VkShaderEXT shader, const char *path)
{
    size_t size_bytes;
    VK_CHECK(CALL(vkGetShaderBinaryDataEXT, gpu.device, shader, &size_bytes, NULL));
    void *binary = malloc(size_bytes);
    REQUIRE(binary);
    VK_CHECK(CALL(vkGetShaderBinaryDataEXT, gpu.device, shader, &size_bytes, binary));
    write_file(path, binary, size_bytes);
    free(binary);
}

void objects_make(const struct order *orders, uint32_t count)
{
    VkShaderCreateInfoEXT infos[MAX_ORDERS];
    VkShaderEXT shaders[MAX_ORDERS];
    void *binaries[MAX_ORDERS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct shader_file *file = &orders[i].files[0];
        bool vertex = file->stage == VK_SHADER_STAGE_VERTEX_BIT;
        infos[i] = (VkShaderCreateInfoEXT){.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                           .flags = orders[i].flags,
                                           .stage = file->stage,
                                           .nextStage = vertex ? VK_SHADER_STAGE_FRAGMENT_BIT : 0,
                                           .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                           .codeSize = file->code.size_bytes,
                                           .pCode = file->code.words,
                                           .pName = file->entry,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &desk.set_layout,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &desk.push_range,
                                           .pSpecializationInfo = &orders[i].constants[0]};
        const char *path = words_value(&orders[i].words, "load=");
        if (path) {
            infos[i].codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
            infos[i].pCode = binaries[i] = read_file(path, &infos[i].codeSize);
        }
    }
    VK_CHECK(CALL(vkCreateShadersEXT, gpu.device, count, infos, NULL, shaders));
    for (uint32_t i = 0; i < count; i++) {
        free(binaries[i]);
        orders[i].product->shader = shaders[i];
        GPU_NAME(&gpu, SHADER_EXT, shaders[i], orders[i].product->name);
        if (words_value(&orders[i].words, "save="))
            save_binary(shaders[i], words_value(&orders[i].words, "save="));
    }
}

void object_destroy(const struct product *product)
{
    CALL(vkDestroyShaderEXT, gpu.device, product->shader, NULL);
}

static void set_all_state(VkCommandBuffer commands, const struct words *words)
{
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){0, 0, IMAGE_SIDE, IMAGE_SIDE, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &(VkRect2D){.extent = desk.color.extent});
    vkCmdSetRasterizerDiscardEnable(commands, VK_FALSE);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(commands, VK_FALSE);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    vkCmdSetDepthTestEnable(commands, words_have(words, "depth"));
    vkCmdSetDepthWriteEnable(commands, words_have(words, "depth"));
    vkCmdSetDepthCompareOp(commands, VK_COMPARE_OP_LESS);
    vkCmdSetDepthBiasEnable(commands, VK_FALSE);
    vkCmdSetStencilTestEnable(commands, VK_FALSE);
    CALL(vkCmdSetVertexInputEXT, commands, 0, NULL, 0, NULL);
    CALL(vkCmdSetPolygonModeEXT, commands, VK_POLYGON_MODE_FILL);
    CALL(vkCmdSetRasterizationSamplesEXT, commands, VK_SAMPLE_COUNT_1_BIT);
    CALL(vkCmdSetSampleMaskEXT, commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    CALL(vkCmdSetAlphaToCoverageEnableEXT, commands, words_have(words, "coverage"));
    CALL(vkCmdSetColorBlendEnableEXT, commands, 0, 1, &(VkBool32){VK_FALSE});
    CALL(vkCmdSetColorWriteMaskEXT, commands, 0, 1, &(VkColorComponentFlags){0xf});
}

void object_bind(VkCommandBuffer commands, const struct product *product, const struct words *words)
{
    VkShaderStageFlagBits stage = product->stages;
    CALL(vkCmdBindShadersEXT, commands, 1, &stage, &product->shader);
    if (stage == VK_SHADER_STAGE_VERTEX_BIT)
        set_all_state(commands, words);
}
#else
void objects_make(const struct order *orders, uint32_t count)
{
    fail("cannot make %u shader objects from %s on", count, orders->product->name);
}

void object_destroy(const struct product *product)
{
    fail("%s is no pipeline", product->name);
}

void object_bind(VkCommandBuffer commands, const struct product *product, const struct words *words)
{
    (void)commands;
    fail("%s is no pipeline to %s with", product->name, words->at[0]);
}
#endif
