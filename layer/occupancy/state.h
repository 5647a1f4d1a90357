/* A device's part in occupancy: what its chip and compiler are, and the shaders seen so far. */
#ifndef VKLAP_LAYER_OCCUPANCY_STATE_H
#define VKLAP_LAYER_OCCUPANCY_STATE_H

#include "core/shader/compilers.h"
#include "core/writer/occupancy_files.h"
#include "layer/device/physical.h"

struct device;

/* The pipelines that get the flag which makes a driver keep its statistics. */
enum asking {
    ASK_NONE,
    ASK_COMPUTE,
    ASK_ALL,
};

struct occupancy_state {
    /* These do not change once the device exists. */
    struct occupancy_device chip;
    enum compiler compiler;
    uint32_t subgroup_size; /* FIGURE_UNKNOWN if the device has several */
    enum asking asking;
    bool is_offered, may_query;

    struct shader_table shaders;
};

enum asking occupancy_asking(const struct instance *instance);

/* Whether the extension and its feature are both on offer. */
bool occupancy_is_offered(const struct physical *physical);

/* `is_enabled`: the device has that feature, whoever asked for it. */
void occupancy_init(struct device *device, const struct physical *physical, bool is_enabled);
void occupancy_free(struct occupancy_state *state);

#endif
