/* The small pieces of SPIR-V that runtime.c and flush.c are written in. Each function writes its
 * instructions at the builder's place, and gives the id of their result. */
#ifndef VKLAP_CORE_SHADER_COUNTING_EXPRESSIONS_H
#define VKLAP_CORE_SHADER_COUNTING_EXPRESSIONS_H

#include "core/shader/counting/runtime.h"

#define WORD_BYTES 4
#define HALF_BITS 16

/* The ids of the two halves of a 64-bit number. */
struct wide {
    uint32_t low, high;
};

static inline uint32_t constant(const struct runtime *runtime, uint32_t value)
{
    return builder_result(runtime->builder, &runtime->builder->declarations, SpvOpConstant,
                          runtime->uint_type, &value, 1);
}

static inline uint32_t pair_constant(const struct runtime *runtime, uint64_t value)
{
    uint32_t low = constant(runtime, (uint32_t)value),
             high = constant(runtime, (uint32_t)(value >> 32));
    return builder_result(runtime->builder, &runtime->builder->declarations, SpvOpConstantComposite,
                          runtime->pair_type, WORDS(low, high));
}

static inline uint32_t bool_constant(const struct runtime *runtime, bool value)
{
    return builder_result(runtime->builder, &runtime->builder->declarations,
                          value ? SpvOpConstantTrue : SpvOpConstantFalse, runtime->bool_type, NULL,
                          0);
}

#define UINT(runtime, opcode, ...)                                                                 \
    VALUE((runtime)->builder, opcode, (runtime)->uint_type, __VA_ARGS__)
#define BOOL(runtime, opcode, ...)                                                                 \
    VALUE((runtime)->builder, opcode, (runtime)->bool_type, __VA_ARGS__)
#define PAIR(runtime, opcode, ...)                                                                 \
    VALUE((runtime)->builder, opcode, (runtime)->pair_type, __VA_ARGS__)
#define CALL(runtime, ...)                                                                         \
    VALUE((runtime)->builder, FunctionCall, (runtime)->void_type, __VA_ARGS__)

/* A trace may move an invocation to another subgroup, so Vulkan wants these read afresh there. */
static inline bool has_volatile_built_ins(const struct runtime *runtime)
{
    return runtime->builder->study->request.stage >= SHADER_RAY_GENERATION;
}

/* An entry point may list each built-in only once. */
static inline uint32_t built_in(const struct runtime *runtime, SpvBuiltIn which, uint32_t type)
{
    struct builder *builder = runtime->builder;
    const struct study *study = builder->study;
    struct spirv_instruction entry = instruction_at(study, study->entry_place);
    uint32_t id = 0;
    for (uint32_t i = interface_start(&entry); i < entry.count; i++)
        if (facts_of(study, entry.words[i])->built_in == which + 1)
            id = entry.words[i];
    if (id)
        return id;

    id = builder_variable(
        builder, SpvStorageClassInput,
        builder_type(builder, SpvOpTypePointer, WORDS(SpvStorageClassInput, type)), 0);
    builder_put(builder, &builder->annotations, SpvOpDecorate,
                WORDS(id, SpvDecorationBuiltIn, which));
    if (study->request.stage == SHADER_FRAGMENT && type == runtime->uint_type)
        builder_put(builder, &builder->annotations, SpvOpDecorate, WORDS(id, SpvDecorationFlat));
    if (has_volatile_built_ins(runtime) && !study->has_vulkan_memory_model)
        builder_put(builder, &builder->annotations, SpvOpDecorate,
                    WORDS(id, SpvDecorationVolatile));
    return id;
}

/* The module's own variable may be a signed integer. */
static inline uint32_t load_built_in(const struct runtime *runtime, uint32_t variable,
                                     uint32_t type)
{
    const struct study *study = runtime->builder->study;
    struct spirv_instruction pointer = definition_of(study, facts_of(study, variable)->type);
    uint32_t own_type = pointer.count ? spirv_word(&pointer, 3) : type;
    uint32_t value =
        study->has_vulkan_memory_model && has_volatile_built_ins(runtime)
            ? VALUE(runtime->builder, Load, own_type, variable, SpvMemoryAccessVolatileMask)
            : VALUE(runtime->builder, Load, own_type, variable);
    return own_type == type ? value : VALUE(runtime->builder, Bitcast, type, value);
}

/* OpGroupNonUniformElect would do, but takes lavapipe a loop over the lanes. */
static inline uint32_t is_first(const struct runtime *runtime)
{
    uint32_t lane = load_built_in(runtime, runtime->lane, runtime->uint_type);
    uint32_t first = UINT(runtime, GroupNonUniformBroadcastFirst, runtime->subgroup_scope, lane);
    return BOOL(runtime, IEqual, first, lane);
}

static inline uint32_t one_if(const struct runtime *runtime, uint32_t condition)
{
    return UINT(runtime, Select, condition, runtime->one, runtime->zero);
}

static inline uint32_t one_if_less(const struct runtime *runtime, uint32_t a, uint32_t b)
{
    return one_if(runtime, BOOL(runtime, ULessThan, a, b));
}

static inline uint32_t begin_if_not_zero(const struct runtime *runtime, uint32_t value)
{
    return builder_begin_if(runtime->builder, BOOL(runtime, INotEqual, value, runtime->zero));
}

static inline uint32_t begin_if_live(const struct runtime *runtime)
{
    return builder_begin_if(runtime->builder, BOOL(runtime, Load, runtime->live));
}

static inline uint32_t address_of(const struct runtime *runtime, uint32_t counter)
{
    uint32_t bytes = constant(runtime, sizeof(struct block_counter)),
             offset = UINT(runtime, IMul, counter, bytes);
    uint32_t base_low = constant(runtime, (uint32_t)runtime->place.counters),
             low = UINT(runtime, IAdd, base_low, offset);
    uint32_t base_high = constant(runtime, (uint32_t)(runtime->place.counters >> 32)),
             carry = one_if_less(runtime, low, offset);
    uint32_t high = UINT(runtime, IAdd, base_high, carry);
    return PAIR(runtime, CompositeConstruct, low, high);
}

/* A counter is aligned to its size, so an offset within it cannot carry. */
static inline uint32_t offset_by(const struct runtime *runtime, uint32_t address, uint32_t bytes)
{
    uint32_t offset = pair_constant(runtime, bytes);
    return PAIR(runtime, IAdd, address, offset);
}

/* Returns the word as it was. */
static inline uint32_t update_word(const struct runtime *runtime, SpvOp atomic, uint32_t address,
                                   uint32_t value)
{
    uint32_t pointer = VALUE(runtime->builder, Bitcast, runtime->word_pointer, address);
    return builder_result(runtime->builder, &runtime->builder->code, atomic, runtime->uint_type,
                          WORDS(pointer, runtime->memory_scope, runtime->zero, value));
}

/* It starts as zero. */
static inline uint32_t pair_variable(const struct runtime *runtime)
{
    uint32_t pointer = builder_type(runtime->builder, SpvOpTypePointer,
                                    WORDS(SpvStorageClassPrivate, runtime->pair_type));
    return builder_variable(runtime->builder, SpvStorageClassPrivate, pointer, runtime->zero_pair);
}

static inline struct wide subtract(const struct runtime *runtime, struct wide a, struct wide b)
{
    uint32_t borrow = one_if_less(runtime, a.low, b.low),
             high = UINT(runtime, ISub, a.high, b.high);
    uint32_t low = UINT(runtime, ISub, a.low, b.low);
    return (struct wide){low, UINT(runtime, ISub, high, borrow)};
}

static inline uint32_t ballot(const struct runtime *runtime, uint32_t condition)
{
    uint32_t type = builder_type(runtime->builder, SpvOpTypeVector, WORDS(runtime->uint_type, 4));
    return VALUE(runtime->builder, GroupNonUniformBallot, type, runtime->subgroup_scope, condition);
}

static inline uint32_t count_lanes(const struct runtime *runtime, uint32_t mask)
{
    return UINT(runtime, GroupNonUniformBallotBitCount, runtime->subgroup_scope,
                SpvGroupOperationReduce, mask);
}

static inline struct wide halves_of(const struct runtime *runtime, uint32_t pair)
{
    uint32_t low = UINT(runtime, CompositeExtract, pair, 0);
    return (struct wide){low, UINT(runtime, CompositeExtract, pair, 1)};
}

static inline uint32_t is_not_zero(const struct runtime *runtime, struct wide value)
{
    uint32_t bits = UINT(runtime, BitwiseOr, value.low, value.high);
    return BOOL(runtime, INotEqual, bits, runtime->zero);
}

static inline uint32_t subgroup_sum(const struct runtime *runtime, uint32_t value)
{
    return UINT(runtime, GroupNonUniformIAdd, runtime->subgroup_scope, SpvGroupOperationReduce,
                value);
}

static inline struct wide multiply(const struct runtime *runtime, uint32_t a, uint32_t b)
{
    uint32_t type = builder_type(runtime->builder, SpvOpTypeStruct,
                                 WORDS(runtime->uint_type, runtime->uint_type));
    return halves_of(runtime, VALUE(runtime->builder, UMulExtended, type, a, b));
}

/* The sum of the lanes' counts can pass 32 bits, so their halves are added up apart. */
static inline struct wide wide_subgroup_sum(const struct runtime *runtime, uint32_t value)
{
    uint32_t bits = constant(runtime, HALF_BITS), low = subgroup_sum(runtime, value);
    uint32_t upper = subgroup_sum(runtime, UINT(runtime, ShiftRightLogical, value, bits));
    uint32_t upper_low = UINT(runtime, ShiftLeftLogical, upper, bits);
    uint32_t carry = one_if_less(runtime, low, upper_low),
             high = UINT(runtime, ShiftRightLogical, upper, bits);
    return (struct wide){low, UINT(runtime, IAdd, high, carry)};
}

#endif
