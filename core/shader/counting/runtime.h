/* The code that does the counting inside a shader. runtime.c and flush.c show it as GLSL. */
#ifndef VKLAP_CORE_SHADER_COUNTING_RUNTIME_H
#define VKLAP_CORE_SHADER_COUNTING_RUNTIME_H

#include "core/shader/counting/builder.h"

#define GROUP_COUNTERS 32

enum parcel_part {
    PARCEL_COUNTER,
    PARCEL_EXECUTIONS,
    PARCEL_IDLE_LANES,
    PARCEL_PARTS,
};

/* All but the first three are ids. */
struct runtime {
    struct builder *builder;
    struct counter_place place;
    bool has_subgroups;

    uint32_t void_type, bool_type, uint_type, pair_type, word_pointer;
    uint32_t zero, one, zero_pair, memory_scope, subgroup_scope;
    uint32_t live, lane, subgroup_size, parcel[PARCEL_PARTS];                      /* variables */
    uint32_t add, deliver, post, step, step_in_loop, flush, unrolled_flush, entry; /* functions */
    uint32_t *variables; /* by counter: its own, or its group's */
    uint32_t *groups;    /* in the same allocation */
};

/* Writes its functions. Whether or not that fails, the caller frees `variables`. */
struct runtime runtime_build(struct builder *builder, struct counter_place place);

/* For runtime_build: writes `flush` and what that calls. */
void runtime_build_flush(struct runtime *runtime);

/* Writes what goes in at one place of the program's own code. */
void runtime_insert(const struct runtime *runtime, const struct insertion *insertion);

#endif
