/* How one shader's occupancy varies with one input, while the others stay as they are. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_SHADER_CURVES_H
#define VKLAP_CLI_MODEL_CAPTURE_SHADER_CURVES_H

#include "core/base/array.h"
#include "core/shader/model.h"

/* Values with one answer. Workgroup sizes go by whole subgroups. */
struct plateau {
    uint32_t from, to;
    uint32_t occupancy_bp;
    bool is_current;
};

typedef ARRAY(struct plateau) occupancy_curve;

/* In rising order. Empty if the chip or the stage has no such input. The caller frees the array. */
occupancy_curve curve_for(const struct occupancy_input *input, enum limiter varied);

#endif
