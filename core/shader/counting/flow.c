/* Gives each block of a function its counter.
 *
 * Counting is what costs time, so a block gets a counter of its own only if no other tells as much.
 * These must hold for the subgroups that run it as well as for the invocations:
 *
 *   - A block that is reached only by one plain branch runs as the block before it does.
 *   - A merge block runs as its construct is entered, if there is no other way out of that.
 *   - A function that is called from one place runs as that place does.
 *   - A loop's header runs once on entry, and once for each branch back.
 *
 * So a plain `for` loop costs one counter, and an `if` one for each arm. */
#include "core/shader/counting/study.h"

#define MAX_DEPTH 1023 /* SPIR-V's universal limit on nesting */

struct flow {
    struct study *study;
    const struct function *function;
    uint32_t last_to_visit;
};

static struct basic_block *block_at(const struct flow *flow, uint32_t number)
{
    return &flow->study->basic_blocks.items[number - 1];
}

/* 0, and a fault, for an id that is no label of this function. */
static uint32_t number_of(const struct flow *flow, uint32_t label)
{
    const struct id_facts *facts = facts_of(flow->study, label);
    bool is_ours =
        definition_of(flow->study, label).opcode == SpvOpLabel &&
        facts->place > flow->function->place &&
        facts->place < block_at(flow, (uint32_t)flow->study->basic_blocks.count)->end_place;
    return study_expect(flow->study, is_ours) ? facts->number : 0;
}

/* A block lies in the construct from which it is first seen. */
static void see(struct flow *flow, uint32_t number, uint32_t construct)
{
    struct basic_block *block = number ? block_at(flow, number) : NULL;
    if (!block || block->is_seen)
        return;
    block->is_seen = true;
    block->construct = construct;
    block->depth = construct ? block_at(flow, construct)->depth + 1 : 0;
    block->loop = construct ? block_at(flow, construct)->loop : 0;
    study_expect(flow->study, block->depth <= MAX_DEPTH);
    if (flow->last_to_visit)
        block_at(flow, flow->last_to_visit)->next_to_visit = number;
    flow->last_to_visit = number;
}

static uint32_t innermost_construct(const struct flow *flow, uint32_t number)
{
    return block_at(flow, number)->merge_place ? number : block_at(flow, number)->construct;
}

/* Marks the constructs that a branch leaves early, or all of them if `to` is 0. Returns the one
 * that it stays in, or leaves by its merge block. */
static uint32_t leave(const struct flow *flow, uint32_t from, uint32_t to)
{
    const struct basic_block *target = to ? block_at(flow, to) : &(struct basic_block){0};
    uint32_t construct = innermost_construct(flow, from);
    for (; construct && construct != to && construct != target->merge_of &&
           construct != target->construct;
         construct = block_at(flow, construct)->construct)
        block_at(flow, construct)->is_left_early = true;
    return construct;
}

static void branch(struct flow *flow, uint32_t from, uint32_t label)
{
    uint32_t to = number_of(flow, label);
    if (!to)
        return;
    see(flow, to, innermost_construct(flow, from));
    struct basic_block *target = block_at(flow, to);
    if (leave(flow, from, to) == to) {
        study_expect(flow->study, !target->repeated_from || target->repeated_from == from);
        target->repeated_from = from;
    } else {
        target->entry_count++;
        target->entered_from = from;
    }
}

static void open_construct(struct flow *flow, uint32_t number)
{
    struct basic_block *header = block_at(flow, number);
    struct spirv_instruction merge = instruction_at(flow->study, header->merge_place);
    uint32_t after = number_of(flow, spirv_word(&merge, 1));
    see(flow, after, header->construct);
    if (after)
        block_at(flow, after)->merge_of = number;
    if ((header->is_loop = merge.opcode == SpvOpLoopMerge)) {
        header->loop = number;
        see(flow, number_of(flow, spirv_word(&merge, 2)), number);
    }
}

static void visit(struct flow *flow, uint32_t number)
{
    const struct study *study = flow->study;
    const struct basic_block *block = block_at(flow, number);
    struct spirv_instruction end = instruction_at(study, block->end_place);
    if (block->merge_place)
        open_construct(flow, number);
    if (block->may_end || end.opcode == SpvOpReturn || end.opcode == SpvOpReturnValue)
        leave(flow, number, 0);

    if (end.opcode == SpvOpBranch) {
        branch(flow, number, spirv_word(&end, 1));
    } else if (end.opcode == SpvOpBranchConditional) {
        branch(flow, number, spirv_word(&end, 2));
        branch(flow, number, spirv_word(&end, 3));
    } else if (end.opcode == SpvOpSwitch) {
        struct spirv_instruction selector =
            definition_of(study, facts_of(study, spirv_word(&end, 1))->type);
        uint32_t case_words = spirv_word(&selector, 2) > 32 ? 3 : 2;
        for (uint32_t i = 2; i < end.count; i += case_words)
            branch(flow, number, end.words[i]);
    }
}

static uint32_t last_counter(const struct flow *flow, uint32_t number)
{
    return flow->study->map.blocks.items[block_at(flow, number)->last_block].counter;
}

static bool has_plain_branch(const struct flow *flow, uint32_t number)
{
    return instruction_at(flow->study, block_at(flow, number)->end_place).opcode == SpvOpBranch;
}

/* The counter of the one plain branch that enters it, or 0. Blocks come after those that dominate
 * them, so that has been given by now. */
static uint32_t entry_counter(const struct flow *flow, uint32_t number)
{
    const struct basic_block *block = block_at(flow, number);
    bool is_plain =
        block->entry_count == 1 && !block->merge_of && has_plain_branch(flow, block->entered_from);
    return is_plain ? last_counter(flow, block->entered_from) : 0;
}

/* 0 if it needs its own. */
static uint32_t shared_counter(const struct flow *flow, uint32_t number)
{
    const struct basic_block *block = block_at(flow, number);
    const struct function *function = flow->function;
    if (block->repeated_from)
        return 0;
    if (number == 1)
        return function->call_count == 1
                   ? flow->study->map.blocks.items[function->caller_block].counter
                   : 0;
    if (!block->merge_of)
        return entry_counter(flow, number);
    const struct basic_block *header = block_at(flow, block->merge_of);
    if (header->is_left_early)
        return 0;
    return header->is_loop ? entry_counter(flow, block->merge_of)
                           : last_counter(flow, block->merge_of);
}

static uint32_t new_counter(const struct flow *flow, bool repeats)
{
    struct study *study = flow->study;
    bool is_added = STUDY_PUSH(study, study->uses, (struct counter_use){.repeats = repeats}) &&
                    STUDY_PUSH(study, study->map.counters, (struct mapped_counter){0});
    return is_added ? (uint32_t)study->map.counters.count - 1 : 0;
}

/* A function with one caller lies in that caller's loops. */
static void name_loops(const struct flow *flow, const struct basic_block *block,
                       struct mapped_block *mapped)
{
    const struct function *function = flow->function;
    struct mapped_block caller = function->call_count == 1
                                     ? flow->study->map.blocks.items[function->caller_block]
                                     : (struct mapped_block){0};
    mapped->loop = caller.loop;
    mapped->outer_loop = caller.outer_loop;
    if (!block->loop)
        return;
    const struct basic_block *header = block_at(flow, block->loop);
    uint32_t outer = header->construct ? block_at(flow, header->construct)->loop : 0;
    mapped->loop = header->first_block + 1;
    mapped->outer_loop = outer ? block_at(flow, outer)->first_block + 1 : caller.loop;
}

static void give_counters(const struct flow *flow, uint32_t number)
{
    struct study *study = flow->study;
    const struct basic_block *block = block_at(flow, number);
    bool is_reached = number == 1 || block->entry_count > 0;
    uint32_t shared = is_reached ? shared_counter(flow, number) : 0;
    struct insertion *insertion = &study->insertions.items[block->first_insertion];
    for (uint32_t index = block->first_block; index <= block->last_block; index++, insertion++) {
        while (insertion->kind != INSERT_COUNT)
            insertion++;
        struct mapped_block *mapped = &study->map.blocks.items[index];
        name_loops(flow, block, mapped);
        if (!is_reached || (shared && index == block->first_block)) {
            mapped->counter = shared;
            insertion->kind = INSERT_NOTHING;
        } else {
            mapped->counter = insertion->counter =
                new_counter(flow, block->loop || flow->function->repeats);
        }
    }
}

static void mark_flushes(const struct flow *flow, uint32_t number)
{
    struct study *study = flow->study;
    const struct basic_block *block = block_at(flow, number);
    if (!study->request.has_loop_budget || !block->may_end ||
        !(block->loop || flow->function->repeats))
        return;
    for (size_t i = block->first_insertion;
         i < study->insertions.count && study->insertions.items[i].place <= block->end_place; i++)
        study->insertions.items[i].avoids_loops = study->avoids_loops = true;
}

static void make_header_a_sum(const struct flow *flow, uint32_t number)
{
    struct study *study = flow->study;
    const struct basic_block *header = block_at(flow, number);
    if (!header->repeated_from || !has_plain_branch(flow, header->repeated_from))
        return;
    uint32_t own = study->map.blocks.items[header->first_block].counter;
    uint32_t entries = entry_counter(flow, number),
             returns = last_counter(flow, header->repeated_from);
    if (!entries || !returns || entries >= own || returns == own ||
        study->uses.items[own].is_part || study->map.counters.items[returns].parts[0])
        return;
    study->map.counters.items[own] = (struct mapped_counter){{entries, returns}};
    study->uses.items[returns].is_part = true;
    study->uses.items[own].repeats = false;
    study->insertions.items[header->first_insertion].kind = INSERT_NOTHING;
}

static void note_calls(const struct flow *flow)
{
    struct study *study = flow->study;
    for (size_t i = 0; i < study->calls.count; i++) {
        const struct call *call = &study->calls.items[i];
        struct function *callee = &study->functions.items[call->function];
        callee->call_count++;
        callee->caller_block = call->block;
        callee->repeats |= callee->call_count > 1 || flow->function->repeats ||
                           study->map.blocks.items[call->block].loop;
    }
}

void study_flow(struct study *study, const struct function *function)
{
    struct flow flow = {study, function, 0};
    uint32_t count = (uint32_t)study->basic_blocks.count;
    see(&flow, 1, 0);
    for (uint32_t number = 1; number && !study->note;
         number = block_at(&flow, number)->next_to_visit)
        visit(&flow, number);
    for (uint32_t number = 1; number <= count && !study->note; number++)
        give_counters(&flow, number);
    for (uint32_t number = 1; number <= count && !study->note; number++) {
        make_header_a_sum(&flow, number);
        mark_flushes(&flow, number);
    }
    note_calls(&flow);
}
