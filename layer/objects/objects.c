#include "layer/objects/objects.h"

#include "core/shader/spirv.h"
#include "layer/counting/twins.h"
#include "layer/objects/pipelines.h"
#include "layer/recording/command_buffer.h"

/* The maps never grow: past these sizes their chains get longer. */
#define FEW_BITS 6
#define MANY_BITS 12

static void free_spirv(void *module)
{
    spirv_free(module);
}

static void release_module(void *module)
{
    module_release(module);
}

static const struct {
    size_t offset;
    unsigned bucket_bits;
    void (*release)(void *);
} maps[] = {
    {offsetof(struct objects, command_pools), FEW_BITS, command_pool_free},
    {offsetof(struct objects, semaphores), FEW_BITS + 2, free},
    {offsetof(struct objects, swapchains), FEW_BITS, free},
    {offsetof(struct objects, render_passes), FEW_BITS + 2, free},
    {offsetof(struct objects, framebuffers), FEW_BITS + 2, NULL},
    {offsetof(struct objects, image_views), MANY_BITS, NULL},
    {offsetof(struct objects, framebuffer_views), FEW_BITS + 2, free},
    {offsetof(struct objects, view_images), MANY_BITS, NULL},
    {offsetof(struct objects, view_names), MANY_BITS - 2, NULL},
    {offsetof(struct objects, image_names), MANY_BITS - 2, NULL},
    {offsetof(struct objects, other_query_pools), FEW_BITS, NULL},
    {offsetof(struct objects, shader_modules), MANY_BITS, NULL},
    {offsetof(struct objects, modules), MANY_BITS, release_module},
    {offsetof(struct objects, module_codes), MANY_BITS - 2, free},
    {offsetof(struct objects, spirv_modules), MANY_BITS - 2, free_spirv},
    {offsetof(struct objects, pipelines), MANY_BITS, NULL},
    {offsetof(struct objects, shaders), MANY_BITS, NULL},
    {offsetof(struct objects, shader_sets), MANY_BITS, NULL},
    {offsetof(struct objects, pipeline_twins), MANY_BITS - 2, twin_release},
    {offsetof(struct objects, shader_twins), MANY_BITS - 2, twin_release},
    {offsetof(struct objects, deferred_compiles), FEW_BITS, deferred_compile_free},
};

static struct handle_map *map_at(struct objects *objects, size_t index)
{
    return (struct handle_map *)((char *)objects + maps[index].offset);
}

bool objects_init(struct objects *objects)
{
    os_lock_init(&objects->deferred_lock);
    os_lock_init(&objects->shader_set_lock);
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (!handle_map_init(map_at(objects, i), maps[i].bucket_bits))
            return false;
    return true;
}

void objects_free(struct objects *objects)
{
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        handle_map_free(map_at(objects, i), maps[i].release);
}
