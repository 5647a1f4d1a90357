/* plan.h has a sketch of what is added to a batch, and explains groups, steps, flights and gaps. */
#include "layer/submission/plan.h"

#include "layer/recording/command_buffer.h"
#include "layer/submission/queue.h"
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
    size_t result_words, waits;

    /* The batch in hand. */
    enum note void_note;
    bool seen_done_early;
    size_t last_closed_gap; /* in the entries */

    /* The group in hand. */
    uint64_t group;
    uint32_t own_flight; /* its first, which holds the timestamps in our command buffers */
    uint32_t own_events_sliced;
    size_t first_step;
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
    ARRAY_FREE(memory->steps);
}

static bool is_measured(const struct plan *plan)
{
    return plan->submission && plan->void_note == NOTE_NONE;
}

static bool is_outlined(const struct plan *plan)
{
    return is_measured(plan) && plan->omissions.timers != NOTE_NONE;
}

static struct recording *own_recording(const struct plan *plan)
{
    return plan->submission->flights.items[plan->own_flight].recording;
}

static bool add_flight(struct plan *plan, struct recording *recording, struct execution execution)
{
    struct submission *submission = plan->submission;
    if (!ARRAY_RESERVE(submission->flights, 1) || !ARRAY_PUSH(submission->executions, execution))
        return false;
    submission->flights.items[submission->flights.count++] =
        (struct flight){.recording = recording};
    if (recording)
        recording_hold(recording);
    return true;
}

static bool add_slice(struct plan *plan, uint32_t execution, uint32_t first, uint32_t end)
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

static bool add_spare_reset(struct plan *plan, struct query_chunk *chunk)
{
    VkCommandBuffer spare = query_store_spare_reset(plan->queue->family, chunk);
    if (!spare)
        return false;
    size_t gap = plan->last_closed_gap;
    if (gap > 0 && plan->memory->entries.items[gap - 1].handle == spare)
        return true;
    if (!ARRAY_RESERVE(plan->memory->entries, 1))
        return false;
    struct entry *place = plan->memory->entries.items + plan->last_closed_gap++;
    size_t after = ++plan->memory->entries.count - plan->last_closed_gap;
    memmove(place + 1, place, after * sizeof *place);
    *place = (struct entry){spare, ENTRY_OURS};
    return true;
}

static bool add_stranded_resets(struct plan *plan)
{
    struct query_chunk *chunk = plan->queue->family->queries.stranded;
    if (chunk && is_measured(plan) && query_store_shares_spares(plan->queue->family))
        return false;
    for (; chunk && plan->void_note != NOTE_PROTECTED; chunk = chunk->next_stranded)
        if (!add_spare_reset(plan, chunk))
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
    if (is_measured(plan) && use->group == plan->group)
        use->raced_through = use->count;
    use->queue = plan->queue;
    use->seen_done_early = plan->seen_done_early;
    use->group = plan->group;
}

static void want_results(struct plan *plan, struct flight *flight)
{
    flight->copied = true;
    flight->recording->use.copies_in_flight++;
    flight->offset_words = plan->result_words;
    plan->result_words += flight->recording->queries.result_words;
}

/* `flight` is NULL if there is no submission. */
static bool prepare_queries(struct plan *plan, struct recording *recording, struct flight *flight,
                            bool wanted)
{
    count_use(plan, &recording->use);
    if (flight)
        flight->use = recording->use.count;
    if (flight && wanted)
        want_results(plan, flight);

    if (recording->family->on_host) {
        family_read_on_host(recording,
                            NULL); /* the recording is submitted again, so it has finished */
        query_set_reset(&recording->queries, recording->family->device, VK_NULL_HANDLE);
    } else if (flight && is_measured(plan)) {
        flight->reset = true;
    } else {
        for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
            for (struct query_chunk *chunk = recording->queries.chunks[kind]; chunk;
                 chunk = chunk->next)
                if (!add_spare_reset(plan, chunk))
                    return false;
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

static bool add_own_stamp(struct recording *own, enum event_type type, struct query_slot *slot)
{
    return query_set_take(&own->queries, own->family, QUERY_STAMP, 1, slot) &&
           ARRAY_PUSH(own->list.events, (struct event){.type = type, .query = slot->number});
}

/* Puts the events that the group's own recording has gained next in the replay's order. */
static bool slice_own_events(struct plan *plan)
{
    uint32_t first = plan->own_events_sliced;
    plan->own_events_sliced = (uint32_t)own_recording(plan)->list.events.count;
    return add_slice(plan, plan->own_flight, first, plan->own_events_sliced);
}

static bool add_step(struct plan *plan, struct step step)
{
    step.handle = own_buffers_take(plan->queue);
    enum event_type type = step.resets ? EVENT_START : EVENT_STAMP;
    return step.handle && (!step.stamps || add_own_stamp(own_recording(plan), type, &step.stamp)) &&
           slice_own_events(plan) && ARRAY_PUSH(plan->memory->steps, step) &&
           ARRAY_PUSH(plan->memory->entries, (struct entry){step.handle, ENTRY_OURS});
}

static struct recording *create_own(struct plan *plan)
{
    struct recording *own = recording_create(plan->queue->family);
    if (own)
        own->queries.ours = true;
    return own;
}

/* The outer timestamp comes before the group's other resets, so its chunk needs one of its own. */
static bool add_outer_stamp(struct recording *own, enum event_type type, struct step *step)
{
    bool is_fresh = query_set_is_empty(&own->queries);
    if (!add_own_stamp(own, type, &step->outer_stamp))
        return false;
    if (is_fresh) {
        own->queries.chunks[QUERY_STAMP]->reset_ahead = true;
        step->fresh_chunk = own->queries.chunks[QUERY_STAMP];
    }
    return true;
}

static bool begin_group(struct plan *plan)
{
    static _Atomic uint64_t groups;
    plan->group = atomic_fetch_add_explicit(&groups, 1, memory_order_relaxed) + 1;
    plan->own_flight = (uint32_t)plan->submission->flights.count;
    plan->own_events_sliced = 0;
    plan->first_step = plan->memory->steps.count;

    struct recording **handed =
        plan->submission->next_own ? &plan->submission->next_own : &plan->queue->next_own;
    struct recording *own = *handed ? *handed : create_own(plan);
    *handed = NULL;
    if (!own)
        return false;
    bool added =
        add_flight(plan, own, (struct execution){.list = &own->list, .void_note = NOTE_NONE});
    recording_release(own);
    if (!added)
        return false;

    outline_begin(&plan->memory->outline, &own->list, plan->omissions.timers);
    struct step step = {.resets = true, .stamps = true};
    return (own->family->on_host || add_outer_stamp(own, EVENT_BEFORE_RESETS, &step)) &&
           add_step(plan, step);
}

static bool end_group(struct plan *plan, bool stamps)
{
    struct submission *submission = plan->submission;
    struct step step = {.stamps = stamps || is_outlined(plan),
                        .copies = !plan->queue->family->on_host};
    if (step.copies && !((submission->next_own = create_own(plan)) &&
                         add_outer_stamp(submission->next_own, EVENT_AFTER_COPIES, &step)))
        return false;
    if (!outline_end(&plan->memory->outline) ||
        ((step.stamps || step.copies) && !add_step(plan, step)))
        return false;
    for (size_t i = plan->first_step; i < plan->memory->steps.count; i++) {
        plan->memory->steps.items[i].first_flight = plan->own_flight;
        plan->memory->steps.items[i].end_flight = (uint32_t)submission->flights.count;
    }
    struct flight *own = &submission->flights.items[plan->own_flight];
    query_set_finish(&own->recording->queries);
    return prepare_queries(plan, own->recording, own, true);
}

static bool is_in_group(const struct plan *plan, const struct recording *recording)
{
    if (!recording)
        return false;
    if (!query_set_is_empty(&recording->queries) && recording->use.group == plan->group)
        return true;
    for (size_t i = 0; i < recording->children.count; i++)
        if (is_in_group(plan, recording->children.items[i].recording))
            return true;
    return false;
}

/* Adds what must come before a command buffer, in a place where something may. */
static bool add_between(struct plan *plan, const struct command_buffer *cb, bool pending)
{
    if (cb && is_in_group(plan, cb->recording))
        return end_group(plan, pending) && begin_group(plan);
    return !pending || is_outlined(plan) || add_step(plan, (struct step){.stamps = true});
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

static bool add_command_buffers(struct plan *plan, const struct submit_call *call, uint32_t number,
                                const struct batch_view *view, struct batch *batch)
{
    bool sees_inside = plan->queue->family->device->settings.detail != DETAIL_SUBMIT;
    enum gap gap = GAP_CLOSED;
    bool pending = false;
    if (is_measured(plan) && !begin_group(plan))
        return false;
    for (uint32_t i = 0; i < view->command_buffers; i++) {
        VkCommandBuffer handle = submit_call_command_buffer(call, number, i);
        const struct command_buffer *cb = sees_inside ? command_buffer_find(handle) : NULL;
        if (may_add_before(gap, cb)) {
            if (is_measured(plan) && !add_between(plan, cb, pending))
                return false;
            pending = false;
            plan->last_closed_gap = plan->memory->entries.count;
        }
        plan->seen_done_early = view->signals_early || (cb && cb->state.sets_events);
        if (!ARRAY_PUSH(plan->memory->entries, (struct entry){handle, i}) ||
            (sees_inside &&
             !add_recording(plan, cb ? cb->recording : NULL, true, plan->submission)))
            return false;
        if (cb && cb->recording)
            add_record_times(batch, cb->recording);
        gap = gap_after(gap, cb);
        pending = is_pending_after(pending, cb);
    }
    return !is_measured(plan) || end_group(plan, pending);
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
    plan->memory->entries.count = 0;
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
    submission->added_command_buffers += plan->memory->entries.count - view.command_buffers;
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

bool plan_call(struct queue *queue, const struct submit_call *call, struct submission *submission,
               struct omissions omissions, struct submit_call *rewritten)
{
    struct plan_memory *memory = &queue->plan_memory;
    struct plan plan = {
        .queue = queue, .memory = memory, .submission = submission, .omissions = omissions};
    arena_reset(&memory->arena);
    memory->steps.count = 0;
    own_buffers_begin(queue);
    if (!submit_call_begin_copy(rewritten, call, &memory->arena))
        return false;
    for (uint32_t i = 0; i < call->count; i++) {
        if (!plan_batch(&plan, call, i) ||
            !submit_call_copy_batch(rewritten, call, i, memory->entries.items,
                                    (uint32_t)memory->entries.count,
                                    queue->family->device->strips_frame_boundary, &memory->arena))
            return false;
    }
    if (memory->steps.count == 0)
        return true;
    if (!steps_record(submission, memory->steps.items, memory->steps.count, plan.result_words))
        return false;
    release_outlined(submission);
    return true;
}
