#include "layer/objects/pipelines.h"

#include "layer/counting/twins.h"
#include "layer/device/device.h"
#include "layer/objects/create_info.h"
#include "layer/objects/modules.h"
#include "layer/occupancy/disassembly.h"
#include "layer/occupancy/executables.h"
#include "layer/submission/host_call.h"

struct description {
    struct pipeline_facts facts;
    struct declared_shaders shaders;
    struct makeup *makeup; /* held until the pipeline is added */
};

/* The program keeps the array of handles alive until it has learnt that the operation is done. */
struct deferred_compile {
    const void *handles;
    uint32_t count;
    struct arena arena; /* which the driver reads until then */
    struct description descriptions[];
};

static uint64_t pack(struct binding binding)
{
    return (uint64_t)binding.workgroup_size << 48 | (uint64_t)binding.stages << 32 | binding.id;
}

static uint16_t workgroup_size_of(const struct shader_record *declared)
{
    if (!declared || declared->count != 1)
        return 0;
    uint32_t size = declared->entries[0].shader.figures[FIGURE_WORKGROUP_SIZE];
    return size <= UINT16_MAX ? (uint16_t)size : 0;
}

VkResult pipelines_create_again(const struct device *device, VkPipelineCache cache, uint32_t count,
                                const void *infos, const VkAllocationCallbacks *allocator,
                                VkPipeline *handles)
{
    const struct device_functions *next = &device->next;
    switch (start_of(infos).type) {
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return next->CreateGraphicsPipelines(device->handle, cache, count, infos, allocator,
                                             handles);
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return next->CreateComputePipelines(device->handle, cache, count, infos, allocator,
                                            handles);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return next->CreateRayTracingPipelinesKHR(device->handle, VK_NULL_HANDLE, cache, count,
                                                  infos, allocator, handles);
    default:
        return next->CreateRayTracingPipelinesNV(device->handle, cache, count, infos, allocator,
                                                 handles);
    }
}

static struct description describe_at(struct device *device, const struct compile *compile,
                                      uint32_t index)
{
    size_t offset = index * compile->info_bytes;
    const char *info = (const char *)compile->infos + offset;
    return (struct description){
        compile->describe(device, info),
        occupancy_declare(device, info, (const char *)compile->passed_infos + offset),
        makeup_describe(device, info)};
}

/* Gives the pipeline its row. The driver is asked about it here, before any twin takes its place.
 */
static uint32_t add_row(struct device *device, uint64_t key, struct description *description,
                        const struct twin *twin)
{
    const struct pipeline_facts *facts = &description->facts;
    const struct shader_record *shaders =
        occupancy_complete(device, (VkPipeline)key, description->shaders);
    enum code_note why_not = description->shaders.no_disassembly;
    if (description->makeup)
        description->makeup->disassembly =
            why_not ? (struct code){.note = why_not} : disassembly_take(device, (VkPipeline)key);
    uint32_t id = pipeline_table_add(&device->pipelines, facts);
    twin_describe(device, twin, description->makeup, id);
    pipeline_table_set_makeup(&device->pipelines, id, description->makeup);
    description->makeup = NULL;
    shader_table_assign(&device->occupancy.shaders, id, shaders);
    return id;
}

static void bind_to_row(struct device *device, struct handle_map *map, uint64_t key, uint32_t id,
                        const struct description *description)
{
    const struct pipeline_facts *facts = &description->facts;
    /* Sets of shader objects are found by their members' ids, which aliases would multiply. */
    struct binding binding = {
        facts->kind == PIPELINE_SHADER ? id : pipeline_table_alias(&device->pipelines, id),
        (uint16_t)facts->stages, workgroup_size_of(description->shaders.record)};
    if (pack(binding) && !handle_map_add(map, key, pack(binding)))
        pipeline_table_retire(&device->pipelines, id);
}

static void release_makeups(struct deferred_compile *deferred)
{
    for (uint32_t i = 0; i < deferred->count; i++)
        makeup_release(deferred->descriptions[i].makeup);
}

void deferred_compile_free(void *deferred)
{
    struct deferred_compile *compile = deferred;
    if (!compile)
        return;
    arena_reset(&compile->arena);
    release_makeups(compile);
    free(deferred);
}

/* Takes over the arena. If the operation cannot be tracked, that must never be freed. */
static void defer(struct device *device, const struct compile *compile)
{
    uint32_t count = compile->call.count;
    struct deferred_compile *deferred =
        malloc(sizeof *deferred + count * sizeof *deferred->descriptions);
    if (!deferred)
        return;
    deferred->handles = compile->handles;
    deferred->count = count;
    deferred->arena = compile->arena;
    for (uint32_t i = 0; i < count; i++) {
        deferred->descriptions[i] = describe_at(device, compile, i);
        deferred->descriptions[i].facts.compile_gap = COMPILE_DEFERRED;
    }
    pipelines_settle_deferred(device, compile->operation, false);
    if (!handle_map_add(&device->objects.deferred_compiles, HANDLE_KEY(compile->operation),
                        (uintptr_t)deferred)) {
        release_makeups(deferred);
        free(deferred);
    }
}

VkResult pipelines_compiled(struct device *device, struct compile *compile, VkResult result)
{
    struct host_call *call = &compile->call;
    host_call_stop(device, call);
    if (result == VK_OPERATION_DEFERRED_KHR)
        defer(device, compile);
    struct twin **twins = result == VK_OPERATION_DEFERRED_KHR ? NULL : twins_make(device, compile);

    /* Whatever the result, a pipeline that was not made is null, and the others are usable. */
    for (uint32_t i = 0; result != VK_OPERATION_DEFERRED_KHR && i < call->count; i++) {
        uint64_t key = compiled_handle(compile->handles, i);
        if (!key)
            continue;
        struct description description = describe_at(device, compile, i);
        description.facts.compile_ns = call->duration_ns;
        description.facts.compile_gap = call->count > 1 ? COMPILE_SHARED_CALL : COMPILE_TIMED;
        uint32_t id = add_row(device, key, &description, twins ? twins[i] : NULL);
        if (twins) {
            key = twin_adopt(twins[i], compile, key, id);
            memcpy((char *)compile->handles + i * sizeof key, &key, sizeof key);
        }
        bind_to_row(device, compile->map, key, id, &description);
        if (!call->pipeline_id)
            call->pipeline_id = id;
    }
    free(twins);
    if (result != VK_OPERATION_DEFERRED_KHR)
        arena_reset(&compile->arena);
    host_call_post(device, call, result);
    collector_start(device);
    return result;
}

void pipelines_settle_deferred(struct device *device, VkDeferredOperationKHR operation, bool done)
{
    struct objects *objects = &device->objects;
    /* Another thread that learns of the end must not return before the handles are noted. */
    os_lock_take(&objects->deferred_lock);
    struct deferred_compile *deferred =
        (void *)(uintptr_t)handle_map_remove(&objects->deferred_compiles, HANDLE_KEY(operation));
    for (uint32_t i = 0; deferred && done && i < deferred->count; i++) {
        struct description *description = &deferred->descriptions[i];
        uint64_t key = compiled_handle(deferred->handles, i);
        if (key)
            bind_to_row(device, &objects->pipelines, key, add_row(device, key, description, NULL),
                        description);
    }
    os_lock_release(&objects->deferred_lock);
    deferred_compile_free(deferred);
}

void pipelines_rename(struct device *device, struct handle_map *map, uint64_t key, const char *name)
{
    struct binding binding = binding_find(map, key);
    uint32_t old_id = pipeline_table_id(&device->pipelines, binding.id);
    binding.id = pipeline_table_rename(&device->pipelines, binding.id, name);
    shader_table_move(&device->occupancy.shaders, old_id, binding.id);
    twin_move(device, map, key, binding.id);
    if (pack(binding))
        handle_map_replace(map, key, pack(binding));
}

void pipelines_destroyed(struct device *device, struct handle_map *map, uint64_t key,
                         const VkAllocationCallbacks *allocator)
{
    twin_destroyed(device, map, key, allocator);
    pipeline_table_retire(&device->pipelines, (uint32_t)handle_map_remove(map, key));
}

struct binding pipelines_shader_set(struct device *device,
                                    const struct binding shaders[SHADER_SET_MAX_MEMBERS])
{
    struct binding set = {0};
    uint32_t members[SHADER_SET_MAX_MEMBERS];
    bool known = true;
    for (size_t i = 0; i < SHADER_SET_MAX_MEMBERS; i++) {
        members[i] = shaders[i].id;
        set.stages |= shaders[i].stages;
        known &= shaders[i].id || !shaders[i].stages;
    }
    if (!known || !set.stages)
        return set;

    struct handle_map *sets = &device->objects.shader_sets;
    uint64_t key = hash_bytes(members, sizeof members, 0) | 1;
    if (!handle_map_get(sets, key)) {
        /* Only a set's first draw gets here. The lock keeps two threads from making two rows. */
        os_lock_take(&device->objects.shader_set_lock);
        if (!handle_map_get(sets, key) &&
            (set.id = pipeline_table_add_set(&device->pipelines, members)))
            handle_map_add(sets, key, pack(set));
        os_lock_release(&device->objects.shader_set_lock);
    }
    set.id = binding_find(sets, key).id;
    return set;
}
