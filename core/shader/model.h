/* Theoretical occupancy: how many whole workgroups fit on one unit of a chip, and what stops more.
 * These are pure functions. */
#ifndef VKLAP_CORE_SHADER_MODEL_H
#define VKLAP_CORE_SHADER_MODEL_H

#include "core/shader/gpus.h"

enum limiter {
    LIMITER_REGISTERS,
    LIMITER_SCALAR_REGISTERS,
    LIMITER_SHARED_MEMORY,
    LIMITER_WORKGROUP_SIZE,
    LIMITER_COUNT,
};

typedef uint8_t limiter_set;
#define LIMITER_BIT(name) ((limiter_set)(1U << LIMITER_##name))

#define OCCUPANCY_MAX_WORKGROUP_SIZE 1024
#define OCCUPANCY_UNLIMITED UINT32_MAX
#define OCCUPANCY_TEXT_BYTES 160

struct occupancy_input {
    const struct gpu *gpu;
    bool paired_units;      /* it runs on RDNA's workgroup processors */
    uint32_t subgroup_size; /* not 0 */

    /* By limiter: registers of an invocation, scalar registers of a subgroup, shared bytes of a
     * workgroup, and invocations in a workgroup. The last is 0 for a stage whose subgroups are
     * launched one by one. */
    uint32_t use[LIMITER_COUNT];
};

struct occupancy {
    uint32_t workgroup_subgroups;
    uint32_t workgroups;             /* on one unit; 0 if not even one fits */
    uint32_t allowed[LIMITER_COUNT]; /* workgroups, if that were the only limit */
    uint32_t subgroups, max_subgroups;
    limiter_set limiters; /* each that allows no more than `workgroups`; none at 100% */
};

/* A change that raises occupancy. */
struct occupancy_step {
    limiter_set changes;          /* none if there is no such change */
    struct occupancy_input input; /* the most that it may then use */
    struct occupancy result;
};

struct occupancy occupancy_of(const struct occupancy_input *input);

/* The smallest cut in what binds. If the workgroup size binds, the size that needs the fewest other
 * changes and gives the most, preferring a power of two. */
struct occupancy_step occupancy_next_step(const struct occupancy_input *input);

/* In hundredths of a per cent, rounded. */
uint32_t occupancy_basis_points(const struct occupancy *occupancy);

/* "CU", "WGP" or "SM". */
const char *occupancy_unit_name(const struct gpu *gpu, bool paired_units);

const char *limiter_name(enum limiter limiter);

/* These return `text`: "62.5", "none" or "registers shared_memory", and "at most 64 registers gives
 * 50%" or "". */
char *format_basis_points(char text[OCCUPANCY_TEXT_BYTES], uint32_t basis_points);
char *format_limiters(char text[OCCUPANCY_TEXT_BYTES], limiter_set limiters);
char *format_step(char text[OCCUPANCY_TEXT_BYTES], const struct occupancy_step *step);

#endif
