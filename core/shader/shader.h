/* What is known of one compiled shader, and its occupancy. This is a row of occupancy.csv, which
 * the layer writes and the command reads. Plain values and pure functions. */
#ifndef VKLAP_CORE_SHADER_SHADER_H
#define VKLAP_CORE_SHADER_SHADER_H

#include "core/format/schema.h"
#include "core/shader/model.h"
#include "core/shader/stages.h"

#define FIGURE_UNKNOWN UINT32_MAX

/* The numeric columns, in order. */
enum figure {
#define X(id, name) FIGURE_##id,
    FIGURES(X)
#undef X
    FIGURE_COUNT,
};

/* Why a cell of the row is blank, or is only a bound. */
#define SHADER_NOTES(X)                                                                            \
    X(NO_SPIRV, no_spirv, "the shader came as a binary or an identifier, with no SPIR-V")          \
    X(UNREADABLE_SPIRV, unreadable_spirv,                                                          \
      "the workgroup size or shared memory could not be worked out from the SPIR-V")               \
    X(NOT_OFFERED, not_offered, "the driver gives no compiler statistics")                         \
    X(NOT_ASKED, not_asked,                                                                        \
      "the driver was not asked for compiler statistics; run with VKLAP_OCCUPANCY=on to get them") \
    X(CACHE_ONLY, cache_only,                                                                      \
      "the program took the pipeline from a cache or a binary, which asking would have missed")    \
    X(UNKNOWN_STRUCTURE, unknown_structure,                                                        \
      "the create info has a structure that is newer than vklap")                                  \
    X(LIBRARY, library, "a library's compiler statistics are under the pipelines linked from it")  \
    X(SHADER_OBJECT, shader_object, "Vulkan has no compiler statistics for shader objects")        \
    X(NO_REGISTERS, no_registers, "the driver's statistics have no register count that we know")   \
    X(QUERY_FAILED, query_failed, "the driver gave no compiler statistics for this shader")        \
    X(NO_ROOM, no_room, "the layer ran out of memory, or of room for compiler statistics")         \
    X(NOT_IN_FILE, not_in_file,                                                                    \
      "the imported file lacks the registers, workgroup size or shared memory")                    \
    X(NO_MODEL, no_model, "there is no occupancy model for this device")                           \
    X(UNKNOWN_SUBGROUP_SIZE, unknown_subgroup_size,                                                \
      "the driver does not say whether it chose subgroups of 32 or 64, and the answers differ")    \
    X(DOES_NOT_FIT, does_not_fit,                                                                  \
      "the model has no room for a workgroup that the driver compiled")                            \
    X(UPPER_BOUND, upper_bound,                                                                    \
      "this stage has further limits in fixed-function hardware, so it may reach less")

enum shader_note {
#define X(id, name, text) SHADER_NOTE_##id,
    SHADER_NOTES(X)
#undef X
    SHADER_NOTE_COUNT,
};

typedef uint32_t shader_note_set;
#define SHADER_NOTE(id) ((shader_note_set)(1U << SHADER_NOTE_##id))

/* Those that shader_assess works out. The others are facts of how the shader was made. */
#define SHADER_NOTES_OF_MODEL                                                                      \
    (SHADER_NOTE(NO_MODEL) | SHADER_NOTE(UNKNOWN_SUBGROUP_SIZE) | SHADER_NOTE(DOES_NOT_FIT) |      \
     SHADER_NOTE(UPPER_BOUND))

struct shader {
    shader_stage_set stages; /* several where the driver merged them */
    shader_note_set notes;
    bool paired_units; /* the driver runs it on RDNA's workgroup processors */
    bool flag_added;   /* the layer asked for statistics, so its compile may have missed a cache */
    uint32_t figures[FIGURE_COUNT];
};

struct assessment {
    bool known;            /* else only `notes` is set */
    shader_note_set notes; /* the shader's, and the model's */
    struct occupancy_input input;
    struct occupancy result;
    struct occupancy_step step;
};

/* With every figure unknown. */
struct shader shader_blank(shader_stage_set stages);

static inline bool shader_has(const struct shader *shader, enum figure figure)
{
    return shader->figures[figure] != FIGURE_UNKNOWN;
}

/* `gpu` may be NULL. */
struct assessment shader_assess(const struct shader *shader, const struct gpu *gpu);

/* The same for the chip that it was compiled for, where 0% cannot be true. */
struct assessment shader_assess_compiled(const struct shader *shader, const struct gpu *gpu);

const char *figure_name(enum figure figure);
const char *shader_note_name(enum shader_note note);
const char *shader_note_explanation(enum shader_note note);

#endif
