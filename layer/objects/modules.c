#include "layer/objects/modules.h"

#include "core/shader/spirv.h"
#include "layer/device/device.h"
#include "layer/objects/create_info.h"
#include "layer/objects/state_words.h"
#include "layer/support/chain.h"

/* `code` is NULL for an identifier or a binary. */
static struct module *read_module(struct device *device, const uint32_t *code, size_t code_bytes)
{
    const char *source_file =
        code ? name_keep(&device->pipelines.texts, spirv_source_file(code, code_bytes)) : "";
    struct module *module = source_file ? module_new() : NULL;
    if (!module)
        return NULL;
    module->source_file = source_file;
    if (!(device->settings.shaders & SHADERS_SAVE))
        module->spirv.note = CODE_OFF;
    else if (!code || !code_bytes)
        module->spirv.note = CODE_NO_SPIRV;
    else
        module->spirv = code_keep(&device->code, CODE_SPIRV, code, code_bytes);
    return module;
}

void module_created(struct device *device, VkShaderModule handle,
                    const VkShaderModuleCreateInfo *info)
{
    struct module *module = read_module(device, info->pCode, info->codeSize);
    if (module && !handle_map_add(&device->objects.modules, HANDLE_KEY(handle), (uintptr_t)module))
        module_release(module);

    struct module_code *code =
        device->counting.abilities.stages ? malloc(sizeof *code + info->codeSize) : NULL;
    if (!code)
        return;
    code->bytes = info->codeSize;
    memcpy(code->words, info->pCode, info->codeSize);
    if (!handle_map_add(&device->objects.module_codes, HANDLE_KEY(handle), (uintptr_t)code))
        free(code);
}

void module_destroyed(struct device *device, VkShaderModule handle)
{
    module_release((struct module *)(uintptr_t)handle_map_remove(&device->objects.modules,
                                                                 HANDLE_KEY(handle)));
    if (device->counting.abilities.stages)
        free((void *)(uintptr_t)handle_map_remove(&device->objects.module_codes,
                                                  HANDLE_KEY(handle)));
}

void module_rename(struct device *device, uint64_t key, const char *name)
{
    struct module *module = handle_map_pointer(&device->objects.modules, key);
    if (module)
        pipeline_table_rename_module(&device->pipelines, module, name);
}

/* The caller releases it. */
static struct module *module_of(struct device *device, const struct stage_source *stage)
{
    if (stage->module)
        return module_hold(handle_map_pointer(&device->objects.modules, HANDLE_KEY(stage->module)));
    struct module *module = read_module(device, stage->code, stage->code_bytes);
    const VkDebugUtilsObjectNameInfoEXT *named =
        chain_find(stage->chain, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    if (module && named)
        pipeline_table_rename_module(&device->pipelines, module, named->pObjectName);
    return module;
}

static bool add_stage(struct device *device, struct makeup *makeup, struct stage_source source,
                      uint32_t number)
{
    struct text_pool *texts = &device->pipelines.texts;
    struct makeup_stage stage = {
        .stage = source.stage,
        .module = module_of(device, &source),
        .entry_point = name_keep(texts, source.entry),
        .specialization = specialization_words(texts, source.constants),
        .counting = {.shader = number, .note = COUNT_NO_ROOM}, /* until it has a twin */
    };
    bool added = stage.module && stage.entry_point && stage.specialization &&
                 makeup_add_stage(makeup, stage);
    module_release(stage.module);
    return added;
}

static bool add_library(struct device *device, struct makeup *makeup, VkPipeline handle)
{
    uint32_t id = pipeline_table_id(
        &device->pipelines, binding_find(&device->objects.pipelines, HANDLE_KEY(handle)).id);
    struct makeup *library = pipeline_table_makeup(&device->pipelines, id);
    bool added = makeup_add_stages(makeup, library, id);
    if (added) {
        makeup->blend = library->blend ? library->blend : makeup->blend;
        makeup->depth = library->depth ? library->depth : makeup->depth;
        makeup->samples = library->samples ? library->samples : makeup->samples;
        makeup->discards |= library->discards;
        makeup->lacks_depth |= library->lacks_depth;
        makeup->skips_tests |= library->skips_tests;
    }
    makeup_release(library);
    return added;
}

struct makeup *makeup_describe(struct device *device, const void *info)
{
    struct pipeline_source source = source_of(info);
    struct makeup *makeup = makeup_new();
    bool whole = makeup != NULL;
    for (uint32_t i = 0; whole && i < source_stage_count(&source); i++)
        whole = add_stage(device, makeup, source_stage(&source, i), i + 1);
    for (uint32_t i = 0; whole && i < library_count(&source); i++)
        whole = add_library(device, makeup, source.libraries->pLibraries[i]);
    if (whole && start_of(info).type == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO)
        whole = makeup_add_state(device, makeup, info);
    if (!whole)
        makeup_release(makeup);
    return whole ? makeup : NULL;
}
