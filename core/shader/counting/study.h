/* What the rewriter finds out about a module, shared by the files of this folder.
 *
 *   index.c     finds each id's definition, the entry point, and which functions call which
 *   blocks.c    cuts each function that the entry point reaches into blocks, with their lines
 *   costs.c     says what one instruction costs
 *   flow.c      follows the branches, and gives each block a counter
 *   rewrite.c   writes the module again, with calls to the functions of runtime.c and flush.c
 *
 * A *block* here is a basic block, or a part of one: it is cut after each instruction that an
 * invocation may not come back from. No branch is added to the program's own functions, and so no
 * OpPhi or merge needs to change.
 *
 * The first fault is kept in `note`. Every function may be called after one, and stays safe. */
#ifndef VKLAP_CORE_SHADER_COUNTING_STUDY_H
#define VKLAP_CORE_SHADER_COUNTING_STUDY_H

#include "core/shader/counting/operations.h"
#include "core/shader/counting/rewriter.h"
#include "core/shader/spirv_words.h"

#include <newer_opcodes.h>

/* Places are offsets in words from the start of the code. */
struct id_facts {
    uint32_t place; /* of its definition; 0 if it has none */
    uint32_t type;
    /* A function's index, a label's basic block, a type's size, or a string's place in the map's
     * texts. It is 0 until that is known, so indices count from 1. */
    uint32_t number;
    uint32_t name_place; /* of its OpName */
    uint32_t built_in;   /* plus 1 */
    bool is_buffer;      /* it is, holds or points into a BufferBlock */
};

struct function {
    uint32_t id, place;
    uint32_t first_callee, end_callee; /* in `callees` */
    bool may_end;                      /* an invocation may end in it, or in one that it calls */
    enum {
        FUNCTION_UNREACHED,
        FUNCTION_ON_PATH,
        FUNCTION_REACHED
    } state;
    /* Of the calls to it that the entry point reaches. */
    uint32_t call_count;
    uint32_t caller_block; /* the latest */
    bool repeats;          /* an invocation may run it more than once */
};

/* One of the function in hand. Members that name another count from 1, and 0 is none. */
struct basic_block {
    uint32_t first_block, last_block; /* its parts, in the map */
    uint32_t first_insertion;
    uint32_t merge_place, end_place; /* of its merge instruction, if any, and its last */
    bool may_end;
    /* flow.c's. A construct is named by its header. */
    bool is_seen, is_loop;
    bool is_left_early;        /* its construct is, by some way other than its merge block */
    uint32_t construct, depth; /* the innermost that it is in, not counting its own */
    uint32_t loop;             /* the innermost that it is in or heads */
    uint32_t merge_of;
    uint32_t entry_count, entered_from; /* branches to it, but for a loop's own */
    uint32_t repeated_from;             /* the block that branches back to it */
    uint32_t next_to_visit;
};

struct insertion {
    uint32_t place; /* it goes before this */
    enum {
        INSERT_NOTHING,
        INSERT_COUNT,
        INSERT_FLUSH,  /* the invocation may end here */
        INSERT_DEMOTE, /* the same, and it counts nothing afterwards */
    } kind;
    uint32_t counter;
    bool avoids_loops; /* in its flush */
};

struct counter_use {
    bool repeats; /* an invocation may count it more than once */
    bool is_part; /* of a sum, so it must be counted itself */
};

struct call {
    uint32_t function, block; /* the callee's index, and the caller's block in the map */
};

struct study {
    struct count_request request;
    enum count_note note;
    struct block_map map;

    struct spirv_instruction start;
    uint32_t id_bound;
    struct id_facts *ids;
    uint32_t *constants; /* by id; only if a size depends on specialisation */
    uint32_t entry_place, declarations_place, functions_place;
    uint32_t entry_function_id;
    uint32_t glsl_set, debug_set;
    bool has_vulkan_memory_model, sees_subgroups;
    ARRAY(struct function) functions;
    ARRAY(uint32_t) callees; /* ids */
    ARRAY(uint32_t) order;   /* the functions that are reached, each before those that call it */

    ARRAY(struct basic_block) basic_blocks;
    ARRAY(struct call) calls;           /* from the function in hand */
    ARRAY(struct insertion) insertions; /* by place, in the end */
    ARRAY(struct counter_use) uses;     /* by counter */
    uint32_t flush_count;
    bool has_shared_costs, avoids_loops;
    unsigned arithmetic; /* enum arithmetic_kind */

    /* What decides whether a fragment shader's tests may come early. */
    bool tests_early, exports_depth, bounds_depth, has_stores, needs_late_tests;
};

static inline void study_fail(struct study *study, enum count_note note)
{
    if (!study->note)
        study->note = note;
}

/* For what valid SPIR-V always has. Returns the condition. */
static inline bool study_expect(struct study *study, bool condition)
{
    if (!condition)
        study_fail(study, COUNT_UNKNOWN_CODE);
    return condition;
}

#define STUDY_PUSH(study, array, ...)                                                              \
    (ARRAY_PUSH(array, __VA_ARGS__) || (study_fail(study, COUNT_NO_ROOM), false))

/* An id that is out of bounds has those of id 0, which are never written. */
static inline const struct id_facts *facts_of(const struct study *study, uint32_t id)
{
    return &study->ids[id < study->id_bound ? id : 0];
}

static inline uint32_t place_of(const struct study *study, const struct spirv_instruction *at)
{
    return (uint32_t)(at->words - study->request.code);
}

/* Place 0 gives an empty instruction. */
static inline struct spirv_instruction instruction_at(const struct study *study, uint32_t place)
{
    struct spirv_instruction at = {study->request.code + place, study->start.end, 0, SpvOpNop};
    if (place)
        spirv_next(&at);
    return at;
}

static inline struct spirv_instruction definition_of(const struct study *study, uint32_t id)
{
    return instruction_at(study, facts_of(study, id)->place);
}

/* NULL, and a fault, if that id is no function. */
static inline struct function *function_of(struct study *study, uint32_t id)
{
    return study_expect(study, definition_of(study, id).opcode == SpvOpFunction)
               ? &study->functions.items[facts_of(study, id)->number - 1]
               : NULL;
}

/* The first word of the entry point's list of variables. */
static inline uint32_t interface_start(const struct spirv_instruction *entry)
{
    return 3 + (uint32_t)strlen(spirv_text(entry, 3)) / 4 + 1;
}

void study_index(struct study *study);
void study_blocks(struct study *study, const struct function *function);
void study_flow(struct study *study, const struct function *function);

/* Sets the line's costs to those of the instruction. */
void study_costs(struct study *study, const struct spirv_instruction *at, struct mapped_line *line);

/* An integer constant, specialised. 0 if it is none. */
uint32_t study_constant(struct study *study, uint32_t id);

bool study_forces_early_tests(const struct study *study);

#endif
