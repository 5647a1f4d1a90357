#include "tests/counting/player/order.h"

#include "core/base/spelling.h"
#include "tests/counting/player/graphics.h"
#include "tests/counting/player/objects.h"
#include "tests/counting/player/rays.h"

#include <stdlib.h>
#include <string.h>

static struct product products[256];
static size_t product_count;

struct product *product_named(const char *name)
{
    for (size_t i = 0; i < product_count; i++)
        if (products[i].name && strcmp(products[i].name, name) == 0)
            return &products[i];
    fail("nothing is named %s", name);
}

void product_destroy(struct product *product)
{
    if (product->pipeline)
        vkDestroyPipeline(gpu.device, product->pipeline, NULL);
    else
        object_destroy(product);
    product->name = NULL;
}

void products_destroy(void)
{
    for (size_t i = 0; i < product_count; i++)
        if (products[i].name)
            product_destroy(&products[i]);
}

/* Stages with the same code share a module. */
static VkShaderModule module_for(const struct order *order, const VkShaderModuleCreateInfo *info)
{
    for (const VkShaderModuleCreateInfo *other = order->modules; other < info; other++)
        if (other->codeSize == info->codeSize &&
            memcmp(other->pCode, info->pCode, info->codeSize) == 0)
            return order->stages[other - order->modules].module;
    VkShaderModule module;
    VK_CHECK(vkCreateShaderModule(gpu.device, info, NULL, &module));
    return module;
}

static void add_stage(struct order *order, const char *word)
{
    REQUIRE(order->stage_count < MAX_STAGES);
    uint32_t i = order->stage_count++;
    struct shader_file *file = &order->files[i];
    shader_file_read(file, word);
    order->product->stages |= file->stage;
    order->constants[i] = (VkSpecializationInfo){file->constant_count, file->constants,
                                                 sizeof file->values, file->values};
    order->modules[i] =
        (VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                   file->code.size_bytes, file->code.words};
    order->stages[i] = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = file->stage,
        .pName = file->entry,
        .pSpecializationInfo = &order->constants[i]};
    if (words_have(&order->words, "inline"))
        order->stages[i].pNext = &order->modules[i];
    else if (!words_have(&order->words, "object"))
        order->stages[i].module = module_for(order, &order->modules[i]);
}

static void read_order(struct order *order, char *text, int32_t index)
{
    REQUIRE(product_count < COUNT_OF(products));
    *order = (struct order){.words = words_split(text),
                            .product = &products[product_count++],
                            .base_index = -1,
                            .link = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                     .pLibraries = order->libraries}};
    const struct words *words = &order->words;
    for (uint32_t i = 1; i < words->count; i++) {
        const char *library = spelling_after(words->at[i], "with=");
        if (words->at[i][0] == '/')
            add_stage(order, words->at[i]);
        if (library) {
            REQUIRE(order->link.libraryCount < MAX_STAGES);
            order->libraries[order->link.libraryCount++] = product_named(library)->pipeline;
            order->product->stages |= product_named(library)->stages;
        }
    }
    order->product->name = words->at[0];
    order->flags = words_number(words, "flags=", 0);
    if (words_value(words, "base="))
        order->base = product_named(words_value(words, "base="))->pipeline;
    else if (order->flags & VK_PIPELINE_CREATE_DERIVATIVE_BIT)
        order->base_index = index - 1;
    if (words_have(words, "feedback")) {
        order->feedback_request = (VkPipelineCreationFeedbackCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, NULL, order->feedback,
            order->stage_count, order->feedback + 1};
        order->chain = &order->feedback_request;
    }
}

static void finish_order(struct order *order, VkPipeline pipeline)
{
    order->product->pipeline = pipeline;
    if (pipeline)
        GPU_NAME(&gpu, PIPELINE, pipeline, order->product->name);
    if (words_have(&order->words, "feedback"))
        REQUIRE(order->feedback[0].flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
    for (uint32_t i = 0; i < order->stage_count; i++) {
        bool shared = false;
        for (uint32_t j = 0; j < i; j++)
            shared |= order->stages[j].module == order->stages[i].module;
        if (!shared)
            vkDestroyShaderModule(gpu.device, order->stages[i].module, NULL);
        shader_file_free(&order->files[i]);
    }
}

/* No driver here has module identifiers, so this passes only if the layer answers the call itself.
 */
static void miss_by_identifier(VkComputePipelineCreateInfo info)
{
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL, 1,
        &(uint8_t){7}};
    VkPipeline pipeline = (VkPipeline)1;
    info.flags |= VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    info.stage.module = VK_NULL_HANDLE;
    info.stage.pNext = &identifier;
    REQUIRE(vkCreateComputePipelines(gpu.device, desk.cache, 1, &info, NULL, &pipeline) ==
                VK_PIPELINE_COMPILE_REQUIRED &&
            !pipeline);
}

static void make_compute(const struct order *orders, uint32_t count, VkPipeline *pipelines)
{
    VkComputePipelineCreateInfo infos[MAX_ORDERS];
    for (uint32_t i = 0; i < count; i++)
        infos[i] =
            (VkComputePipelineCreateInfo){.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                          .pNext = orders[i].chain,
                                          .flags = orders[i].flags,
                                          .stage = orders[i].stages[0],
                                          .layout = desk.layout,
                                          .basePipelineHandle = orders[i].base,
                                          .basePipelineIndex = orders[i].base_index};
    if (words_have(&orders[0].words, "identifier_first"))
        miss_by_identifier(infos[0]);
    VK_CHECK(vkCreateComputePipelines(gpu.device, desk.cache, count, infos, NULL, pipelines));
}

void make(char *text)
{
    struct order orders[MAX_ORDERS];
    VkPipeline pipelines[MAX_ORDERS] = {0};
    uint32_t count = 0;
    do {
        REQUIRE(count < MAX_ORDERS);
        read_order(&orders[count], strsep(&text, "+"), (int32_t)count);
        count++;
    } while (text);

    VkShaderStageFlags stages = orders[0].product->stages;
    if (words_have(&orders[0].words, "object"))
        objects_make(orders, count);
    else if (stages == VK_SHADER_STAGE_COMPUTE_BIT)
        make_compute(orders, count, pipelines);
    else if (stages >= VK_SHADER_STAGE_RAYGEN_BIT_KHR)
        rays_make(orders, count, pipelines);
    else
        graphics_make(orders, count, pipelines);
    for (uint32_t i = 0; i < count; i++)
        finish_order(&orders[i], pipelines[i]);
}
