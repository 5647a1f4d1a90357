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
 * shares a pair. `flush` adds them up, before every way that the invocation can end; see flush.c.
 */
#include "core/shader/counting/expressions.h"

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
    runtime.step_in_loop = build_step(&runtime, true);
    runtime.step = builder->study->request.stage == SHADER_FRAGMENT ? runtime.step_in_loop
                                                                    : build_step(&runtime, false);
    runtime_build_flush(&runtime);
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
        CALL(runtime, insertion->avoids_loops ? runtime->unrolled_flush : runtime->flush);
    }
    if (insertion->kind == INSERT_DEMOTE) {
        uint32_t never = bool_constant(runtime, false);
        DO(builder, Store, runtime->live, never);
    }
}
