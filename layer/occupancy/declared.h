/* What a create info says of its shaders, and the flag that asks the driver for more. Any thread
 * may call these functions. */
#ifndef VKLAP_LAYER_OCCUPANCY_DECLARED_H
#define VKLAP_LAYER_OCCUPANCY_DECLARED_H

#include "core/format/code_notes.h"
#include "core/shader/shader_table.h"
#include "layer/support/arena.h"
#include "layer/support/vulkan.h"

struct device;

void occupancy_module_created(struct device *device, VkShaderModule handle,
                              const VkShaderModuleCreateInfo *info);
void occupancy_module_destroyed(struct device *device, VkShaderModule handle);

/* The create infos to pass down: the program's own, or copies in the arena with the flag added. */
const void *occupancy_ask(struct device *device, struct arena *arena, const void *infos,
                          uint32_t count, size_t info_bytes);

struct declared_shaders {
    const struct shader_record *record; /* a shader for each stage; NULL if there is no room */
    bool has_statistics;                /* the pipeline may be queried */
    enum code_note no_disassembly;      /* why it may not be asked for that, or CODE_NONE */
};

/* Takes the program's create info of a pipeline or shader object, and the one passed down
 * for it. */
struct declared_shaders occupancy_declare(struct device *device, const void *info,
                                          const void *passed_info);

/* The size that a stage's chain requires, or 0. */
uint32_t required_subgroup_size(const void *chain);

#endif
