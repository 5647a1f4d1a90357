/* Shader modules, and the makeup of the pipelines that use them. Any thread may call these
 * functions. */
#ifndef VKLAP_LAYER_OBJECTS_MODULES_H
#define VKLAP_LAYER_OBJECTS_MODULES_H

#include "core/measure/makeup.h"
#include "layer/support/vulkan.h"

struct device;

/* A module's copy of its code, which is kept only if shaders are counted. */
struct module_code {
    size_t bytes;
    uint32_t words[];
};

void module_created(struct device *device, VkShaderModule handle,
                    const VkShaderModuleCreateInfo *info);
void module_destroyed(struct device *device, VkShaderModule handle);
void module_rename(struct device *device, uint64_t key, const char *name);

/* Takes the create info of a pipeline or shader object. The caller releases the result, which is
 * NULL if there is no room or memory for all of it. */
struct makeup *makeup_describe(struct device *device, const void *info);

#endif
