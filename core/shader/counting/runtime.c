/* In GLSL, the added code would be this. `first` is true in the first active lane of a subgroup.
 *
 *     void entry() {
 *         live = *gate != 0 && !gl_HelperInvocation;
 *         main();
 *         flush();
 *     }
 *
 * Each invocation counts in variables of its own. A block that can repeat does
 * `own += uvec2(1, first)`. Any other needs only one bit of each half, so a *group* of 32 counters
 * shares a pair. `flush` adds them up, before every way that the invocation can end:
 *
 *     if (live) {
 *         for each group, while (some counter of it is left) {
 *             counter = subgroupMin(the lowest one);
 *             executions = subgroupAdd(own.x);
 *             post(counter, executions, subgroupAdd(own.y) * gl_SubgroupSize - executions);
 *         }
 *         deliver();
 *     }
 *
 * That is a real loop, since a copy for each counter takes lavapipe fifty times as long to compile.
 *
 * An atomic instruction costs about as much for all lanes as for one. So each lane can hold one
 * *parcel* of counts, and they deliver theirs together:
 *
 *     void post(counter, executions, idle_lanes) {
 *         bool is_mine = this is the first lane with no parcel or, if there is none, the first;
 *         if (all have one) deliver();
 *         if (is_mine) parcel = (counter, executions, idle_lanes);
 *     }
 *
 * Sums have 64 bits, as pairs of 32-bit words, so that no device needs 64-bit integers. A helper
 * invocation's atomics do nothing, so it takes no part. With no subgroup operations, each
 * invocation adds its own counts. */
#include "core/shader/counting/runtime.h"

#define WORD_BYTES 4
#define HALF_BITS 16
#define GROUP_COUNTERS 32

/* The ids of the two halves of a 64-bit number. */
struct wide {
    uint32_t low, high;
};

static uint32_t constant(const struct runtime *runtime, uint32_t value)
{
    return builder_result(runtime->builder, &runtime->builder->declarations, SpvOpConstant,
                          runtime->uint_type, &value, 1);
}

static uint32_t pair_constant(const struct runtime *runtime, uint64_t value)
{
    uint32_t low = constant(runtime, (uint32_t)value),
             high = constant(runtime, (uint32_t)(value >> 32));
    return builder_result(runtime->builder, &runtime->builder->declarations, SpvOpConstantComposite,
                          runtime->pair_type, WORDS(low, high));
}

static uint32_t bool_constant(const struct runtime *runtime, bool value)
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
static bool has_volatile_built_ins(const struct runtime *runtime)
{
    return runtime->builder->study->request.stage >= SHADER_RAY_GENERATION;
}

/* An entry point may list each built-in only once. */
static uint32_t built_in(const struct runtime *runtime, SpvBuiltIn which, uint32_t type)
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
static uint32_t load_built_in(const struct runtime *runtime, uint32_t variable, uint32_t type)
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
static uint32_t is_first(const struct runtime *runtime)
{
    uint32_t lane = load_built_in(runtime, runtime->lane, runtime->uint_type);
    uint32_t first = UINT(runtime, GroupNonUniformBroadcastFirst, runtime->subgroup_scope, lane);
    return BOOL(runtime, IEqual, first, lane);
}

static uint32_t one_if(const struct runtime *runtime, uint32_t condition)
{
    return UINT(runtime, Select, condition, runtime->one, runtime->zero);
}

static uint32_t one_if_less(const struct runtime *runtime, uint32_t a, uint32_t b)
{
    return one_if(runtime, BOOL(runtime, ULessThan, a, b));
}

static uint32_t begin_if_not_zero(const struct runtime *runtime, uint32_t value)
{
    return builder_begin_if(runtime->builder, BOOL(runtime, INotEqual, value, runtime->zero));
}

static uint32_t begin_if_live(const struct runtime *runtime)
{
    return builder_begin_if(runtime->builder, BOOL(runtime, Load, runtime->live));
}

static uint32_t address_of(const struct runtime *runtime, uint32_t counter)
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
static uint32_t offset_by(const struct runtime *runtime, uint32_t address, uint32_t bytes)
{
    uint32_t offset = pair_constant(runtime, bytes);
    return PAIR(runtime, IAdd, address, offset);
}

/* Returns the word as it was. */
static uint32_t update_word(const struct runtime *runtime, SpvOp atomic, uint32_t address,
                            uint32_t value)
{
    uint32_t pointer = VALUE(runtime->builder, Bitcast, runtime->word_pointer, address);
    return builder_result(runtime->builder, &runtime->builder->code, atomic, runtime->uint_type,
                          WORDS(pointer, runtime->memory_scope, runtime->zero, value));
}

/* It starts as zero. */
static uint32_t pair_variable(const struct runtime *runtime)
{
    uint32_t pointer = builder_type(runtime->builder, SpvOpTypePointer,
                                    WORDS(SpvStorageClassPrivate, runtime->pair_type));
    return builder_variable(runtime->builder, SpvStorageClassPrivate, pointer, runtime->zero_pair);
}

static void build_add(struct runtime *runtime)
{
    uint32_t given[] = {runtime->pair_type, runtime->uint_type, runtime->uint_type};
    runtime->add =
        builder_begin_function(runtime->builder, runtime->void_type, given, COUNT_OF(given));
    uint32_t address = given[0], low = given[1];
    uint32_t before = update_word(runtime, SpvOpAtomicIAdd, address, low);
    uint32_t carry = one_if_less(runtime, UINT(runtime, IAdd, before, low), low);
    uint32_t high = UINT(runtime, IAdd, given[2], carry);
    uint32_t merge = begin_if_not_zero(runtime, high);
    update_word(runtime, SpvOpAtomicIAdd, offset_by(runtime, address, WORD_BYTES), high);
    builder_end_if(runtime->builder, merge);
    builder_end_function(runtime->builder, 0);
}

static struct wide subtract(const struct runtime *runtime, struct wide a, struct wide b)
{
    uint32_t borrow = one_if_less(runtime, a.low, b.low),
             high = UINT(runtime, ISub, a.high, b.high);
    uint32_t low = UINT(runtime, ISub, a.low, b.low);
    return (struct wide){low, UINT(runtime, ISub, high, borrow)};
}

static uint32_t ballot(const struct runtime *runtime, uint32_t condition)
{
    uint32_t type = builder_type(runtime->builder, SpvOpTypeVector, WORDS(runtime->uint_type, 4));
    return VALUE(runtime->builder, GroupNonUniformBallot, type, runtime->subgroup_scope, condition);
}

static uint32_t count_lanes(const struct runtime *runtime, uint32_t mask)
{
    return UINT(runtime, GroupNonUniformBallotBitCount, runtime->subgroup_scope,
                SpvGroupOperationReduce, mask);
}

static struct wide halves_of(const struct runtime *runtime, uint32_t pair)
{
    uint32_t low = UINT(runtime, CompositeExtract, pair, 0);
    return (struct wide){low, UINT(runtime, CompositeExtract, pair, 1)};
}

static uint32_t is_not_zero(const struct runtime *runtime, struct wide value)
{
    uint32_t bits = UINT(runtime, BitwiseOr, value.low, value.high);
    return BOOL(runtime, INotEqual, bits, runtime->zero);
}

static struct wide load_parcel(const struct runtime *runtime, enum parcel_part part)
{
    return halves_of(runtime, PAIR(runtime, Load, runtime->parcel[part]));
}

static void build_deliver(struct runtime *runtime)
{
    struct builder *builder = runtime->builder;
    runtime->deliver = builder_begin_function(builder, runtime->void_type, NULL, 0);
    uint32_t address = address_of(runtime, load_parcel(runtime, PARCEL_COUNTER).low);
    struct wide executions = load_parcel(runtime, PARCEL_EXECUTIONS),
                idle = load_parcel(runtime, PARCEL_IDLE_LANES);
    uint32_t if_full = builder_begin_if(builder, is_not_zero(runtime, executions));
    DO(builder, Store, runtime->parcel[PARCEL_EXECUTIONS], runtime->zero_pair);
    CALL(runtime, runtime->add, address, executions.low, executions.high);
    uint32_t if_idle = builder_begin_if(builder, is_not_zero(runtime, idle));
    uint32_t idle_address = offset_by(runtime, address, offsetof(struct block_counter, idle_lanes));
    CALL(runtime, runtime->add, idle_address, idle.low, idle.high);
    builder_end_if(builder, if_idle);
    builder_end_if(builder, if_full);
    builder_end_function(builder, 0);
}

/* The lane is chosen before any branch, after which the lanes need not run together again. */
static void build_post(struct runtime *runtime)
{
    struct builder *builder = runtime->builder;
    uint32_t given[PARCEL_PARTS] = {runtime->pair_type, runtime->pair_type, runtime->pair_type};
    runtime->post = builder_begin_function(builder, runtime->void_type, given, COUNT_OF(given));
    uint32_t is_full = is_not_zero(runtime, load_parcel(runtime, PARCEL_EXECUTIONS));
    uint32_t empty_lanes = ballot(runtime, BOOL(runtime, LogicalNot, is_full));
    uint32_t empty_count = count_lanes(runtime, empty_lanes),
             are_all_full = BOOL(runtime, IEqual, empty_count, runtime->zero);
    uint32_t lane = load_built_in(runtime, runtime->lane, runtime->uint_type);
    uint32_t first = UINT(runtime, GroupNonUniformBroadcastFirst, runtime->subgroup_scope, lane);
    uint32_t first_empty =
        UINT(runtime, GroupNonUniformBallotFindLSB, runtime->subgroup_scope, empty_lanes);
    uint32_t chosen = UINT(runtime, Select, are_all_full, first, first_empty);
    uint32_t if_all_full = builder_begin_if(builder, are_all_full);
    CALL(runtime, runtime->deliver);
    builder_end_if(builder, if_all_full);
    uint32_t if_chosen = builder_begin_if(builder, BOOL(runtime, IEqual, chosen, lane));
    for (enum parcel_part part = 0; part < PARCEL_PARTS; part++)
        DO(builder, Store, runtime->parcel[part], given[part]);
    builder_end_if(builder, if_chosen);
    builder_end_function(builder, 0);
}

/* It takes a variable's value and a shift, and gives the new value. In a loop the branch is needed
 * in every stage: lavapipe in Mesa 22 goes on adding in lanes that have left, unless a sum ends in
 * an OpPhi. */
static uint32_t build_step(const struct runtime *runtime, bool has_branch)
{
    struct builder *builder = runtime->builder;
    uint32_t given[] = {runtime->pair_type, runtime->uint_type};
    uint32_t function = builder_begin_function(builder, runtime->pair_type, given, COUNT_OF(given));
    uint32_t from_before = builder->label, if_live = has_branch ? begin_if_live(runtime) : 0,
             from_inside = builder->label;
    uint32_t first = runtime->has_subgroups ? one_if(runtime, is_first(runtime)) : runtime->zero;
    uint32_t step = PAIR(runtime, CompositeConstruct, runtime->one, first),
             shifts = PAIR(runtime, CompositeConstruct, given[1], given[1]);
    uint32_t shifted = PAIR(runtime, ShiftLeftLogical, step, shifts),
             sum = PAIR(runtime, IAdd, given[0], shifted);
    if (has_branch) {
        builder_end_if(builder, if_live);
        sum = PAIR(runtime, Phi, given[0], from_before, sum, from_inside);
    }
    builder_end_function(builder, sum);
    return function;
}

static uint32_t subgroup_sum(const struct runtime *runtime, uint32_t value)
{
    return UINT(runtime, GroupNonUniformIAdd, runtime->subgroup_scope, SpvGroupOperationReduce,
                value);
}

static struct wide multiply(const struct runtime *runtime, uint32_t a, uint32_t b)
{
    uint32_t type = builder_type(runtime->builder, SpvOpTypeStruct,
                                 WORDS(runtime->uint_type, runtime->uint_type));
    return halves_of(runtime, VALUE(runtime->builder, UMulExtended, type, a, b));
}

/* The sum of the lanes' counts can pass 32 bits, so their halves are added up apart. */
static struct wide wide_subgroup_sum(const struct runtime *runtime, uint32_t value)
{
    uint32_t bits = constant(runtime, HALF_BITS), low = subgroup_sum(runtime, value);
    uint32_t upper = subgroup_sum(runtime, UINT(runtime, ShiftRightLogical, value, bits));
    uint32_t upper_low = UINT(runtime, ShiftLeftLogical, upper, bits);
    uint32_t carry = one_if_less(runtime, low, upper_low),
             high = UINT(runtime, ShiftRightLogical, upper, bits);
    return (struct wide){low, UINT(runtime, IAdd, high, carry)};
}

/* The lanes of a subgroup must agree on the counter. */
static void add_up(const struct runtime *runtime, uint32_t counter, struct wide own)
{
    if (!runtime->has_subgroups) {
        uint32_t address = address_of(runtime, counter);
        CALL(runtime, runtime->add, address, own.low, runtime->zero);
        return;
    }
    struct wide executions = wide_subgroup_sum(runtime, own.low);
    uint32_t subgroups = subgroup_sum(runtime, own.high);
    uint32_t size = load_built_in(runtime, runtime->subgroup_size, runtime->uint_type);
    struct wide idle = subtract(runtime, multiply(runtime, subgroups, size), executions);
    uint32_t parts[PARCEL_PARTS];
    parts[PARCEL_COUNTER] = PAIR(runtime, CompositeConstruct, counter, runtime->zero);
    parts[PARCEL_EXECUTIONS] = PAIR(runtime, CompositeConstruct, executions.low, executions.high);
    parts[PARCEL_IDLE_LANES] = PAIR(runtime, CompositeConstruct, idle.low, idle.high);
    CALL(runtime, runtime->post, parts[0], parts[1], parts[2]);
}

/* Empties the variable, as the invocation may go on after all. */
static struct wide take(const struct runtime *runtime, uint32_t variable)
{
    uint32_t pair = PAIR(runtime, Load, variable);
    DO(runtime->builder, Store, variable, runtime->zero_pair);
    return halves_of(runtime, pair);
}

/* One group's counts, as they were when a flush began. */
struct group {
    uint32_t first_counter, variable;
    struct wide bits;
    struct wide repeating[GROUP_COUNTERS]; /* zeros for a counter that has only its bits */
};

/* Leaves a bit in the group's variable for each counter that has something to add. */
static void take_group(const struct runtime *runtime, struct group *group)
{
    const struct study *study = runtime->builder->study;
    group->bits = take(runtime, group->variable);
    uint32_t left = group->bits.low;
    for (uint32_t bit = 0; bit < GROUP_COUNTERS && group->first_counter + bit < study->uses.count;
         bit++) {
        if (!study->uses.items[group->first_counter + bit].repeats)
            continue;
        group->repeating[bit] = take(runtime, runtime->variables[group->first_counter + bit]);
        uint32_t mask = constant(runtime, 1U << bit),
                 has_run = BOOL(runtime, INotEqual, group->repeating[bit].low, runtime->zero);
        uint32_t own_bit = UINT(runtime, Select, has_run, mask, runtime->zero);
        left = UINT(runtime, BitwiseOr, left, own_bit);
    }
    uint32_t pair = PAIR(runtime, CompositeConstruct, left, runtime->zero);
    DO(runtime->builder, Store, group->variable, pair);
}

static struct wide own_counts(const struct runtime *runtime, const struct group *group,
                              uint32_t index)
{
    struct wide own = {UINT(runtime, BitFieldUExtract, group->bits.low, index, runtime->one), 0};
    own.high = UINT(runtime, BitFieldUExtract, group->bits.high, index, runtime->one);
    for (uint32_t bit = 0; bit < GROUP_COUNTERS; bit++) {
        if (!group->repeating[bit].low)
            continue;
        uint32_t number = constant(runtime, bit), is_it = BOOL(runtime, IEqual, index, number);
        own.low = UINT(runtime, Select, is_it, group->repeating[bit].low, own.low);
        own.high = UINT(runtime, Select, is_it, group->repeating[bit].high, own.high);
    }
    return own;
}

static void flush_group(const struct runtime *runtime, uint32_t first_counter)
{
    struct builder *builder = runtime->builder;
    struct group group = {.first_counter = first_counter,
                          .variable = runtime->groups[first_counter / GROUP_COUNTERS]};
    take_group(runtime, &group);

    struct built_loop loop = builder_begin_loop(builder);
    uint32_t left = halves_of(runtime, PAIR(runtime, Load, group.variable)).low;
    builder_loop_while(builder, loop, BOOL(runtime, INotEqual, left, runtime->zero));
    uint32_t negated = UINT(runtime, SNegate, left),
             mask = UINT(runtime, BitwiseAnd, left, negated);
    if (runtime->has_subgroups)
        mask = UINT(runtime, GroupNonUniformUMin, runtime->subgroup_scope, SpvGroupOperationReduce,
                    mask);
    uint32_t others = UINT(runtime, Not, mask),
             still_left = UINT(runtime, BitwiseAnd, left, others);
    uint32_t pair = PAIR(runtime, CompositeConstruct, still_left, runtime->zero);
    DO(builder, Store, group.variable, pair);

    uint32_t below = UINT(runtime, ISub, mask, runtime->one),
             index = UINT(runtime, BitCount, below);
    uint32_t base = constant(runtime, first_counter), counter = UINT(runtime, IAdd, base, index);
    add_up(runtime, counter, own_counts(runtime, &group, index));
    builder_end_loop(builder, loop);
}

static void build_flush(struct runtime *runtime)
{
    struct builder *builder = runtime->builder;
    runtime->flush = builder_begin_function(builder, runtime->void_type, NULL, 0);
    uint32_t if_live = begin_if_live(runtime);
    for (uint32_t counter = 0; counter < builder->study->uses.count; counter += GROUP_COUNTERS)
        flush_group(runtime, counter);
    if (runtime->has_subgroups)
        CALL(runtime, runtime->deliver);
    builder_end_if(builder, if_live);
    builder_end_function(builder, 0);
}

static void note_subgroup_size(const struct runtime *runtime)
{
    uint32_t if_first = builder_begin_if(runtime->builder, is_first(runtime));
    uint32_t size = load_built_in(runtime, runtime->subgroup_size, runtime->uint_type);
    update_word(runtime, SpvOpAtomicUMax, pair_constant(runtime, runtime->place.counters), size);
    builder_end_if(runtime->builder, if_first);
}

static void build_entry(struct runtime *runtime)
{
    struct builder *builder = runtime->builder;
    const struct study *study = builder->study;
    runtime->entry = builder_begin_function(builder, runtime->void_type, NULL, 0);
    uint32_t gate_address = pair_constant(runtime, runtime->place.gate);
    uint32_t pointer = VALUE(builder, Bitcast, runtime->word_pointer, gate_address);
    uint32_t gate = UINT(runtime, Load, pointer, SpvMemoryAccessAlignedMask, WORD_BYTES);
    uint32_t live = BOOL(runtime, INotEqual, gate, runtime->zero);
    if (study->request.stage == SHADER_FRAGMENT) {
        /* Not as volatile, which nothing needs this early and which crashes lavapipe in Mesa 22. */
        uint32_t variable = built_in(runtime, SpvBuiltInHelperInvocation, runtime->bool_type);
        uint32_t is_helper = load_built_in(runtime, variable, runtime->bool_type);
        uint32_t is_real = BOOL(runtime, LogicalNot, is_helper);
        live = BOOL(runtime, LogicalAnd, live, is_real);
    }
    DO(builder, Store, runtime->live, live);
    if (study->has_shared_costs && runtime->has_subgroups)
        note_subgroup_size(runtime);
    CALL(runtime, study->entry_function_id);
    CALL(runtime, runtime->flush);
    builder_end_function(builder, 0);
}

static void declare(struct runtime *runtime)
{
    struct builder *builder = runtime->builder;
    runtime->void_type = builder_type(builder, SpvOpTypeVoid, NULL, 0);
    runtime->bool_type = builder_type(builder, SpvOpTypeBool, NULL, 0);
    runtime->uint_type = builder_type(builder, SpvOpTypeInt, WORDS(32, 0));
    runtime->pair_type = builder_type(builder, SpvOpTypeVector, WORDS(runtime->uint_type, 2));
    runtime->word_pointer = builder_type(
        builder, SpvOpTypePointer, WORDS(SpvStorageClassPhysicalStorageBuffer, runtime->uint_type));
    runtime->zero = constant(runtime, 0);
    runtime->one = constant(runtime, 1);
    runtime->zero_pair = pair_constant(runtime, 0);
    /* Vulkan's memory model needs a further feature for the scope of the device. */
    runtime->memory_scope = constant(
        runtime, builder->study->has_vulkan_memory_model ? SpvScopeQueueFamily : SpvScopeDevice);
    runtime->subgroup_scope = constant(runtime, SpvScopeSubgroup);
    runtime->live = builder_variable(
        builder, SpvStorageClassPrivate,
        builder_type(builder, SpvOpTypePointer, WORDS(SpvStorageClassPrivate, runtime->bool_type)),
        0);
    if (runtime->has_subgroups) {
        runtime->lane = built_in(runtime, SpvBuiltInSubgroupLocalInvocationId, runtime->uint_type);
        runtime->subgroup_size = built_in(runtime, SpvBuiltInSubgroupSize, runtime->uint_type);
        for (enum parcel_part part = 0; part < PARCEL_PARTS; part++)
            runtime->parcel[part] = pair_variable(runtime);
    }
    for (size_t counter = 0; counter < builder->study->uses.count; counter++) {
        uint32_t *group = &runtime->groups[counter / GROUP_COUNTERS];
        if (!*group)
            *group = pair_variable(runtime);
        runtime->variables[counter] =
            builder->study->uses.items[counter].repeats ? pair_variable(runtime) : *group;
    }
}

struct runtime runtime_build(struct builder *builder, struct counter_place place)
{
    struct runtime runtime = {
        .builder = builder,
        .place = place,
        .has_subgroups = builder->study->request.has_subgroups,
        .variables = calloc(2 * builder->study->uses.count, sizeof *runtime.variables)};
    if (!runtime.variables) {
        builder->failed = true;
        return runtime;
    }
    runtime.groups = runtime.variables + builder->study->uses.count;
    declare(&runtime);
    build_add(&runtime);
    if (runtime.has_subgroups) {
        build_deliver(&runtime);
        build_post(&runtime);
    }
    runtime.step_in_loop = build_step(&runtime, true);
    runtime.step = builder->study->request.stage == SHADER_FRAGMENT ? runtime.step_in_loop
                                                                    : build_step(&runtime, false);
    build_flush(&runtime);
    build_entry(&runtime);
    return runtime;
}

static void count_block(const struct runtime *runtime, uint32_t counter)
{
    bool repeats = runtime->builder->study->uses.items[counter].repeats;
    uint32_t shift = constant(runtime, repeats ? 0 : counter % GROUP_COUNTERS),
             own = PAIR(runtime, Load, runtime->variables[counter]);
    uint32_t sum =
        PAIR(runtime, FunctionCall, repeats ? runtime->step_in_loop : runtime->step, own, shift);
    DO(runtime->builder, Store, runtime->variables[counter], sum);
}

void runtime_insert(const struct runtime *runtime, const struct insertion *insertion)
{
    struct builder *builder = runtime->builder;
    if (insertion->kind == INSERT_COUNT) {
        count_block(runtime, insertion->counter);
    } else if (insertion->kind != INSERT_NOTHING) {
        CALL(runtime, runtime->flush);
    }
    if (insertion->kind == INSERT_DEMOTE) {
        uint32_t never = bool_constant(runtime, false);
        DO(builder, Store, runtime->live, never);
    }
}
