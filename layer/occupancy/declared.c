#include "layer/occupancy/declared.h"

#include "core/shader/spirv.h"
#include "layer/device/device.h"
#include "layer/objects/create_info.h"
#include "layer/support/chain.h"

#define STATISTICS_FLAG VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR
#define DISASSEMBLY_FLAG VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR

static const struct shader_record *
library_record(struct device *device, const struct pipeline_source *source, uint32_t index)
{
    uint64_t key = HANDLE_KEY(source->libraries->pLibraries[index]);
    uint32_t id =
        pipeline_table_id(&device->pipelines, binding_find(&device->objects.pipelines, key).id);
    return shader_table_get(&device->occupancy.shaders, id).latest;
}

/* Whether the flag, being part of the cache key, could turn the program's hit into a failure. A
 * module identifier needs the first of these flags. */
static bool relies_on_cache(struct device *device, const struct pipeline_source *source)
{
    if (source->flags &
            (VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT | CAPTURE_BINARY_FLAG) ||
        source_has_binaries(source))
        return true;
    for (uint32_t i = 0; i < library_count(source); i++) {
        const struct shader_record *library = library_record(device, source, i);
        if (library && library->count > 0 &&
            library->entries[0].shader.notes & SHADER_NOTE(CACHE_ONLY))
            return true;
    }
    return false;
}

/* Why the flag is not to be added, or 0. */
static shader_note_set reason_not_to_ask(struct device *device,
                                         const struct pipeline_source *source)
{
    const struct occupancy_state *state = &device->occupancy;
    if (!state->is_offered)
        return SHADER_NOTE(NOT_OFFERED);
    if (source->object)
        return SHADER_NOTE(SHADER_OBJECT);
    if (relies_on_cache(device, source))
        return SHADER_NOTE(CACHE_ONLY);
    if (state->asking < (source->is_compute ? ASK_COMPUTE : ASK_ALL))
        return SHADER_NOTE(NOT_ASKED);
    return chain_is_editable(source->chain, FLAGS_2) ? 0 : SHADER_NOTE(UNKNOWN_STRUCTURE);
}

/* Vulkan requires a pipeline and its libraries to agree on the flag for disassembly, and a later
 * link may be one that we cannot change. So neither gets it. */
static uint32_t wanted_flags(const struct device *device, const struct pipeline_source *source)
{
    bool is_whole = !(source->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && !library_count(source);
    bool saves = (device->settings.shaders & SHADERS_SAVE) && is_whole;
    return STATISTICS_FLAG | (saves ? DISASSEMBLY_FLAG : 0);
}

const void *occupancy_ask(struct device *device, struct arena *arena, const void *infos,
                          uint32_t count, size_t info_bytes)
{
    char *copies = NULL;
    for (uint32_t i = 0; i < count && device->occupancy.asking != ASK_NONE; i++) {
        struct pipeline_source source = source_of((const char *)infos + i * info_bytes);
        uint32_t missing = wanted_flags(device, &source) & ~source.flags;
        if (!missing || reason_not_to_ask(device, &source))
            continue;
        if (!copies) {
            if (!(copies = arena_take(arena, count, info_bytes)))
                break;
            memcpy(copies, infos, count * info_bytes);
        }
        edit_pipeline_flags(arena, copies + i * info_bytes, missing, 0);
    }
    return copies ? copies : infos;
}

void occupancy_module_created(struct device *device, VkShaderModule handle,
                              const VkShaderModuleCreateInfo *info)
{
    struct spirv_module *module = spirv_read(info->pCode, info->codeSize);
    if (module &&
        !handle_map_add(&device->objects.spirv_modules, HANDLE_KEY(handle), (uintptr_t)module))
        spirv_free(module);
}

void occupancy_module_destroyed(struct device *device, VkShaderModule handle)
{
    uint64_t module = handle_map_remove(&device->objects.spirv_modules, HANDLE_KEY(handle));
    spirv_free((struct spirv_module *)(uintptr_t)module);
}

uint32_t required_subgroup_size(const void *chain)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required = chain_find(
        chain, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    return required ? required->requiredSubgroupSize : 0;
}

static void take_facts(struct shader *shader, struct device *device,
                       const struct stage_source *stage)
{
    if (!stage->module && !stage->code) {
        shader->notes |= SHADER_NOTE(NO_SPIRV);
        return;
    }
    struct spirv_module *own = stage->module ? NULL : spirv_read(stage->code, stage->code_bytes);
    const struct spirv_module *module =
        own ? own : handle_map_pointer(&device->objects.spirv_modules, HANDLE_KEY(stage->module));
    struct spirv_facts facts = spirv_facts(module, (enum shader_stage)__builtin_ctz(stage->stage),
                                           stage->entry, specialized_bits, stage->constants);
    spirv_free(own);

    if (facts.has_workgroup) {
        memcpy(&shader->figures[FIGURE_WORKGROUP_X], facts.workgroup, sizeof facts.workgroup);
        shader->figures[FIGURE_WORKGROUP_SIZE] =
            facts.workgroup[0] * facts.workgroup[1] * facts.workgroup[2];
    }
    if (facts.has_shared_bytes)
        shader->figures[FIGURE_SHARED_BYTES] = facts.shared_bytes;
    if (!facts.has_workgroup || !facts.has_shared_bytes)
        shader->notes |= SHADER_NOTE(UNREADABLE_SPIRV);
}

/* The shaders of one pipeline, and what holds for them all. */
struct declaration {
    struct device *device;
    struct shader_draft draft;
    shader_note_set notes;
    bool flag_added;
};

static void add_shader(struct declaration *declaration, struct shader shader)
{
    shader.notes &= SHADER_NOTE(NO_SPIRV) | SHADER_NOTE(UNREADABLE_SPIRV);
    shader.notes |= declaration->notes;
    shader.flag_added = declaration->flag_added;
    shader_draft_begin(&declaration->draft, "");
    shader_draft_end(&declaration->draft, &shader);
}

static void add_stage(struct declaration *declaration, const struct stage_source *stage)
{
    struct shader shader = shader_blank(stage->stage);
    uint32_t required = required_subgroup_size(stage->chain);
    shader.figures[FIGURE_SUBGROUP_SIZE] =
        required ? required : declaration->device->occupancy.subgroup_size;
    if (stage->stage & SHADERS_WITH_WORKGROUPS)
        take_facts(&shader, declaration->device, stage);
    add_shader(declaration, shader);
}

static enum code_note why_no_disassembly(const struct device *device, shader_note_set notes,
                                         uint64_t passed_flags)
{
    if (!(device->settings.shaders & SHADERS_SAVE))
        return CODE_OFF;
    if (notes & (SHADER_NOTE(NOT_OFFERED) | SHADER_NOTE(SHADER_OBJECT)))
        return CODE_NOT_OFFERED;
    if (notes & SHADER_NOTE(NO_ROOM))
        return CODE_NO_ROOM;
    return notes || !(passed_flags & DISASSEMBLY_FLAG) ? CODE_NOT_ASKED : CODE_NONE;
}

struct declared_shaders occupancy_declare(struct device *device, const void *info,
                                          const void *passed_info)
{
    struct pipeline_source source = source_of(info);
    uint64_t passed_flags = source_of(passed_info).flags;
    bool has_flag = passed_flags & STATISTICS_FLAG;
    struct declaration declaration = {.device = device,
                                      .flag_added = has_flag && !(source.flags & STATISTICS_FLAG)};
    if (!has_flag || !device->occupancy.may_query) {
        shader_note_set reason = reason_not_to_ask(device, &source);
        declaration.notes = reason ? reason : SHADER_NOTE(NO_ROOM);
    } else if (source.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) {
        declaration.notes =
            SHADER_NOTE(LIBRARY); /* whose code may not be final until it is linked */
    }

    for (uint32_t i = 0; i < library_count(&source); i++) {
        const struct shader_record *library = library_record(device, &source, i);
        declaration.draft.failed |= !library;
        for (size_t at = 0; library && at < library->count; at++)
            add_shader(&declaration, library->entries[at].shader);
    }
    for (uint32_t i = 0; i < source_stage_count(&source); i++) {
        struct stage_source stage = source_stage(&source, i);
        add_stage(&declaration, &stage);
    }
    return (struct declared_shaders){
        shader_table_keep(&device->occupancy.shaders, &declaration.draft), !declaration.notes,
        why_no_disassembly(device, declaration.notes, passed_flags)};
}
