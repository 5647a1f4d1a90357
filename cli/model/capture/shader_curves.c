#include "cli/model/capture/shader_curves.h"

#include "cli/support/memory.h"

struct sweep {
    uint32_t first, last, step;
};

static struct sweep sweep_for(const struct occupancy_input *input, enum limiter varied)
{
    const struct gpu *gpu = input->gpu;
    bool has_workgroups = input->use[LIMITER_WORKGROUP_SIZE] > 0;
    if (varied == LIMITER_REGISTERS)
        return (struct sweep){1, gpu->max_registers, 1};
    if (varied == LIMITER_SCALAR_REGISTERS && gpu->simd_scalar_registers > 0)
        return (struct sweep){1, gpu->max_scalar_registers, 1};
    if (varied == LIMITER_SHARED_MEMORY && has_workgroups)
        return (struct sweep){0, gpu->max_workgroup_shared_bytes, 1};
    if (varied == LIMITER_WORKGROUP_SIZE && has_workgroups)
        return (struct sweep){input->subgroup_size, OCCUPANCY_MAX_WORKGROUP_SIZE,
                              input->subgroup_size};
    return (struct sweep){1, 0, 1};
}

occupancy_curve curve_for(const struct occupancy_input *input, enum limiter varied)
{
    occupancy_curve curve = {0};
    struct sweep sweep = sweep_for(input, varied);
    struct occupancy_input trial = *input;
    for (uint32_t value = sweep.first; value <= sweep.last; value += sweep.step) {
        trial.use[varied] = value;
        struct occupancy result = occupancy_of(&trial);
        uint32_t occupancy_bp = occupancy_basis_points(&result);
        if (curve.count == 0 || curve.items[curve.count - 1].occupancy_bp != occupancy_bp)
            MUST_PUSH(curve, (struct plateau){.from = value, .occupancy_bp = occupancy_bp});
        struct plateau *plateau = &curve.items[curve.count - 1];
        plateau->to = value;
        plateau->is_current |=
            value >= input->use[varied] && value - input->use[varied] < sweep.step;
    }
    return curve;
}
