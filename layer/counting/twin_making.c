/* Repeats the program's create info, with rewritten shaders and with its libraries' twins. */
#include "layer/counting/twin.h"

#include "layer/device/device.h"
#include "layer/objects/modules.h"
#include "layer/support/chain.h"

#include <string.h>

#define LIBRARIES_TYPE VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR
#define FEEDBACK_TYPE VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO

/* It is newer than the oldest headers that we build with. */
#define DYNAMIC_STATE_FEEDBACK_LOOP ((VkDynamicState)1000524000)

/* With these, something of the pipeline outlasts it or is already in the program's hands. */
#define KEEPS_HANDLES                                                                              \
    (CAPTURE_BINARY_FLAG | VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV |                           \
     VK_PIPELINE_CREATE_DEFER_COMPILE_BIT_NV |                                                     \
     VK_PIPELINE_CREATE_RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_BIT_KHR)

/* A twin is made alone and with no cache. */
#define PLAIN_ONLY                                                                                 \
    (VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT |          \
     VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)

struct making {
    struct twin *twin;
    struct pipeline_source source;
    struct arena arena;
    union {
        VkBaseInStructure any;
        VkGraphicsPipelineCreateInfo graphics;
        VkComputePipelineCreateInfo compute;
        VkRayTracingPipelineCreateInfoKHR rays;
        VkRayTracingPipelineCreateInfoNV rays_nv;
    } info;
    VkPipelineShaderStageCreateInfo *stages;
    bool has_counters;
};

static bool is_type(const struct making *making, VkStructureType type)
{
    return making->info.any.sType == type;
}

static enum count_note why_not(const struct making *making)
{
    const struct pipeline_source *source = &making->source;
    const struct counting_state *counting = &making->twin->device->counting;
    bool gives_handles = making->twin->is_library && counting->abilities.has_library_handles &&
                         is_type(making, VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR);
    if (!counting->abilities.stages)
        return COUNT_NO_SUPPORT;
    if (source_has_binaries(source))
        return COUNT_NO_SPIRV;
    if ((source->flags & KEEPS_HANDLES) || gives_handles)
        return COUNT_HANDLES_KEPT;
    /* An identifier works only with the cache, and so takes the other stages with it. */
    return source_has_all_code(source) ? COUNT_NONE : COUNT_NO_SPIRV;
}

static bool remove_node(struct making *making, const void **chain, VkStructureType type)
{
    chain_remove(&making->arena, chain, type);
    return !chain_find(*chain, type);
}

static bool forbids_early_tests(struct making *making)
{
    if (!is_type(making, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO) ||
        (making->source.flags & VK_PIPELINE_CREATE_DEPTH_STENCIL_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT))
        return true;
    struct makeup *makeup = makeup_describe(making->twin->device, &making->info);
    bool is_safe = makeup && makeup->lacks_alpha_to_coverage &&
                   !is_dynamic(&making->info.graphics, DYNAMIC_STATE_FEEDBACK_LOOP);
    makeup_release(makeup);
    return !is_safe;
}

static enum count_note replace_module(struct making *making, uint32_t index)
{
    struct device *device = making->twin->device;
    struct stage_source source = source_stage(&making->source, index);
    VkPipelineShaderStageCreateInfo *stage = &making->stages[index];
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    bool is_late = source.stage == VK_SHADER_STAGE_FRAGMENT_BIT && forbids_early_tests(making);
    if (!stage_rewrite(device, &source, is_late, &making->twin->stages[index], &info))
        return COUNT_NONE;
    VkShaderModule module;
    VkResult result = device->next.CreateShaderModule(device->handle, &info, NULL, &module);
    free((void *)info.pCode);
    if (result != VK_SUCCESS)
        return COUNT_REFUSED;
    stage->module = module;
    if (making->twin->stages[index].wants_true_subgroup_size)
        stage->flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    making->has_counters = true;
    return remove_node(making, &stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)
               ? COUNT_NONE
               : COUNT_UNKNOWN_STRUCTURE;
}

static enum count_note replace_stages(struct making *making)
{
    uint32_t count = making->source.stage_count;
    if (count == 0)
        return COUNT_NONE;
    if (!(making->stages = arena_take(&making->arena, count, sizeof *making->stages)))
        return COUNT_NO_ROOM;
    memcpy(making->stages, making->source.stages, count * sizeof *making->stages);
    enum count_note note = COUNT_NONE;
    for (uint32_t i = 0; i < count && !note; i++)
        note = replace_module(making, i);

    if (is_type(making, VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO))
        making->info.compute.stage = making->stages[0];
    else if (is_type(making, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO))
        making->info.graphics.pStages = making->stages;
    else if (is_type(making, VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR))
        making->info.rays.pStages = making->stages;
    else
        making->info.rays_nv.pStages = making->stages;
    return note;
}

/* A copy of the list of libraries, in its place in the create info. */
static VkPipelineLibraryCreateInfoKHR *edit_libraries(struct making *making)
{
    if (is_type(making, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO))
        return chain_edit(&making->arena, &making->info.graphics.pNext, LIBRARIES_TYPE);
    VkPipelineLibraryCreateInfoKHR *copy = arena_take(&making->arena, 1, sizeof *copy);
    if (copy)
        making->info.rays.pLibraryInfo = memcpy(copy, making->source.libraries, sizeof *copy);
    return copy;
}

static enum count_note replace_libraries(struct making *making)
{
    struct twin *twin = making->twin;
    uint32_t count = library_count(&making->source);
    if (count == 0)
        return COUNT_NONE;
    if (!chain_is_editable(making->source.chain, LIBRARIES_TYPE))
        return COUNT_UNKNOWN_STRUCTURE;
    uint64_t *handles = arena_take(&making->arena, count, sizeof *handles);
    VkPipelineLibraryCreateInfoKHR *list = handles ? edit_libraries(making) : NULL;
    if (!list || !ARRAY_RESERVE(twin->libraries, count))
        return COUNT_NO_ROOM;
    for (uint32_t i = 0; i < count; i++) {
        handles[i] = HANDLE_KEY(list->pLibraries[i]);
        struct twin *library =
            handle_map_pointer(&twin->device->objects.pipeline_twins, handles[i]);
        if (library) {
            library->holders++;
            twin->libraries.items[twin->libraries.count++] = library;
            handles[i] = library->counting;
            making->has_counters = true;
        }
    }
    list->pLibraries = (const VkPipeline *)handles;
    return COUNT_NONE;
}

static enum count_note create(struct making *making, const VkAllocationCallbacks *allocator)
{
    if (!edit_pipeline_flags(&making->arena, &making->info, 0, PLAIN_ONLY) ||
        !remove_node(making, &making->info.graphics.pNext, FEEDBACK_TYPE))
        return COUNT_UNKNOWN_STRUCTURE;
    VkPipeline handle = VK_NULL_HANDLE;
    if (pipelines_create_again(making->twin->device, VK_NULL_HANDLE, 1, &making->info, allocator,
                               &handle) != VK_SUCCESS)
        return COUNT_REFUSED;
    making->twin->counting = HANDLE_KEY(handle);
    return COUNT_NONE;
}

void twin_make_pipeline(struct twin *twin, const struct compile *compile, const void *info)
{
    const struct device *device = twin->device;
    struct making making = {.twin = twin, .source = source_of(info)};
    memcpy(&making.info, info, compile->info_bytes);
    twin->is_library = making.source.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    if (!(twin->note = why_not(&making)) && !(twin->note = replace_stages(&making)) &&
        !(twin->note = replace_libraries(&making)) && making.has_counters)
        twin->note = create(&making, compile->allocator);

    for (uint32_t i = 0; making.stages && i < making.source.stage_count; i++)
        if (making.stages[i].module != making.source.stages[i].module)
            device->next.DestroyShaderModule(device->handle, making.stages[i].module, NULL);
    arena_reset(&making.arena);
}

void twin_make_shaders(struct twin *const *twins, VkShaderCreateInfoEXT *infos, uint32_t count,
                       const VkAllocationCallbacks *allocator)
{
    struct device *device = twins[0]->device;
    VkShaderModuleCreateInfo codes[SHADER_SET_MAX_MEMBERS] = {0};
    uint64_t handles[SHADER_SET_MAX_MEMBERS] = {0};
    bool has_counters = false;
    for (uint32_t i = 0; i < count; i++) {
        struct stage_source source =
            source_stage(&(struct pipeline_source){.object = &infos[i]}, 0);
        /* Alpha to coverage is dynamic for every shader object. */
        if (!stage_rewrite(device, &source, true, &twins[i]->stages[0], &codes[i]))
            continue;
        if (twins[i]->stages[0].wants_true_subgroup_size)
            infos[i].flags |= VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT;
        infos[i].pCode = codes[i].pCode;
        infos[i].codeSize = codes[i].codeSize;
        has_counters = true;
    }

    bool is_refused =
        has_counters && device->next.CreateShadersEXT(device->handle, count, infos, allocator,
                                                      handles) != VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        free((void *)codes[i].pCode);
        if (is_refused && handles[i])
            device->next.DestroyShaderEXT(device->handle, handles[i], allocator);
        twins[i]->counting = is_refused ? 0 : handles[i];
        twins[i]->note = is_refused ? COUNT_REFUSED : COUNT_NONE;
    }
}
