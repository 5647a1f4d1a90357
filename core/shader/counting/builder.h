/* Writes the instructions that are added to a studied module. After a shortage of memory `failed`
 * is set, and every function stays safe to call. */
#ifndef VKLAP_CORE_SHADER_COUNTING_BUILDER_H
#define VKLAP_CORE_SHADER_COUNTING_BUILDER_H

#include "core/shader/counting/study.h"

typedef ARRAY(uint32_t) word_array;

struct builder {
    const struct study *study;
    word_array annotations, declarations; /* to follow the module's own */
    word_array interface;                 /* ids that the entry point must list */
    word_array code;
    uint32_t version, id_bound;
    uint32_t label; /* of the block in hand, in a function of ours */
    bool failed;
};

/* A list of words, as a pointer and a count. */
#define WORDS(...)                                                                                 \
    (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

void builder_append(struct builder *builder, word_array *to, const uint32_t *words, size_t count);
void builder_put(struct builder *builder, word_array *to, SpvOp opcode, const uint32_t *operands,
                 size_t count);

/* Puts an instruction that has a type and a result, and returns the result. */
uint32_t builder_result(struct builder *builder, word_array *to, SpvOp opcode, uint32_t type,
                        const uint32_t *operands, size_t count);

/* Most types may be declared only once, so this finds the module's own if it has one. */
uint32_t builder_type(struct builder *builder, SpvOp opcode, const uint32_t *operands,
                      size_t count);

uint32_t builder_variable(struct builder *builder, SpvStorageClass storage, uint32_t pointer_type,
                          uint32_t initial);

/* These write in a function. */
#define DO(builder, opcode, ...)                                                                   \
    builder_put(builder, &(builder)->code, SpvOp##opcode, WORDS(__VA_ARGS__))
#define VALUE(builder, opcode, type, ...)                                                          \
    builder_result(builder, &(builder)->code, SpvOp##opcode, type, WORDS(__VA_ARGS__))

/* Fills in an id for each parameter, whose types are given there. Returns the function's id. */
uint32_t builder_begin_function(struct builder *builder, uint32_t result_type, uint32_t *parameters,
                                size_t count);

/* `result` is 0 for none. */
void builder_end_function(struct builder *builder, uint32_t result);

/* Returns what builder_end_if takes. */
uint32_t builder_begin_if(struct builder *builder, uint32_t condition);
void builder_end_if(struct builder *builder, uint32_t merge);

/* What comes between the first two works out whether to go on. */
struct built_loop {
    uint32_t header, next, merge;
};
struct built_loop builder_begin_loop(struct builder *builder);
void builder_loop_while(struct builder *builder, struct built_loop loop, uint32_t condition);
void builder_end_loop(struct builder *builder, struct built_loop loop);

void builder_free(struct builder *builder);

#endif
