/* The code that adds an invocation's own counts to the counters in memory. In GLSL it would be:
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
 * That is a real loop, since a copy for each counter takes lavapipe several times as long to
 * compile.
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
#include "core/shader/counting/expressions.h"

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

/* Lavapipe in Mesa 22 gives all of a shader's loops 65,535 rounds together, and then ends ours
 * early. */
static void note_leftovers(const struct runtime *runtime)
{
    uint32_t left = runtime->zero;
    for (size_t counter = 0; counter < runtime->builder->study->uses.count;
         counter += GROUP_COUNTERS) {
        struct wide bits =
            halves_of(runtime, PAIR(runtime, Load, runtime->groups[counter / GROUP_COUNTERS]));
        left = UINT(runtime, BitwiseOr, left, bits.low);
    }
    uint32_t if_left = begin_if_not_zero(runtime, left);
    uint32_t address = pair_constant(runtime, runtime->place.counters +
                                                  offsetof(struct block_counter, idle_lanes));
    update_word(runtime, SpvOpAtomicUMax, address, runtime->one);
    builder_end_if(runtime->builder, if_left);
}

static void build_flush(struct runtime *runtime)
{
    struct builder *builder = runtime->builder;
    runtime->flush = builder_begin_function(builder, runtime->void_type, NULL, 0);
    uint32_t if_live = begin_if_live(runtime);
    for (uint32_t counter = 0; counter < builder->study->uses.count; counter += GROUP_COUNTERS)
        flush_group(runtime, counter);
    note_leftovers(runtime);
    if (runtime->has_subgroups)
        CALL(runtime, runtime->deliver);
    builder_end_if(builder, if_live);
    builder_end_function(builder, 0);
}

/* Each lane adds its own share, so its idle lanes may be negative. The sums still come out right.
 */
static void add_alone(const struct runtime *runtime, uint32_t counter, struct wide own)
{
    uint32_t if_counted = begin_if_not_zero(runtime, own.low),
             address = address_of(runtime, constant(runtime, counter));
    CALL(runtime, runtime->add, address, own.low, runtime->zero);
    if (runtime->has_subgroups) {
        uint32_t size = load_built_in(runtime, runtime->subgroup_size, runtime->uint_type);
        struct wide idle = subtract(runtime, multiply(runtime, own.high, size),
                                    (struct wide){own.low, runtime->zero});
        address = offset_by(runtime, address, offsetof(struct block_counter, idle_lanes));
        CALL(runtime, runtime->add, address, idle.low, idle.high);
    }
    builder_end_if(runtime->builder, if_counted);
}

/* Slow to compile and to run, and only for a driver that limits loops. */
static void build_unrolled_flush(struct runtime *runtime)
{
    struct builder *builder = runtime->builder;
    runtime->unrolled_flush = builder_begin_function(builder, runtime->void_type, NULL, 0);
    uint32_t if_live = begin_if_live(runtime);
    struct group group = {0};
    for (uint32_t counter = 0; counter < builder->study->uses.count; counter++) {
        uint32_t bit = counter % GROUP_COUNTERS;
        if (bit == 0)
            group.bits = take(runtime, runtime->groups[counter / GROUP_COUNTERS]);
        add_alone(runtime, counter,
                  builder->study->uses.items[counter].repeats
                      ? take(runtime, runtime->variables[counter])
                      : own_counts(runtime, &group, constant(runtime, bit)));
    }
    builder_end_if(builder, if_live);
    builder_end_function(builder, 0);
}

void runtime_build_flush(struct runtime *runtime)
{
    build_add(runtime);
    if (runtime->has_subgroups) {
        build_deliver(runtime);
        build_post(runtime);
    }
    build_flush(runtime);
    if (runtime->builder->study->avoids_loops)
        build_unrolled_flush(runtime);
}
