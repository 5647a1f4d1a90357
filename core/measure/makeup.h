/* What a pipeline or shader object was made of, kept after the program destroys its modules.
 *
 * Makeups and modules count their holders, and any thread may hold or release one. Once a makeup is
 * in the pipeline table, only its modules' names change. Texts are in that table's pool. */
#ifndef VKLAP_CORE_MEASURE_MAKEUP_H
#define VKLAP_CORE_MEASURE_MAKEUP_H

#include "core/format/count_notes.h"
#include "core/measure/code_store.h"
#include "core/measure/events.h"

#include <stdatomic.h>

/* A VkShaderModule, or code that was given in place of one. */
struct module {
    atomic_uint holders;
    _Atomic(const char *) name;
    const char *source_file; /* a base name, or "" */
    struct code spirv;
};

/* It means nothing unless shaders are counted. */
struct stage_counting {
    uint32_t owner_id; /* the library or shader object that it came from, or 0 */
    uint32_t shader;   /* from 1, among the stages that it was created with */
    enum count_note note;
    unsigned arithmetic; /* enum arithmetic_kind */
    bool delays_depth;
};

struct makeup_stage {
    uint32_t stage; /* a VkShaderStageFlagBits */
    struct module *module;
    const char *entry_point;
    const char *specialization;
    struct stage_counting counting;
};

struct makeup {
    atomic_uint holders;
    ARRAY(struct makeup_stage) stages; /* in the order in which they run */
    struct code disassembly;           /* of all of them */

    /* Of a graphics pipeline, in words. NULL where a library leaves it to another. */
    const char *blend, *depth, *samples;
    bool discards, lacks_depth; /* either makes some of those moot */
    /* Each is true only if the state is fixed so. */
    bool skips_tests, lacks_alpha_to_coverage;
};

/* The caller is the one holder. NULL if there is no memory. */
struct module *module_new(void);
struct makeup *makeup_new(void);

/* These accept NULL, and the first two return their argument. */
struct module *module_hold(struct module *module);
struct makeup *makeup_hold(struct makeup *makeup);
void module_release(struct module *module);
void makeup_release(struct makeup *makeup);

/* Holds the stage's module. False if there is no memory. */
bool makeup_add_stage(struct makeup *makeup, struct makeup_stage stage);

/* Adds all those of a library or a shader object. False too if `from` is NULL. */
bool makeup_add_stages(struct makeup *makeup, const struct makeup *from, uint32_t from_id);

/* What its stages are called, joined by "+", with room left for a short hash.
 * Accepts NULL. */
void makeup_title(const struct makeup *makeup, char title[NAME_BYTES]);

#endif
