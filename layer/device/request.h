/* The features and extensions that the layer adds to the program's VkDeviceCreateInfo. Each is
 * optional: what cannot be had costs only measurements. */
#ifndef VKLAP_LAYER_DEVICE_REQUEST_H
#define VKLAP_LAYER_DEVICE_REQUEST_H

#include "layer/device/physical.h"
#include "layer/support/arena.h"

/* All zeros if shaders are not to be counted, or cannot be. */
struct counting_abilities {
    VkShaderStageFlags stages;          /* those that can be counted */
    VkShaderStageFlags subgroup_stages; /* those whose lanes can be */
    bool can_vary_subgroups;
    bool has_library_handles; /* the program may take group handles from ray-tracing libraries */
};

/* What a device made from a request has, whoever asked for it. */
struct abilities {
    bool statistics, mesh_statistics, compiler_statistics;
    const char *host_reset_function, *semaphore_wait_function, *calibration_function; /* or NULL */
    struct counting_abilities counting;
};

#define REQUEST_MAX_HIDDEN 11

struct request {
    VkDeviceCreateInfo info; /* points into the program's memory and the arena */
    struct abilities abilities;
    bool changed;
    /* Functions that only we asked for. The program must not find them. */
    const char *hidden[REQUEST_MAX_HIDDEN];
    size_t hidden_count;
};

/* The program's own request, without the extension that the layer provides itself. */
void request_init(struct request *request, struct arena *arena, const struct physical *physical,
                  const VkDeviceCreateInfo *info);

void request_extend(struct request *request, struct arena *arena, const struct physical *physical,
                    bool wants_host_reset);

#endif
