#include "cli/jobs/peaks/variants.h"

#include <peak_fp16.comp.h>
#include <peak_fp32.comp.h>
#include <peak_fp64.comp.h>
#include <peak_integer.comp.h>
#include <peak_memory.comp.h>

/* The specialisation constants of shaders/peak_chains.glsl. */
enum {
    FORM,
    VECTORS,
    STEPS_PER_TURN
};

#define CHAINS(kind, words, form, vectors, steps)                                                  \
    {                                                                                              \
        kind,                                                                                      \
        {                                                                                          \
            KERNEL_WORDS(words),                                                                   \
            {                                                                                      \
                form, vectors, steps                                                               \
            }                                                                                      \
        }                                                                                          \
    }
#define MEMORY(kind, access, width, stride)                                                        \
    {                                                                                              \
        kind,                                                                                      \
        {                                                                                          \
            KERNEL_WORDS(peak_memory_comp),                                                        \
            {                                                                                      \
                access, width, stride                                                              \
            }                                                                                      \
        }                                                                                          \
    }

const struct variant variants[] = {
    CHAINS(PEAK_FP32, peak_fp32_comp, STEP_FMA, 4, 8),
    CHAINS(PEAK_FP32, peak_fp32_comp, STEP_HORNER, 3, 8),
    CHAINS(PEAK_FP32, peak_fp32_comp, STEP_ACCUMULATE, 4, 32),
    CHAINS(PEAK_FP16, peak_fp16_comp, STEP_FMA, 4, 8),
    CHAINS(PEAK_FP16, peak_fp16_comp, STEP_ACCUMULATE, 4, 16),
    CHAINS(PEAK_FP64, peak_fp64_comp, STEP_FMA, 3, 8),
    CHAINS(PEAK_FP64, peak_fp64_comp, STEP_ACCUMULATE, 4, 16),
    CHAINS(PEAK_INTEGER, peak_integer_comp, STEP_HORNER, 3, 8),
    CHAINS(PEAK_INTEGER, peak_integer_comp, STEP_BITS, 4, 8),
    CHAINS(PEAK_SPECIAL, peak_fp32_comp, STEP_ROOT, 3, 8),
    CHAINS(PEAK_SPECIAL, peak_fp32_comp, STEP_INVERSE_ROOT, 3, 8),
    MEMORY(PEAK_READ, ACCESS_READ, 4, GROUP_SIZE),
    MEMORY(PEAK_READ, ACCESS_READ, 4, 1),
    MEMORY(PEAK_READ, ACCESS_READ, 1, GROUP_SIZE),
    MEMORY(PEAK_READ, ACCESS_READ, 1, 1),
    MEMORY(PEAK_WRITE, ACCESS_WRITE, 4, GROUP_SIZE),
    MEMORY(PEAK_WRITE, ACCESS_WRITE, 4, 1),
    MEMORY(PEAK_COPY, ACCESS_COPY, 4, GROUP_SIZE),
    MEMORY(PEAK_COPY, ACCESS_COPY, 4, 1),
    MEMORY(PEAK_COPY, ACCESS_COPY, 1, GROUP_SIZE),
};

const size_t variant_count = COUNT_OF(variants);

_Static_assert(COUNT_OF(variants) <= MAX_VARIANTS, "MAX_VARIANTS is too small");

double variant_group_amount(const struct variant *variant)
{
    if (peak_is_memory(variant->kind))
        return variant->kind == PEAK_COPY ? 2 * BLOCK_BYTES : BLOCK_BYTES;
    double operations_per_step = variant->kind == PEAK_SPECIAL ? 1 : 2;
    return operations_per_step * CHAIN_STEPS * 4 * variant->code.constants[VECTORS] * GROUP_SIZE;
}

/* The floats hold only small whole numbers, so integers stand for them. Roots soon reach 1. */
static uint32_t next(uint32_t form, uint32_t x, uint32_t y, uint32_t a, uint32_t b)
{
    switch (form) {
    case STEP_HORNER:
    case STEP_FMA:
        return x * a + b;
    case STEP_ACCUMULATE:
        return y * a + x;
    case STEP_BITS:
        return (x ^ y) + a;
    default:
        return 1;
    }
}

struct chain_inputs variant_chain_inputs(const struct variant *variant)
{
    uint32_t turns = CHAIN_STEPS / variant->code.constants[STEPS_PER_TURN];
    struct chain_inputs inputs = {0, 1, -1, (int32_t)turns, .expected = turns};
    uint32_t form = variant->code.constants[FORM], a = 1, b = UINT32_MAX;
    for (uint32_t first = 1; first <= 4; first++) {
        uint32_t p = first, q = first + 4, r = first + 8, s = first + 12;
        for (int step = 0; step < CHAIN_STEPS; step++) {
            p = next(form, p, r, a, b);
            q = next(form, q, s, a, b);
            r = next(form, r, p, b, a);
            if (variant->code.constants[VECTORS] == 4)
                s = next(form, s, q, b, a);
        }
        inputs.expected += p + q + r + s;
    }
    return inputs;
}
