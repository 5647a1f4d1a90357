#include "layer/counting/twin.h"

#include "layer/device/device.h"

static struct twin *new_twin(struct device *device, const void *info)
{
    struct pipeline_source source = source_of(info);
    struct twin *twin =
        calloc(1, sizeof *twin + source_stage_count(&source) * sizeof *twin->stages);
    if (twin) {
        twin->device = device;
        twin->holders = 1;
        twin->stage_count = source_stage_count(&source);
    }
    return twin;
}

void twin_release(void *held)
{
    struct twin *twin = held;
    if (!twin || --twin->holders > 0)
        return;
    for (uint32_t i = 0; i < twin->stage_count; i++)
        stage_release(twin->device, &twin->stages[i]);
    for (size_t i = 0; i < twin->libraries.count; i++)
        twin_release(twin->libraries.items[i]);
    ARRAY_FREE(twin->libraries);
    free(twin);
}

/* Linked shaders may be bound only with each other, so they get twins together or not at all. */
static void make_shaders(const struct compile *compile, struct twin **twins)
{
    const VkShaderCreateInfoEXT *infos = compile->infos;
    VkShaderCreateInfoEXT linked_infos[SHADER_SET_MAX_MEMBERS];
    struct twin *linked[SHADER_SET_MAX_MEMBERS];
    uint32_t linked_count = 0;
    bool has_all = true;
    for (uint32_t i = 0; i < compile->call.count; i++) {
        VkShaderCreateInfoEXT info = infos[i];
        if (!(info.flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT)) {
            if (twins[i])
                twin_make_shaders(&twins[i], &info, 1, compile->allocator);
        } else if (twins[i] && linked_count < SHADER_SET_MAX_MEMBERS) {
            twins[i]->note = COUNT_NO_ROOM;
            linked_infos[linked_count] = info;
            linked[linked_count++] = twins[i];
        } else {
            has_all = false;
        }
    }
    if (linked_count > 0 && has_all)
        twin_make_shaders(linked, linked_infos, linked_count, compile->allocator);
}

static struct handle_map *twins_of(struct device *device, const struct handle_map *handles)
{
    struct objects *objects = &device->objects;
    return handles == &objects->shaders ? &objects->shader_twins : &objects->pipeline_twins;
}

static void destroy(struct device *device, const struct handle_map *handles, uint64_t key,
                    const VkAllocationCallbacks *allocator)
{
    if (key && handles == &device->objects.shaders)
        device->next.DestroyShaderEXT(device->handle, key, allocator);
    else if (key)
        device->next.DestroyPipeline(device->handle, (VkPipeline)key, allocator);
}

static uint64_t programs_handle(const struct twin *twin, uint64_t plain)
{
    return twin->is_library ? plain : twin->counting;
}

/* Makes the twins known by their handles. If one cannot be, all are given up, as some may be
 * linked. */
static void register_twins(struct device *device, const struct compile *compile,
                           struct twin **twins)
{
    struct handle_map *map = twins_of(device, compile->map);
    bool has_room = true;
    for (uint32_t i = 0; has_room && i < compile->call.count; i++)
        if (twins[i] && twins[i]->counting)
            has_room =
                handle_map_add(map, programs_handle(twins[i], compiled_handle(compile->handles, i)),
                               (uintptr_t)twins[i]);
    for (uint32_t i = 0; !has_room && i < compile->call.count; i++) {
        if (!twins[i] || !twins[i]->counting)
            continue;
        handle_map_remove(map, programs_handle(twins[i], compiled_handle(compile->handles, i)));
        destroy(device, compile->map, twins[i]->counting, compile->allocator);
        twins[i]->counting = 0;
        twins[i]->note = COUNT_NO_ROOM;
    }
}

struct twin **twins_make(struct device *device, const struct compile *compile)
{
    bool is_wanted = device->settings.shaders & SHADERS_COUNT;
    struct twin **twins = is_wanted ? calloc(compile->call.count, sizeof *twins) : NULL;
    bool are_shaders = compile->map == &device->objects.shaders;
    for (uint32_t i = 0; twins && i < compile->call.count; i++) {
        const void *info = (const char *)compile->infos + i * compile->info_bytes;
        if (compiled_handle(compile->handles, i) && (twins[i] = new_twin(device, info)) &&
            !are_shaders)
            twin_make_pipeline(twins[i], compile, info);
    }
    if (twins && are_shaders)
        make_shaders(compile, twins);
    if (twins)
        register_twins(device, compile, twins);
    return twins;
}

bool twins_want_spirv(const struct device *device, uint32_t count, const void *infos,
                      size_t info_bytes, VkPipeline *handles)
{
    if (!device->counting.abilities.stages)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        struct pipeline_source source = source_of((const char *)infos + i * info_bytes);
        if (!(source.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) ||
            source_has_binaries(&source) || source_has_all_code(&source))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        handles[i] = VK_NULL_HANDLE;
    return true;
}

void twin_describe(struct device *device, const struct twin *twin, struct makeup *makeup,
                   uint32_t id)
{
    if (!makeup || !(device->settings.shaders & SHADERS_COUNT))
        return;
    struct makeup *earlier = pipeline_table_makeup(&device->pipelines, id);
    for (size_t i = 0; i < makeup->stages.count; i++) {
        struct stage_counting *counting = &makeup->stages.items[i].counting;
        if (!twin || twin->note) {
            counting->note = twin ? twin->note : COUNT_NO_ROOM;
        } else if (!counting->owner_id) {
            counting->note = twin->stages[counting->shader - 1].note;
            counting->arithmetic = twin->stages[counting->shader - 1].arithmetic;
            counting->delays_depth = twin->stages[counting->shader - 1].delays_depth;
        }
        /* If an earlier pipeline of this row ran uncounted, the row's counts are only a part. */
        if (!counting->note && earlier && i < earlier->stages.count)
            counting->note = earlier->stages.items[i].counting.note;
    }
    makeup_release(earlier);
}

uint64_t twin_adopt(struct twin *twin, const struct compile *compile, uint64_t plain, uint32_t id)
{
    if (!twin || !twin->counting) {
        twin_release(twin);
        return plain;
    }
    struct device *device = twin->device;
    if (twin->is_library || compile->map == &device->objects.shaders)
        twin->hidden = twin->is_library ? twin->counting : plain;
    else
        destroy(device, compile->map, plain, compile->allocator);

    for (uint32_t i = 0; id && i < twin->stage_count; i++) {
        struct live_counts *counts = &twin->stages[i].counts;
        if (counts->owner.map) {
            counts->owner.pipeline_id = id;
            counts->owner.shader = i + 1;
            count_table_add(&device->counting.table, counts);
        }
    }
    return programs_handle(twin, plain);
}

void twin_move(struct device *device, const struct handle_map *handles, uint64_t key, uint32_t id)
{
    struct twin *twin = handle_map_pointer(twins_of(device, handles), key);
    for (uint32_t i = 0; twin && id && i < twin->stage_count; i++)
        if (twin->stages[i].counts.owner.pipeline_id)
            count_table_move(&device->counting.table, &twin->stages[i].counts, id);
}

void twin_destroyed(struct device *device, const struct handle_map *handles, uint64_t key,
                    const VkAllocationCallbacks *allocator)
{
    struct twin *twin = device->counting.abilities.stages
                            ? (void *)(uintptr_t)handle_map_remove(twins_of(device, handles), key)
                            : NULL;
    if (twin)
        destroy(device, handles, twin->hidden, allocator);
    twin_release(twin);
}

uint64_t twin_hidden(struct device *device, const struct handle_map *handles, uint64_t key)
{
    const struct twin *twin = handle_map_pointer(twins_of(device, handles), key);
    return twin && twin->hidden ? twin->hidden : key;
}
