/* Ties the handles of pipelines and shader objects to their rows in the pipeline table. Any thread
 * may call these functions. */
#ifndef VKLAP_LAYER_OBJECTS_PIPELINES_H
#define VKLAP_LAYER_OBJECTS_PIPELINES_H

#include "core/measure/batch.h"
#include "layer/objects/objects.h"
#include "layer/objects/pipeline_facts.h"
#include "layer/support/arena.h"

#include <string.h>

/* All that recording needs to know of a pipeline. Zeros where it is not known. */
struct binding {
    uint32_t id; /* or an alias */
    uint16_t stages;
    uint16_t workgroup_size; /* of a compute shader */
};

static inline struct binding binding_find(const struct handle_map *map, uint64_t key)
{
    uint64_t value = handle_map_get(map, key);
    return (struct binding){(uint32_t)value, (uint16_t)(value >> 32), (uint16_t)(value >> 48)};
}

/* One call of the program's that makes pipelines or shader objects. */
struct compile {
    struct host_call call;
    describe_pipeline *describe;
    const void *infos;
    const void *passed_infos; /* to the driver: those, or copies in the arena */
    struct arena arena;
    size_t info_bytes;
    void *handles;
    const VkAllocationCallbacks *allocator;
    struct handle_map *map;
    VkDeferredOperationKHR operation;
};

/* Every non-dispatchable handle has 64 bits. */
static inline uint64_t compiled_handle(const void *handles, uint32_t index)
{
    uint64_t key;
    memcpy(&key, (const char *)handles + index * sizeof key, sizeof key);
    return key;
}

/* Calls the driver for pipelines of our own, from create infos of any one kind. */
VkResult pipelines_create_again(const struct device *device, VkPipelineCache cache, uint32_t count,
                                const void *infos, const VkAllocationCallbacks *allocator,
                                VkPipeline *handles);

/* Notes what the call made, releases the arena, and returns the call's result. */
VkResult pipelines_compiled(struct device *device, struct compile *compile, VkResult result);

/* Notes the pipelines of a deferred operation that has finished, or drops them unread. */
void pipelines_settle_deferred(struct device *device, VkDeferredOperationKHR operation, bool done);

void deferred_compile_free(void *deferred);

void pipelines_rename(struct device *device, struct handle_map *map, uint64_t key,
                      const char *name);
void pipelines_destroyed(struct device *device, struct handle_map *map, uint64_t key,
                         const VkAllocationCallbacks *allocator);

/* The row for graphics shader objects that are bound together, which are indexed by stage. */
struct binding pipelines_shader_set(struct device *device,
                                    const struct binding shaders[SHADER_SET_MAX_MEMBERS]);

#endif
