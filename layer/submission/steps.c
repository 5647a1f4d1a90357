#include "layer/submission/steps.h"

#include "core/base/order.h"
#include "layer/submission/queue.h"

#include <stdlib.h>

/* What a group needs besides those for its stamps and for its recordings' queries. */
#define OTHER_COMMANDS 9

/* One flight's queries of one kind. Their results are neighbours. */
struct run {
    struct flight *flight;
    const struct query_set *set;
    const struct query_range *first;
    size_t offset_words;
};

static int compare_runs(const void *left, const void *right)
{
    const struct query_range *a = ((const struct run *)left)->first;
    const struct query_range *b = ((const struct run *)right)->first;
    if (a->kind != b->kind)
        return compare_numbers(a->kind, b->kind);
    if (a->first.pool != b->first.pool)
        return compare_numbers(HANDLE_KEY(a->first.pool), HANDLE_KEY(b->first.pool));
    return compare_numbers(a->first.query, b->first.query);
}

/* Lists the runs in the order of their queries, and makes room for the group's commands. */
static bool list_runs(struct steps *steps, struct submission *submission, const struct group *group)
{
    size_t commands = OTHER_COMMANDS + group->end_stamp;
    steps->runs.count = 0;
    for (size_t i = group->own_flight; i < submission->flights.count; i++) {
        struct flight *flight = &submission->flights.items[i];
        if (!flight->recording || !(flight->reset || flight->copied))
            continue;
        const struct query_set *set = &flight->recording->queries;
        commands += set->pieces.count + set->ranges.count;
        const struct query_range *range = set->ranges.items;
        for (unsigned left = set->kinds; left; range++) {
            if ((left >> range->kind & 1) &&
                !ARRAY_PUSH(steps->runs, (struct run){flight, set, range, 0}))
                return false;
            left &= ~(1U << range->kind);
        }
    }
    if (steps->runs.count > 1)
        qsort(steps->runs.items, steps->runs.count, sizeof(struct run), compare_runs);
    return ARRAY_RESERVE(steps->commands, commands);
}

/* Results lie in the order of their queries, so that neighbours can be copied together. */
static void lay_out(struct steps *steps, size_t group_start_words)
{
    for (size_t i = 0; i < steps->runs.count; i++) {
        struct run *run = &steps->runs.items[i];
        struct flight *flight = run->flight;
        enum query_kind kind = run->first->kind;
        if (!flight->copied)
            continue;
        run->offset_words = steps->result_words;
        steps->result_words += run->set->tallies[kind].result_count * query_words(kind);
        /* The other kinds are found from the timestamps, which come first. */
        if (kind == QUERY_STAMP)
            flight->offset_words = run->offset_words;
        else if (!(run->set->kinds & 1U << QUERY_STAMP))
            flight->offset_words = group_start_words;
        flight->offsets_words[kind] = (uint32_t)(run->offset_words - flight->offset_words);
    }
}

static void add(struct steps *steps, struct own_command command)
{
    steps->commands.items[steps->commands.count++] = command;
}

static void add_stamp(struct steps *steps, enum own_verb verb, struct query_slot slot)
{
    add(steps, (struct own_command){.verb = verb, .pool = slot.pool, .first = slot.query});
}

/* Lengthens the last command instead, if this one goes on from it. */
static void add_or_join(struct steps *steps, struct own_command command)
{
    struct own_command *last = &steps->commands.items[steps->commands.count - 1];
    size_t words = command.verb == VERB_RESET ? 0 : last->count * query_words(command.kind);
    if (last->pool == command.pool && last->verb == command.verb &&
        last->first + last->count == command.first &&
        last->offset_words + words == command.offset_words)
        last->count += command.count;
    else
        add(steps, command);
}

static void end_step(struct steps *steps)
{
    steps->commands.items[steps->commands.count - 1].ends_buffer = true;
    steps->count++;
}

static void add_resets(struct steps *steps)
{
    for (const struct run *run = steps->runs.items; run < steps->runs.items + steps->runs.count;
         run++) {
        for (size_t i = 0; run->flight->reset && i < run->set->pieces.count; i++) {
            const struct query_piece *piece = &run->set->pieces.items[i];
            if (piece->chunk->kind == run->first->kind)
                add_or_join(steps, (struct own_command){.verb = VERB_RESET,
                                                        .pool = piece->chunk->pool,
                                                        .first = piece->first,
                                                        .count = piece->count});
        }
    }
}

/* Returns whether it passed over any that are for the other verb. */
static bool add_copies(struct steps *steps, enum own_verb verb)
{
    bool has_others = false;
    for (const struct run *run = steps->runs.items; run < steps->runs.items + steps->runs.count;
         run++) {
        const struct query_range *end = run->set->ranges.items + run->set->ranges.count;
        for (const struct query_range *range = run->first; run->flight->copied && range < end;
             range++) {
            size_t offset_words =
                run->offset_words + range->first.number * query_words(range->kind);
            if (range->may_stay_unwritten != (verb == VERB_COPY_UNWAITED))
                has_others = true;
            else if (range->kind == run->first->kind)
                add_or_join(steps, (struct own_command){.verb = verb,
                                                        .kind = range->kind,
                                                        .pool = range->first.pool,
                                                        .first = range->first.query,
                                                        .count = range->count,
                                                        .offset_words = (uint32_t)offset_words});
        }
    }
    return has_others;
}

static void add_own_reset(struct steps *steps, const struct queue *queue, uint64_t batch,
                          uint32_t first_stamp, uint32_t end_stamp)
{
    struct query_slot first = own_stamps_slot(&queue->own_stamps, batch, first_stamp);
    add(steps, (struct own_command){.verb = VERB_RESET,
                                    .pool = first.pool,
                                    .first = first.query,
                                    .count = end_stamp * queue->family->device->stamp_repeats -
                                             first.number});
}

static void add_first_step(struct steps *steps, const struct queue *queue,
                           const struct group *group)
{
    if (!queue->family->on_host) {
        if (group->first_stamp != OWN_AFTER_COPIES)
            add_own_reset(steps, queue, group->batch, 0, OWN_RESET_AHEAD);
        add_stamp(steps, VERB_STAMP,
                  own_stamps_slot(&queue->own_stamps, group->batch, OWN_BEFORE_RESETS));
        if (group->end_stamp > OWN_RESET_AHEAD)
            add_own_reset(steps, queue, group->batch, OWN_RESET_AHEAD, group->end_stamp);
        add_resets(steps);
    }
    add_stamp(steps, VERB_STAMP, group->stamps[OWN_START]);
    /* Work that began before a group's first timestamp would be in no lap. Little overlap is lost,
     * as the copy before has waited for the earlier work. */
    if (queue->family->device->quirks & QUIRK_EAGER_WORK)
        add(steps, (struct own_command){.verb = VERB_HOLD_WORK});
    end_step(steps);
}

static void add_last_commands(struct steps *steps, const struct queue *queue,
                              const struct group *group, size_t start_words, uint32_t own_queries)
{
    const struct own_stamps *own = &queue->own_stamps;
    /* The results' last use is over, but validation beneath us loses track of that once a batch has
     * waited before its signal. */
    if (queue->has_waited_before_signal)
        add(steps, (struct own_command){.verb = VERB_FOLLOW_COPIES});
    struct query_slot first = own_stamps_slot(own, group->batch, group->first_stamp);
    add(steps,
        (struct own_command){
            .verb = VERB_COPY,
            .kind = QUERY_STAMP,
            .pool = first.pool,
            .first = first.query,
            .count = own_queries - first.number,
            .offset_words = (uint32_t)(start_words + first.number * query_words(QUERY_STAMP))});
    /* Queries that may never be written cannot be waited for. They are copied last, when the waits
     * for the others have given them time to arrive. */
    if (add_copies(steps, VERB_COPY))
        add_copies(steps, VERB_COPY_UNWAITED);
    add(steps, (struct own_command){.verb = VERB_SHOW_RESULTS});
    uint64_t next_batch = group->batch + group->ends_batch;
    add_own_reset(steps, queue, next_batch, 0, OWN_RESET_AHEAD);
    add_stamp(steps, VERB_STAMP, own_stamps_slot(own, next_batch, OWN_AFTER_COPIES));
}

bool steps_add_group(struct steps *steps, struct submission *submission, const struct group *group)
{
    const struct queue *queue = submission->queue;
    bool copies = !queue->family->on_host;
    if (!list_runs(steps, submission, group))
        return false;
    size_t start_words = steps->result_words;
    uint32_t repeats = queue->family->device->stamp_repeats;
    uint32_t own_queries = copies ? group->end_stamp * repeats : 0;
    submission->flights.items[group->own_flight].offset_words = start_words;
    submission->own_stamps += copies ? own_queries - group->first_stamp * repeats : 0;
    steps->result_words += own_queries * query_words(QUERY_STAMP);
    lay_out(steps, start_words);

    add_first_step(steps, queue, group);
    for (uint32_t i = OWN_START + 1; i < group->end_stamp; i++) {
        add_stamp(steps, VERB_STAMP_AFTER_WORK, group->stamps[i]);
        if (i + group->ends_with_stamp < group->end_stamp)
            end_step(steps);
    }
    if (copies)
        add_last_commands(steps, queue, group, start_words, own_queries);
    if (copies || group->ends_with_stamp)
        end_step(steps);
    return true;
}

bool steps_record(const struct steps *steps, struct submission *submission, struct entry *entries,
                  uint64_t now_ns)
{
    struct queue *queue = submission->queue;
    const struct own_command *next = steps->commands.items;
    struct kit *kit = kit_take(queue, &(struct kit_order){next, steps->commands.count, steps->count,
                                                          steps->result_words, now_ns});
    submission->kit = kit;
    if (kit)
        submission->results = kit->results;
    else if (!readback_take(queue->family, steps->result_words, &submission->results))
        return false;
    for (size_t step = 0; step < steps->count; entries++) {
        if (entries->source != ENTRY_STEP)
            continue;
        entries->handle = kit ? kit->handles[step] : own_buffers_take(queue);
        if (!kit && !(entries->handle &&
                      (next = own_commands_record(queue->family, entries->handle,
                                                  VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, next,
                                                  &submission->results))))
            return false;
        step++;
    }
    return true;
}

void steps_free(struct steps *steps)
{
    ARRAY_FREE(steps->commands);
    ARRAY_FREE(steps->runs);
}
