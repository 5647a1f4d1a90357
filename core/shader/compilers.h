/* What each driver's compiler calls its statistics, and what it means by them. Pure functions. */
#ifndef VKLAP_CORE_SHADER_COMPILERS_H
#define VKLAP_CORE_SHADER_COMPILERS_H

#include "core/shader/shader.h"

enum compiler {
    COMPILER_UNKNOWN,
    COMPILER_RADV,
    COMPILER_RADV_CU_MODE, /* later releases, which keep a shader with shared memory on one CU */
    COMPILER_AMD,          /* AMDVLK and AMD's proprietary driver */
    COMPILER_NVIDIA,
    COMPILER_NVK,
    COMPILER_ANV,
    COMPILER_TURNIP,
};

/* For one executable: begin with its subgroupSize, give each statistic, and end. A subgroup size
 * that the program required is in `shader` already. */
void compiler_begin(enum compiler compiler, struct shader *shader, uint32_t subgroup_size);
void compiler_statistic(enum compiler compiler, struct shader *shader, const char *name,
                        uint64_t value);
void compiler_end(enum compiler compiler, struct shader *shader);

#endif
