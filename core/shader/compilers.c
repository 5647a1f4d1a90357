#include "core/shader/compilers.h"

#include "core/base/array.h"
#include "core/base/spelling.h"
#include "core/shader/rounding.h"

enum conversion {
    AS_GIVEN,
    PER_SUBGROUP, /* ours is per invocation */
    LOW_32_BITS,  /* the driver leaves other bits set above them */
};

static const struct {
    enum compiler compiler;
    const char *name;
    enum figure figure;
    enum conversion conversion;
} statistics[] = {
    {COMPILER_RADV, "VGPRs", FIGURE_REGISTERS, AS_GIVEN},
    {COMPILER_RADV, "SGPRs", FIGURE_SCALAR_REGISTERS, AS_GIVEN},
    {COMPILER_RADV, "Spilled VGPRs", FIGURE_SPILLS, AS_GIVEN},
    {COMPILER_RADV, "Spilled SGPRs", FIGURE_SCALAR_SPILLS, AS_GIVEN},
    {COMPILER_RADV, "LDS size", FIGURE_DRIVER_SHARED_BYTES, AS_GIVEN},
    {COMPILER_RADV, "Scratch size", FIGURE_SCRATCH_BYTES, PER_SUBGROUP},
    {COMPILER_RADV, "Instructions", FIGURE_INSTRUCTIONS, AS_GIVEN},

    {COMPILER_AMD, "numUsedVgprs", FIGURE_REGISTERS, AS_GIVEN},
    {COMPILER_AMD, "numUsedSgprs", FIGURE_SCALAR_REGISTERS, AS_GIVEN},
    {COMPILER_AMD, "ldsUsageSizeInBytes", FIGURE_DRIVER_SHARED_BYTES, AS_GIVEN},
    {COMPILER_AMD, "scratchMemUsageInBytes", FIGURE_SCRATCH_BYTES, AS_GIVEN},

    {COMPILER_NVIDIA, "Register Count", FIGURE_REGISTERS, AS_GIVEN},
    {COMPILER_NVIDIA, "Shared Memory Size", FIGURE_DRIVER_SHARED_BYTES, AS_GIVEN},
    {COMPILER_NVIDIA, "Local Memory Size", FIGURE_SCRATCH_BYTES, LOW_32_BITS},

    {COMPILER_NVK, "Number of GPRs", FIGURE_REGISTERS, AS_GIVEN},
    {COMPILER_NVK, "Spills to memory", FIGURE_SPILLS, AS_GIVEN},
    {COMPILER_NVK, "SLM size", FIGURE_SCRATCH_BYTES, AS_GIVEN}, /* local memory, not shared */
    {COMPILER_NVK, "Instruction count", FIGURE_INSTRUCTIONS, AS_GIVEN},

    {COMPILER_ANV, "GRF registers", FIGURE_REGISTERS, AS_GIVEN},
    {COMPILER_ANV, "Spills", FIGURE_SPILLS, AS_GIVEN},
    {COMPILER_ANV, "Spill Count", FIGURE_SPILLS, AS_GIVEN},
    {COMPILER_ANV, "Workgroup Memory Size", FIGURE_DRIVER_SHARED_BYTES, AS_GIVEN},
    {COMPILER_ANV, "Scratch Memory Size", FIGURE_SCRATCH_BYTES, PER_SUBGROUP},
    {COMPILER_ANV, "Instructions", FIGURE_INSTRUCTIONS, AS_GIVEN},
    {COMPILER_ANV, "Instruction Count", FIGURE_INSTRUCTIONS, AS_GIVEN},

    {COMPILER_TURNIP, "Registers used", FIGURE_REGISTERS, AS_GIVEN},
    {COMPILER_TURNIP, "STP Count", FIGURE_SPILLS, AS_GIVEN},
    {COMPILER_TURNIP, "Instruction Count", FIGURE_INSTRUCTIONS, AS_GIVEN},
};

void compiler_begin(enum compiler compiler, struct shader *shader, uint32_t subgroup_size)
{
    /* AMD's drivers put the workgroup's size there. */
    if (compiler != COMPILER_AMD && subgroup_size != 0)
        shader->figures[FIGURE_SUBGROUP_SIZE] = subgroup_size;
}

void compiler_statistic(enum compiler compiler, struct shader *shader, const char *name,
                        uint64_t value)
{
    if (compiler == COMPILER_RADV_CU_MODE)
        compiler = COMPILER_RADV;
    for (size_t i = 0; i < COUNT_OF(statistics); i++) {
        if (statistics[i].compiler != compiler ||
            !spelling_equal_but_case(statistics[i].name, name))
            continue;
        if (statistics[i].conversion == LOW_32_BITS)
            value &= UINT32_MAX;
        if (statistics[i].conversion == PER_SUBGROUP && value > 0)
            value = shader_has(shader, FIGURE_SUBGROUP_SIZE)
                        ? divide_up(value, shader->figures[FIGURE_SUBGROUP_SIZE])
                        : FIGURE_UNKNOWN;
        if (value < FIGURE_UNKNOWN)
            shader->figures[statistics[i].figure] = (uint32_t)value;
        return;
    }
}

void compiler_end(enum compiler compiler, struct shader *shader)
{
    if (!shader_has(shader, FIGURE_REGISTERS))
        shader->notes |= SHADER_NOTE(NO_REGISTERS);
    if (compiler == COMPILER_RADV)
        shader->paired_units = shader->stages == SHADER_BIT(COMPUTE);
    if (compiler == COMPILER_RADV_CU_MODE)
        shader->paired_units = (shader->stages & (SHADER_BIT(COMPUTE) | SHADER_BIT(TASK))) &&
                               shader->figures[FIGURE_DRIVER_SHARED_BYTES] == 0;
}
