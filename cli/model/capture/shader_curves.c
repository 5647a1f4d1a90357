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

static uint32_t occupancy_with(struct occupancy_input input, enum limiter varied, uint32_t value)
{
    input.use[varied] = value;
    struct occupancy result = occupancy_of(&input);
    return occupancy_basis_points(&result);
}

/* More of a resource never raises occupancy, so the end is found by halves. A larger workgroup
 * may, and there are few sizes, so each is its own plateau here. */
static struct plateau plateau_from(const struct occupancy_input *input, enum limiter varied,
                                   uint32_t from, uint32_t last)
{
    struct plateau plateau = {from, from, occupancy_with(*input, varied, from), false};
    while (varied != LIMITER_WORKGROUP_SIZE && plateau.to < last) {
        uint32_t middle = last - (last - plateau.to) / 2;
        if (occupancy_with(*input, varied, middle) == plateau.occupancy_bp)
            plateau.to = middle;
        else
            last = middle - 1;
    }
    return plateau;
}

occupancy_curve curve_for(const struct occupancy_input *input, enum limiter varied)
{
    occupancy_curve curve = {0};
    struct sweep sweep = sweep_for(input, varied);
    uint32_t use = input->use[varied];
    for (uint32_t value = sweep.first; value <= sweep.last;) {
        struct plateau found = plateau_from(input, varied, value, sweep.last);
        if (curve.count == 0 || curve.items[curve.count - 1].occupancy_bp != found.occupancy_bp)
            MUST_PUSH(curve, found);
        struct plateau *plateau = &curve.items[curve.count - 1];
        plateau->to = found.to;
        plateau->is_current |= use <= found.to && found.from < use + sweep.step;
        value = found.to + sweep.step;
    }
    return curve;
}
