#include "core/shader/model.h"

#include "core/base/quantity.h"
#include "core/shader/rounding.h"

#include <stdio.h>
#include <string.h>

/* A CU, an SM, or a pair of CUs. */
struct unit_limits {
    uint32_t simds, subgroups, workgroups, shared_bytes;
};

static struct unit_limits unit_of(const struct occupancy_input *input)
{
    const struct gpu *gpu = input->gpu;
    uint32_t count = input->paired_units ? 2 : 1;
    return (struct unit_limits){count * gpu->simds, count * gpu->simds * gpu->simd_subgroups,
                                count * gpu->unit_workgroups, count * gpu->shared_bytes};
}

static uint32_t workgroup_subgroups(const struct occupancy_input *input)
{
    return (uint32_t)divide_up(GREATER(input->use[LIMITER_WORKGROUP_SIZE], 1),
                               input->subgroup_size);
}

/* A subgroup's registers all come from one SIMD, so each SIMD holds a whole number of them. */
static uint32_t allowed_by_file(const struct occupancy_input *input, uint32_t simd_size,
                                uint64_t subgroup_use, uint32_t step)
{
    if (simd_size == 0 || subgroup_use == 0)
        return OCCUPANCY_UNLIMITED;
    uint32_t per_simd = (uint32_t)(simd_size / round_up(subgroup_use, step));
    return unit_of(input).simds * per_simd / workgroup_subgroups(input);
}

static uint32_t allowed_by_shared_memory(const struct occupancy_input *input)
{
    const struct gpu *gpu = input->gpu;
    uint64_t bytes = input->use[LIMITER_SHARED_MEMORY];
    if (bytes > gpu->max_workgroup_shared_bytes)
        return 0;
    if (input->use[LIMITER_WORKGROUP_SIZE] > 0)
        bytes += gpu->shared_reserved_bytes;
    if (bytes == 0)
        return OCCUPANCY_UNLIMITED;
    return (uint32_t)(unit_of(input).shared_bytes / round_up(bytes, gpu->shared_step_bytes));
}

static uint32_t allowed_by_slots(const struct occupancy_input *input)
{
    struct unit_limits unit = unit_of(input);
    uint32_t subgroups = workgroup_subgroups(input);
    if (input->use[LIMITER_WORKGROUP_SIZE] == 0 ||
        (subgroups == 1 && input->gpu->single_subgroup_exempt))
        return unit.subgroups;
    return LESSER(unit.workgroups, unit.subgroups / subgroups);
}

struct occupancy occupancy_of(const struct occupancy_input *input)
{
    const struct gpu *gpu = input->gpu;
    struct occupancy result = {.workgroup_subgroups = workgroup_subgroups(input),
                               .workgroups = OCCUPANCY_UNLIMITED,
                               .max_subgroups = unit_of(input).subgroups};
    result.allowed[LIMITER_REGISTERS] = allowed_by_file(
        input, gpu->simd_registers, (uint64_t)input->use[LIMITER_REGISTERS] * input->subgroup_size,
        gpu->register_step);
    result.allowed[LIMITER_SCALAR_REGISTERS] =
        allowed_by_file(input, gpu->simd_scalar_registers, input->use[LIMITER_SCALAR_REGISTERS],
                        gpu->scalar_register_step);
    result.allowed[LIMITER_SHARED_MEMORY] = allowed_by_shared_memory(input);
    result.allowed[LIMITER_WORKGROUP_SIZE] = allowed_by_slots(input);

    for (int i = 0; i < LIMITER_COUNT; i++)
        result.workgroups = LESSER(result.workgroups, result.allowed[i]);
    result.subgroups = result.workgroups * result.workgroup_subgroups;
    for (int i = 0; i < LIMITER_COUNT && result.subgroups < result.max_subgroups; i++)
        if (result.allowed[i] == result.workgroups)
            result.limiters |= 1U << i;
    return result;
}

/* The most of a resource that lets `workgroups` fit. */
static uint32_t most_allowed(const struct occupancy_input *input, enum limiter limiter,
                             uint32_t workgroups)
{
    const struct gpu *gpu = input->gpu;
    struct unit_limits unit = unit_of(input);
    uint64_t per_simd = divide_up((uint64_t)workgroups * workgroup_subgroups(input), unit.simds);
    if (limiter == LIMITER_REGISTERS)
        return (uint32_t)round_down(gpu->simd_registers / per_simd, gpu->register_step) /
               input->subgroup_size;
    if (limiter == LIMITER_SCALAR_REGISTERS)
        return (uint32_t)round_down(gpu->simd_scalar_registers / per_simd,
                                    gpu->scalar_register_step);

    uint32_t bytes = (uint32_t)round_down(unit.shared_bytes / workgroups, gpu->shared_step_bytes);
    if (input->use[LIMITER_WORKGROUP_SIZE] > 0)
        bytes -= LESSER(bytes, gpu->shared_reserved_bytes);
    return LESSER(bytes, gpu->max_workgroup_shared_bytes);
}

/* What else must change for workgroups of this size to hold more than `subgroups`. */
static struct occupancy_step step_with_size(const struct occupancy_input *input, uint32_t size,
                                            uint32_t subgroups)
{
    struct occupancy_step step = {.input = *input};
    step.input.use[LIMITER_WORKGROUP_SIZE] = size;
    struct occupancy resized = occupancy_of(&step.input);
    uint32_t wanted = subgroups / resized.workgroup_subgroups + 1;
    if (resized.allowed[LIMITER_WORKGROUP_SIZE] < wanted)
        return step;

    if (size != input->use[LIMITER_WORKGROUP_SIZE])
        step.changes = LIMITER_BIT(WORKGROUP_SIZE);
    for (enum limiter limiter = 0; limiter < LIMITER_WORKGROUP_SIZE; limiter++) {
        if (resized.allowed[limiter] < wanted) {
            step.input.use[limiter] = most_allowed(&step.input, limiter, wanted);
            step.changes |= 1U << limiter;
        }
    }
    step.result = occupancy_of(&step.input);
    return step;
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

static bool is_better(const struct occupancy_step *a, const struct occupancy_step *b,
                      uint32_t old_size)
{
    uint32_t a_size = a->input.use[LIMITER_WORKGROUP_SIZE];
    uint32_t b_size = b->input.use[LIMITER_WORKGROUP_SIZE];
    if (!a->changes || !b->changes)
        return a->changes != 0;
    if (__builtin_popcount(a->changes) != __builtin_popcount(b->changes))
        return __builtin_popcount(a->changes) < __builtin_popcount(b->changes);
    if (a->result.subgroups != b->result.subgroups)
        return a->result.subgroups > b->result.subgroups;
    if (is_power_of_two(a_size) != is_power_of_two(b_size))
        return is_power_of_two(a_size);
    return distance(a_size, old_size) < distance(b_size, old_size);
}

struct occupancy_step occupancy_next_step(const struct occupancy_input *input)
{
    struct occupancy now = occupancy_of(input);
    uint32_t old_size = input->use[LIMITER_WORKGROUP_SIZE];
    struct occupancy_step best = step_with_size(input, old_size, now.subgroups);
    if (!(now.limiters & LIMITER_BIT(WORKGROUP_SIZE)))
        return best;

    for (uint32_t size = input->subgroup_size; size <= OCCUPANCY_MAX_WORKGROUP_SIZE;
         size += input->subgroup_size) {
        struct occupancy_step step = step_with_size(input, size, now.subgroups);
        if (is_better(&step, &best, old_size))
            best = step;
    }
    return best;
}

uint32_t occupancy_basis_points(const struct occupancy *occupancy)
{
    return (occupancy->subgroups * 10000 + occupancy->max_subgroups / 2) / occupancy->max_subgroups;
}

const char *occupancy_unit_name(const struct gpu *gpu, bool paired_units)
{
    if (gpu->vendor == GPU_VENDOR_NVIDIA)
        return "SM";
    return paired_units ? "WGP" : "CU";
}

const char *limiter_name(enum limiter limiter)
{
    static const char *const names[LIMITER_COUNT] = {"registers", "scalar_registers",
                                                     "shared_memory", "workgroup_size"};
    return names[limiter];
}

char *format_basis_points(char text[OCCUPANCY_TEXT_BYTES], uint32_t basis_points)
{
    quantity_format(basis_points, 100, text);
    return text;
}

char *format_limiters(char text[OCCUPANCY_TEXT_BYTES], limiter_set limiters)
{
    char *end = limiters ? text : stpcpy(text, "none");
    for (enum limiter limiter = 0; limiter < LIMITER_COUNT; limiter++)
        if (limiters >> limiter & 1)
            end = stpcpy(stpcpy(end, end > text ? " " : ""), limiter_name(limiter));
    return text;
}

char *format_step(char text[OCCUPANCY_TEXT_BYTES], const struct occupancy_step *step)
{
    static const char *const nouns[LIMITER_WORKGROUP_SIZE] = {"registers", "scalar registers",
                                                              "bytes of shared memory"};
    text[0] = '\0';
    if (!step->changes)
        return text;

    char *end = text, percent[OCCUPANCY_TEXT_BYTES];
    const char *joint = "at most";
    if (step->changes & LIMITER_BIT(WORKGROUP_SIZE)) {
        end += sprintf(end, "a workgroup size of %u", step->input.use[LIMITER_WORKGROUP_SIZE]);
        joint = " with at most";
    }
    for (enum limiter limiter = 0; limiter < LIMITER_WORKGROUP_SIZE; limiter++) {
        if (step->changes >> limiter & 1) {
            end += sprintf(end, "%s %u %s", joint, step->input.use[limiter], nouns[limiter]);
            joint = " and";
        }
    }
    format_basis_points(percent, occupancy_basis_points(&step->result));
    stpcpy(stpcpy(stpcpy(end, " gives "), percent), "%");
    return text;
}
