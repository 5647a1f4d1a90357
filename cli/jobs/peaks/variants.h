/* The kernels that `vklap peaks` tries. Devices differ in which form is fastest, so a peak may have
 * several, and is the best of them. */
#ifndef VKLAP_CLI_JOBS_PEAKS_VARIANTS_H
#define VKLAP_CLI_JOBS_PEAKS_VARIANTS_H

#include "cli/jobs/kernel.h"
#include "cli/jobs/shaders/peak_shapes.h"
#include "cli/model/capture/peaks.h"

#define MAX_VARIANTS 32

/* What one workgroup of a memory kernel covers. */
#define BLOCK_BYTES (sizeof(uint32_t) * INVOCATION_WORDS * GROUP_SIZE)

struct variant {
    enum peak_kind kind;
    struct kernel_code code;
};

/* Those of memory come last. */
extern const struct variant variants[];
extern const size_t variant_count;

static inline bool peak_is_memory(enum peak_kind kind)
{
    return kind >= PEAK_READ;
}

/* The operations or bytes of one workgroup, without those of setting up and checking. */
double variant_group_amount(const struct variant *variant);

/* The push constants of shaders/peak_chains.glsl. */
struct chain_inputs {
    int32_t zero, one, minus_one, turns;
    uint32_t expected;
};

struct chain_inputs variant_chain_inputs(const struct variant *variant);

#endif
