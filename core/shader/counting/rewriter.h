/* Rewrites one entry point of a SPIR-V module so that it counts its blocks.
 *
 * There are two steps, since the counters can be placed only once their number is known. Any bytes
 * are safe to give, and one thread uses a study at a time. study.h has an overview of the parts. */
#ifndef VKLAP_CORE_SHADER_COUNTING_REWRITER_H
#define VKLAP_CORE_SHADER_COUNTING_REWRITER_H

#include "core/format/count_notes.h"
#include "core/shader/counting/block_map.h"
#include "core/shader/spirv.h"

/* What it points to must last as long as the study. */
struct count_request {
    const uint32_t *code;
    size_t code_bytes;
    enum shader_stage stage;
    const char *entry_name;
    spirv_specializer *specialize; /* may be NULL */
    const void *context;
    bool has_subgroups;       /* the stage has basic, ballot and arithmetic subgroup operations */
    bool has_loop_budget;     /* a loop of ours inside one of the shader's would cut that short */
    bool keeps_names;         /* of functions, in the map */
    bool forbids_early_tests; /* they could change the picture, whatever the shader does */
};

/* Device addresses. */
struct counter_place {
    uint64_t counters; /* a struct block_counter for each of the map's, aligned to that size */
    uint64_t gate;     /* 32 bits. An invocation that finds 0 there counts nothing */
};

struct study;

/* Gives NULL, with the reason in `note`, if the shader cannot be counted. */
struct study *study_shader(const struct count_request *request, enum count_note *note);

/* The caller may move the map out, after rewriting, and leave zeros. */
struct block_map *study_map(struct study *study);

/* Whether the counters' stores turn off an early depth test that it could have had. */
bool study_delays_depth(const struct study *study);

/* Bits of enum arithmetic_kind. */
unsigned study_arithmetic(const struct study *study);

/* Whether its own code can tell how large a subgroup is. */
bool study_sees_subgroups(const struct study *study);

/* The caller frees the code. NULL if memory ran out. */
uint32_t *study_rewrite(const struct study *study, struct counter_place place, size_t *code_bytes);

/* Accepts NULL. */
void study_free(struct study *study);

#endif
