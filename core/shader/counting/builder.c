#include "core/shader/counting/builder.h"

#define MAX_PARAMETERS 4
#define LISTS_ALL_VARIABLES_VERSION 0x10400

void builder_append(struct builder *builder, word_array *to, const uint32_t *words, size_t count)
{
    if (!ARRAY_RESERVE(*to, count)) {
        builder->failed = true;
    } else if (count > 0) {
        memcpy(to->items + to->count, words, count * sizeof *words);
        to->count += count;
    }
}

void builder_put(struct builder *builder, word_array *to, SpvOp opcode, const uint32_t *operands,
                 size_t count)
{
    builder_append(builder, to, WORDS((uint32_t)(count + 1) << SpvWordCountShift | opcode));
    builder_append(builder, to, operands, count);
}

uint32_t builder_result(struct builder *builder, word_array *to, SpvOp opcode, uint32_t type,
                        const uint32_t *operands, size_t count)
{
    uint32_t id = builder->id_bound++;
    builder_append(builder, to,
                   WORDS((uint32_t)(count + 3) << SpvWordCountShift | opcode, type, id));
    builder_append(builder, to, operands, count);
    return id;
}

static uint32_t find_type(struct spirv_instruction at, SpvOp opcode, const uint32_t *operands,
                          size_t count)
{
    while (spirv_next(&at))
        if (at.opcode == opcode && at.count == count + 2 &&
            (!count || memcmp(at.words + 2, operands, count * sizeof *operands) == 0))
            return at.words[1];
    return 0;
}

uint32_t builder_type(struct builder *builder, SpvOp opcode, const uint32_t *operands, size_t count)
{
    const struct study *study = builder->study;
    const uint32_t *code = study->request.code;
    word_array *ours = &builder->declarations;
    uint32_t id = 0;
    /* Structures and pointers may repeat, and the module's may be decorated. Ours are found below.
     */
    if (opcode != SpvOpTypeStruct && opcode != SpvOpTypePointer)
        id = find_type((struct spirv_instruction){.words = code + study->declarations_place,
                                                  .end = code + study->functions_place},
                       opcode, operands, count);
    if (!id && ours->count > 0 && !builder->failed)
        id = find_type(
            (struct spirv_instruction){.words = ours->items, .end = ours->items + ours->count},
            opcode, operands, count);
    if (id)
        return id;
    id = builder->id_bound++;
    builder_append(builder, ours, WORDS((uint32_t)(count + 2) << SpvWordCountShift | opcode, id));
    builder_append(builder, ours, operands, count);
    return id;
}

uint32_t builder_variable(struct builder *builder, SpvStorageClass storage, uint32_t pointer_type,
                          uint32_t initial)
{
    uint32_t id = builder_result(builder, &builder->declarations, SpvOpVariable, pointer_type,
                                 (uint32_t[]){storage, initial}, initial ? 2 : 1);
    if (storage == SpvStorageClassInput || builder->version >= LISTS_ALL_VARIABLES_VERSION)
        builder_append(builder, &builder->interface, &id, 1);
    return id;
}

static void begin_block(struct builder *builder, uint32_t label)
{
    builder->label = label;
    DO(builder, Label, label);
}

static void branch_to(struct builder *builder, uint32_t label)
{
    DO(builder, Branch, label);
    begin_block(builder, label);
}

uint32_t builder_begin_function(struct builder *builder, uint32_t result_type, uint32_t *parameters,
                                size_t count)
{
    uint32_t signature[1 + MAX_PARAMETERS] = {result_type};
    for (size_t i = 0; i < count; i++)
        signature[1 + i] = parameters[i];
    uint32_t type = builder_type(builder, SpvOpTypeFunction, signature, 1 + count);
    uint32_t id = VALUE(builder, Function, result_type, SpvFunctionControlMaskNone, type);
    for (size_t i = 0; i < count; i++)
        parameters[i] =
            builder_result(builder, &builder->code, SpvOpFunctionParameter, parameters[i], NULL, 0);
    begin_block(builder, builder->id_bound++);
    return id;
}

void builder_end_function(struct builder *builder, uint32_t result)
{
    builder_put(builder, &builder->code, result ? SpvOpReturnValue : SpvOpReturn, &result,
                result != 0);
    builder_put(builder, &builder->code, SpvOpFunctionEnd, NULL, 0);
}

uint32_t builder_begin_if(struct builder *builder, uint32_t condition)
{
    uint32_t body = builder->id_bound++, merge = builder->id_bound++;
    DO(builder, SelectionMerge, merge, SpvSelectionControlDontFlattenMask);
    DO(builder, BranchConditional, condition, body, merge);
    begin_block(builder, body);
    return merge;
}

void builder_end_if(struct builder *builder, uint32_t merge)
{
    branch_to(builder, merge);
}

struct built_loop builder_begin_loop(struct builder *builder)
{
    struct built_loop loop = {builder->id_bound, builder->id_bound + 1, builder->id_bound + 2};
    builder->id_bound += 3;
    branch_to(builder, loop.header);
    DO(builder, LoopMerge, loop.merge, loop.next, SpvLoopControlDontUnrollMask);
    branch_to(builder, builder->id_bound++);
    return loop;
}

void builder_loop_while(struct builder *builder, struct built_loop loop, uint32_t condition)
{
    uint32_t body = builder->id_bound++;
    DO(builder, BranchConditional, condition, body, loop.merge);
    begin_block(builder, body);
}

void builder_end_loop(struct builder *builder, struct built_loop loop)
{
    branch_to(builder, loop.next);
    DO(builder, Branch, loop.header);
    begin_block(builder, loop.merge);
}

void builder_free(struct builder *builder)
{
    ARRAY_FREE(builder->annotations);
    ARRAY_FREE(builder->declarations);
    ARRAY_FREE(builder->interface);
    ARRAY_FREE(builder->code);
}
