/* plan.h has a sketch of what is added to a batch, and explains groups, steps, flights and gaps. */
#include "layer/submission/plan.h"

#include "layer/recording/command_buffer.h"
#include "layer/submission/queue.h"
#include "layer/submission/spare_resets.h"
#include "layer/submission/steps.h"

#define ARENA_WORDS 8192
#define RESERVED_ENTRIES 1024

/* Whether a pass is suspended between two command buffers. */
enum gap {
    GAP_CLOSED,
    GAP_OPEN,
    GAP_UNKNOWN,
};

struct plan {
    struct queue *queue;
    struct plan_memory *memory;
    struct submission *submission;
    struct omissions omissions;
    size_t waits;

    /* The batch in hand. */
    enum note void_note;
    bool seen_done_early;
    struct batch_place place;

    /* The group in hand. */
    struct group group;
    uint64_t group_number;  /* among those of its family */
    uint32_t outline_start; /* in the submission's outline */
};

bool plan_memory_init(struct plan_memory *memory)
{
    memory->arena.buffer = malloc(ARENA_WORDS * sizeof(uint64_t));
    memory->arena.buffer_words = ARENA_WORDS;
    return memory->arena.buffer && ARRAY_RESERVE(memory->entries, RESERVED_ENTRIES);
}

void plan_memory_free(struct plan_memory *memory)
{
    arena_reset(&memory->arena);
    free(memory->arena.buffer);
    ARRAY_FREE(memory->entries);
    groups_free(&memory->groups);
}

static bool is_measured(const struct plan *plan)
{
    return plan->submission && plan->void_note == NOTE_NONE;
}

static bool is_outlined(const struct plan *plan)
{
    return is_measured(plan) && plan->omissions.timers != NOTE_NONE;
}

static inline bool add_flight(struct plan *plan, struct recording *recording,
                              struct execution execution)
{
    struct submission *submission = plan->submission;
    if (!ARRAY_RESERVE(submission->flights, 1) || !ARRAY_PUSH(submission->executions, execution))
        return false;
    struct flight *flight = &submission->flights.items[submission->flights.count++];
    flight->recording = recording;
    flight->reset = flight->copied = flight->is_own = false;
    if (recording)
        recording_hold(recording);
    return true;
}

static inline bool add_slice(struct plan *plan, uint32_t execution, uint32_t first, uint32_t end)
{
    return first == end ||
           ARRAY_PUSH(plan->submission->slices, (struct slice){execution, first, end});
}

/* A stretch of a recording of the program's. */
static bool add_events(struct plan *plan, uint32_t execution, uint32_t first, uint32_t end)
{
    if (!is_outlined(plan))
        return add_slice(plan, execution, first, end);
    return outline_add(&plan->memory->outline, plan->submission->executions.items[execution].list,
                       first, end);
}

static bool add_stranded_resets(struct plan *plan)
{
    struct recording *stranded = plan->queue->family->recordings.stranded;
    if (stranded && is_measured(plan) && query_store_resets_pools(plan->queue->family))
        return false;
    for (; stranded && plan->void_note != NOTE_PROTECTED; stranded = stranded->next)
        if (!spare_resets_add(plan->memory, &plan->place, stranded, true))
            return false;
    return true;
}

/* Detects a race. If the recording last ran on another queue, the program may have seen it finish
 * before our copy of its results ran. The reset for this execution can then overtake that copy. */
static void count_use(struct plan *plan, struct recording_use *use)
{
    use->count++;
    if (use->queue != plan->queue && use->seen_done_early && use->copies_in_flight > 0)
        use->raced_through = use->count;
    /* Reached twice through simultaneous-use secondaries, with no reset between. */
    if (is_measured(plan) && use->group == plan->group_number)
        use->raced_through = use->count;
    use->queue = plan->queue;
    use->seen_done_early = plan->seen_done_early;
    use->ever_seen_done_early |= plan->seen_done_early;
    use->group = plan->group_number;
}

/* `flight` is NULL if there is no submission. */
static bool prepare_queries(struct plan *plan, struct recording *recording, struct flight *flight,
                            bool wanted)
{
    struct recording_use *use = &recording->use;
    bool may_be_in_use = use->ever_seen_done_early || recording->stranded;
    count_use(plan, use);
    if (flight) {
        flight->use = use->count;
        flight->copied = wanted;
        use->copies_in_flight += wanted;
    }
    if (recording->family->on_host) {
        family_read_on_host(recording, NULL); /* it is submitted again, so it has finished */
        query_set_reset_on_host(&recording->queries, recording->family->device);
    } else if (flight && is_measured(plan)) {
        flight->reset = true;
    } else {
        return spare_resets_add(plan->memory, &plan->place, recording, may_be_in_use);
    }
    return true;
}

static const struct event_list *unseen_events(bool primary)
{
    static const struct event events[] = {
        {.type = EVENT_UNSEEN, .note = NOTE_OUT_OF_RESOURCES, .flags = EVENT_KEEPS_LABELS},
        {.type = EVENT_UNSEEN, .note = NOTE_OUT_OF_RESOURCES},
    };
    static const struct event_list lists[] = {
        {.events = {(struct event *)&events[0], 1, 1}},
        {.events = {(struct event *)&events[1], 1, 1}},
    };
    return &lists[primary];
}

/* Adds a recording and the secondaries in it. If it is not `replayed`, they are only reset. */
static bool add_recording(struct plan *plan, struct recording *recording, bool primary,
                          bool replayed)
{
    bool whole = recording && !recording->broken;
    struct execution execution = {
        .list = whole ? &recording->list : unseen_events(primary),
        .void_note = is_measured(plan) && (!whole || recording->stranded) ? NOTE_OUT_OF_RESOURCES
                                                                          : plan->void_note,
        .primary = primary,
    };
    uint32_t index = 0;
    if (plan->submission) {
        index = (uint32_t)plan->submission->flights.count;
        if (!add_flight(plan, recording, execution))
            return false;
    }
    if (recording && !query_set_is_empty(&recording->queries) &&
        !prepare_queries(plan, recording,
                         plan->submission ? &plan->submission->flights.items[index] : NULL,
                         replayed && execution.void_note == NOTE_NONE && !is_outlined(plan)))
        return false;
    if ((!recording || recording->hides_children) && !add_stranded_resets(plan))
        return false;

    uint32_t position = 0;
    for (size_t i = 0; recording && i < recording->children.count; i++) {
        const struct recording_child *child = &recording->children.items[i];
        if (replayed && whole) {
            if (!add_events(plan, index, position, child->event_position))
                return false;
            position = child->event_position;
        }
        if (!add_recording(plan, child->recording, false, replayed && whole))
            return false;
    }
    return !replayed || add_events(plan, index, position, (uint32_t)execution.list->events.count);
}

/* Adds a timestamp to the group, and puts it next in the replay's order, after those from `first`
 * on. */
static inline bool add_own_stamp(struct plan *plan, uint32_t first)
{
    return add_slice(plan, plan->group.own_flight, first, ++plan->group.end_stamp);
}

static inline bool add_step(struct plan *plan)
{
    plan->group.step_count++;
    return ARRAY_PUSH(plan->memory->entries, (struct entry){VK_NULL_HANDLE, ENTRY_STEP});
}

static bool add_own_flight(struct plan *plan)
{
    struct family *family = plan->queue->family;
    struct own_stamps *stamps = &plan->queue->own_stamps;
    struct recording *own = NULL;
    if (family->on_host ? !(own = recording_create(family))
                        : !stamps->pool && !(stamps->pool = query_store_own_pool(family)))
        return false;
    bool added =
        add_flight(plan, own, (struct execution){.list = &stamps->list, .void_note = NOTE_NONE});
    recording_release(own);
    return added;
}

static bool begin_group(struct plan *plan)
{
    struct family *family = plan->queue->family;
    struct group *group = &plan->group;
    plan->group_number = atomic_fetch_add_explicit(&family->groups, 1, memory_order_relaxed) + 1;
    group->own_flight = (uint32_t)plan->submission->flights.count;
    bool follows_group = group->batch > 0 || plan->memory->groups.list.count > 0;
    group->first_stamp = family->on_host ? OWN_START
                         : follows_group ? OWN_AFTER_COPIES
                                         : OWN_BEFORE_RESETS;
    group->end_stamp = OWN_START;
    group->step_count = 0;
    if (is_outlined(plan)) {
        plan->outline_start = (uint32_t)plan->submission->outline.events.count;
        outline_begin(&plan->memory->outline, &plan->submission->outline, plan->omissions.timers);
    }
    return add_own_flight(plan) && add_own_stamp(plan, group->first_stamp) && add_step(plan);
}

static bool add_outline(struct plan *plan)
{
    struct submission *submission = plan->submission;
    uint32_t index = (uint32_t)submission->flights.count;
    return outline_end(&plan->memory->outline) &&
           add_flight(plan, NULL,
                      (struct execution){.list = &submission->outline, .void_note = NOTE_NONE}) &&
           add_slice(plan, index, plan->outline_start, (uint32_t)submission->outline.events.count);
}

static bool take_host_stamps(struct plan *plan, struct flight *own)
{
    struct family *family = plan->queue->family;
    uint32_t queries = (plan->group.end_stamp - OWN_START) * family->device->stamp_repeats;
    if (!query_set_take(&own->recording->queries, family, QUERY_STAMP, queries, 1,
                        &plan->group.start))
        return false;
    query_set_finish(&own->recording->queries, family->device);
    return prepare_queries(plan, own->recording, own, true);
}

static bool end_group(struct plan *plan, bool stamps, bool ends_batch)
{
    struct group *group = &plan->group;
    group->ends_batch = ends_batch;
    bool ends_with_stamp = stamps || is_outlined(plan);
    if ((is_outlined(plan) && !add_outline(plan)) ||
        (ends_with_stamp && !add_own_stamp(plan, group->end_stamp)) ||
        ((ends_with_stamp || !plan->queue->family->on_host) && !add_step(plan)))
        return false;
    struct flight *own = &plan->submission->flights.items[group->own_flight];
    own->is_own = true;
    own->copied = !own->recording;
    bool added = (!own->recording || take_host_stamps(plan, own)) &&
                 groups_add(&plan->memory->groups, plan->submission, group);
    group->batch += ends_batch;
    return added;
}

static bool is_in_group(const struct plan *plan, const struct recording *recording)
{
    if (!recording)
        return false;
    if (!query_set_is_empty(&recording->queries) && recording->use.group == plan->group_number)
        return true;
    for (size_t i = 0; i < recording->children.count; i++)
        if (is_in_group(plan, recording->children.items[i].recording))
            return true;
    return false;
}

/* Adds what must come before a command buffer, in a place where something may. */
static bool add_between(struct plan *plan, const struct command_buffer *cb, bool pending)
{
    struct group *group = &plan->group;
    bool stamps = pending && !is_outlined(plan);
    if ((cb && is_in_group(plan, cb->recording)) ||
        (stamps && group->end_stamp + 1 == OWN_STAMP_COUNT))
        return end_group(plan, pending, false) && begin_group(plan);
    return !stamps || (add_own_stamp(plan, group->end_stamp) && add_step(plan));
}

static enum gap gap_after(enum gap before, const struct command_buffer *cb)
{
    if (!cb || cb->state.shapeless)
        return GAP_UNKNOWN;
    if (cb->state.opening == OPENS_WITH_NOTHING)
        return before;
    return cb->state.suspended ? GAP_OPEN : GAP_CLOSED;
}

static bool may_add_before(enum gap gap, const struct command_buffer *cb)
{
    return gap == GAP_CLOSED || (cb && !cb->state.shapeless && cb->state.opening == OPENS_AFRESH);
}

static bool is_pending_after(bool before, const struct command_buffer *cb)
{
    if (!cb || !cb->recording || cb->recording->broken || cb->state.pending)
        return true;
    return before && cb->state.opening == OPENS_WITH_NOTHING;
}

static void add_record_times(struct batch *batch, const struct recording *recording)
{
    if (recording->stopwatch.first_ns < batch->record_start_ns)
        batch->record_start_ns = recording->stopwatch.first_ns;
    if (batch->record_end_ns == TIME_UNKNOWN || recording->stopwatch.last_ns > batch->record_end_ns)
        batch->record_end_ns = recording->stopwatch.last_ns;
}

/* How many of the batch's buffers the program may know to be done before the batch is. That matters
 * only if they can go to another queue next. */
static uint32_t count_seen_early(const struct plan *plan, const struct submit_call *call,
                                 uint32_t number, const struct batch_view *view)
{
    uint32_t count = plan->queue->family->queue_count > 1 ? view->command_buffers : 0;
    for (; count > 0 && !view->signals_early; count--) {
        const struct command_buffer *cb =
            command_buffer_find(submit_call_command_buffer(call, number, count - 1));
        if (cb && cb->state.sets_events)
            break;
    }
    return count;
}

static bool add_command_buffers(struct plan *plan, const struct submit_call *call, uint32_t number,
                                const struct batch_view *view, struct batch *batch)
{
    bool sees_inside = plan->queue->family->device->settings.detail != DETAIL_SUBMIT;
    enum gap gap = GAP_CLOSED;
    bool pending = false;
    uint32_t seen_early = count_seen_early(plan, call, number, view);
    if (is_measured(plan) && !begin_group(plan))
        return false;
    for (uint32_t i = 0; i < view->command_buffers; i++) {
        VkCommandBuffer handle = submit_call_command_buffer(call, number, i);
        const struct command_buffer *cb = sees_inside ? command_buffer_find(handle) : NULL;
        if (may_add_before(gap, cb)) {
            if (is_measured(plan) && !add_between(plan, cb, pending))
                return false;
            pending = false;
            plan->place.last_closed_gap = plan->memory->entries.count;
        }
        plan->seen_done_early = i < seen_early;
        if (!ARRAY_PUSH(plan->memory->entries, (struct entry){handle, i}) ||
            (sees_inside &&
             !add_recording(plan, cb ? cb->recording : NULL, true, plan->submission)))
            return false;
        if (cb && cb->recording)
            add_record_times(batch, cb->recording);
        gap = gap_after(gap, cb);
        pending = is_pending_after(pending, cb);
    }
    return !is_measured(plan) || end_group(plan, pending, true);
}

static enum note why_unmeasured(const struct plan *plan, const struct batch_view *view)
{
    if (view->is_protected)
        return NOTE_PROTECTED;
    if (plan->queue->family->void_note != NOTE_NONE)
        return plan->queue->family->void_note;
    return view->is_rigid ? NOTE_NO_LEGAL_TIMESTAMP : plan->omissions.times;
}

static bool plan_batch(struct plan *plan, const struct submit_call *call, uint32_t number)
{
    struct submission *submission = plan->submission;
    struct batch_view view = submit_call_view(call, number);
    plan->void_note = why_unmeasured(plan, &view);
    plan->place.first_entry = plan->place.last_closed_gap = plan->memory->entries.count;
    struct batch batch = {
        .command_buffers = view.command_buffers,
        .wait_semaphores = view.wait_semaphores,
        .signal_semaphores = view.signal_semaphores,
        .record_start_ns = TIME_UNKNOWN,
        .record_end_ns = TIME_UNKNOWN,
        .void_note = plan->void_note,
        .shed_note = is_outlined(plan) ? plan->omissions.timers : NOTE_NONE,
        .first_execution = submission ? (uint32_t)submission->executions.count : 0,
        .first_slice = submission ? (uint32_t)submission->slices.count : 0,
    };
    if (view.command_buffers > 0 && !add_command_buffers(plan, call, number, &view, &batch))
        return false;
    if (!submission)
        return true;
    batch.end_execution = (uint32_t)submission->executions.count;
    batch.end_slice = (uint32_t)submission->slices.count;
    submission->added_command_buffers +=
        plan->memory->entries.count - plan->place.first_entry - view.command_buffers;
    plan->waits += view.wait_semaphores;
    return ARRAY_PUSH(submission->batches, batch) &&
           ARRAY_RESERVE(submission->waits, plan->waits) &&
           ARRAY_RESERVE(submission->open_waits, plan->waits);
}

/* The resets come before the program's own commands, so nothing needs these once they are recorded.
 */
static void release_outlined(struct submission *submission)
{
    for (size_t i = 0; i < submission->batches.count; i++) {
        const struct batch *batch = &submission->batches.items[i];
        for (uint32_t index = batch->first_execution;
             batch->shed_note != NOTE_NONE && index < batch->end_execution; index++) {
            struct flight *flight = &submission->flights.items[index];
            if (!flight->copied) {
                recording_release(flight->recording);
                flight->recording = NULL;
            }
        }
    }
}

/* Gets the submission room for its results, and gives each step's entry a command buffer. */
static bool fill_steps(struct queue *queue, struct submission *submission)
{
    const struct groups *groups = &queue->plan_memory.groups;
    const struct kit *kit = kit_take(queue, groups);
    if (kit)
        submission->results = kit->results;
    else if (!readback_take(queue->family, groups->result_words, &submission->results))
        return false;
    struct entry *entry = queue->plan_memory.entries.items;
    for (size_t i = 0; i < groups->list.count; i++) {
        const struct group *group = &groups->list.items[i];
        for (uint32_t step = 0; step < group->step_count; step++, entry++) {
            while (entry->source != ENTRY_STEP)
                entry++;
            entry->handle = kit ? kit->handles[step] : own_buffers_take(queue);
            if (!kit && !(entry->handle && step_record(queue, groups, group, step, entry->handle,
                                                       VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
                                                       &submission->results)))
                return false;
        }
    }
    return true;
}

bool plan_call(struct queue *queue, const struct submit_call *call, struct submission *submission,
               struct omissions omissions, struct submit_call *rewritten)
{
    struct plan_memory *memory = &queue->plan_memory;
    struct plan plan = {.queue = queue,
                        .memory = memory,
                        .submission = submission,
                        .omissions = omissions,
                        .group.batch = queue->own_stamps.batches};
    arena_reset(&memory->arena);
    memory->entries.count = 0;
    groups_clear(&memory->groups);
    own_buffers_begin(queue);
    uint32_t *entry_counts = arena_take(&memory->arena, call->count, sizeof *entry_counts);
    if (!entry_counts || !submit_call_begin_copy(rewritten, call, &memory->arena))
        return false;
    for (uint32_t i = 0; i < call->count; i++) {
        if (!plan_batch(&plan, call, i))
            return false;
        entry_counts[i] = (uint32_t)(memory->entries.count - plan.place.first_entry);
    }
    struct entry *entries = memory->entries.items;
    bool has_steps = memory->groups.list.count > 0;
    if (has_steps && !fill_steps(queue, submission))
        return false;
    for (uint32_t i = 0; i < call->count; entries += entry_counts[i++])
        if (!submit_call_copy_batch(rewritten, call, i, entries, entry_counts[i],
                                    queue->family->device->strips_frame_boundary, &memory->arena))
            return false;
    if (has_steps && omissions.timers != NOTE_NONE)
        release_outlined(submission);
    return !has_steps || finish_arrange(submission, rewritten, &memory->arena);
}

void plan_was_submitted(struct submission *submission, const struct submit_call *rewritten)
{
    struct queue *queue = submission->queue;
    finish_follow(submission, rewritten);
    own_buffers_submitted(submission);
    const struct groups *groups = &queue->plan_memory.groups;
    queue->own_stamps.batches = groups->list.items[groups->list.count - 1].batch + 1;
}
