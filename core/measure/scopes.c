#include "core/measure/scopes.h"

#include <string.h>

static size_t kept(uint64_t depth)
{
    return depth < LABEL_MAX_DEPTH ? (size_t)depth : LABEL_MAX_DEPTH;
}

/* The calls are the queue, its labels, the labels around the pass, the pass, and the rest. */
static size_t labels_base(const struct replay *replay)
{
    return 1 + kept(replay->queue_labels.depth);
}

static size_t pass_position(const struct replay *replay)
{
    return labels_base(replay) + replay->labels_under_pass;
}

static inline size_t wanted_depth(const struct replay *replay)
{
    if (replay->shedding)
        return 1;
    if (replay->in_pass && replay->calls.measurements->detail < DETAIL_PIPELINE)
        return pass_position(replay) + 1;
    return labels_base(replay) + kept(replay->labels.depth) + replay->in_pass;
}

static void open_next(struct replay *replay)
{
    struct open_calls *calls = &replay->calls;
    size_t position = calls->depth;
    if (replay->in_pass && position == pass_position(replay)) {
        calls_open_named(calls, TIMER_PASS, replay->pass.name, replay->pass.name_bytes);
        if (calls_top(calls)->stands_in)
            return;
        struct measured_timer *timer = calls_top(calls)->timer;
        timer->pass->area_pixels += replay->pass_area_pixels;
        pass_history_add(timer->pass, &replay->pass_attachments, replay->pass_has_debug_name);
        return;
    }
    if (replay->in_pass && position > pass_position(replay))
        position--;
    const struct open_label *label = position < labels_base(replay)
                                         ? &replay->queue_labels.labels[position - 1]
                                         : &replay->labels.labels[position - labels_base(replay)];
    calls_open_named(calls, TIMER_LABEL, label->name, label->name_bytes);
}

/* Closes the calls from `unchanged` up, and opens those that should be there now. */
__attribute__((always_inline)) static inline void rebuild(struct replay *replay, size_t unchanged)
{
    struct open_calls *calls = &replay->calls;
    if (calls->depth == 0)
        return;
    size_t wanted = wanted_depth(replay);
    if (unchanged > replay->scope_depth)
        unchanged = replay->scope_depth;
    calls_close_to(calls, unchanged < wanted ? unchanged : wanted);
    while (calls->depth < wanted)
        open_next(replay);
    replay->scope_depth = wanted;
}

void scopes_enter_frame(struct replay *replay, uint64_t frame, bool measuring)
{
    struct open_calls *calls = &replay->calls;
    if (!measuring) {
        calls->frame = NULL;
        calls_abandon(calls, 0);
    }
    replay->measuring = measuring;
    calls->frame_number = frame;
    calls->frame = measuring ? frames_find(&calls->measurements->frames, frame) : NULL;
}

/* Opens the labels that began while they were not being timed. */
static void reopen(struct replay *replay)
{
    struct open_calls *calls = &replay->calls;
    replay->scope_depth = 1;
    rebuild(replay, 1);
    for (size_t i = 1; i < calls->depth; i++) {
        calls->open[i].partial = true;
        calls->open[i].cpu_begin.clock = CPU_CLOCK_NONE;
    }
}

bool scopes_resume(struct replay *replay)
{
    struct open_calls *calls = &replay->calls;
    if (calls->depth > 0 || !replay->measuring)
        return calls->depth > 0;
    calls_open_numbered(calls, TIMER_QUEUE, replay->queue.number, replay->queue.name);
    if (calls->depth == 0) {
        replay->measuring = false;
        replay->forgot_labels = true; /* so the queue's timer, once there is one, gets the note */
        calls->batch_time_lost |= note_bit(NOTE_OUT_OF_RESOURCES);
        measurements_lose_batches(calls->measurements, 0, calls->frame_number, calls->frame_number);
        return false;
    }
    if (replay->forgot_labels)
        calls_note(calls, calls_top(calls), NOTE_OUT_OF_RESOURCES);
    replay->forgot_labels = false;
    reopen(replay);
    return true;
}

void scopes_begin_shedding(struct replay *replay)
{
    replay->shedding = true;
    if (replay->calls.depth > 1)
        calls_abandon(&replay->calls, 1);
    replay->scope_depth = 1;
}

void scopes_end_shedding(struct replay *replay)
{
    if (!replay->shedding)
        return;
    replay->shedding = false;
    reopen(replay);
}

static void copy_name(struct open_label *label, const struct event_list *list,
                      const struct event *event)
{
    label->ends_frame = event->flags & EVENT_ENDS_FRAME;
    label->name_bytes = event->name_bytes;
    memcpy(label->name, list->names.items + event->name_offset, event->name_bytes);
}

void scopes_begin_label(struct replay *replay, struct label_stack *stack,
                        const struct event_list *list, const struct event *event)
{
    if (stack->depth >= LABEL_MAX_DEPTH) {
        stack->depth++;
        rebuild(replay, SIZE_MAX);
        if (replay->calls.depth > 0)
            calls_note(&replay->calls, calls_top(&replay->calls), NOTE_TOO_DEEP);
        return;
    }
    size_t unchanged = stack == &replay->labels ? SIZE_MAX : labels_base(replay);
    copy_name(&stack->labels[stack->depth++], list, event);
    rebuild(replay, unchanged);
}

bool scopes_end_label(struct replay *replay, struct label_stack *stack)
{
    if (stack->depth == 0 || --stack->depth >= LABEL_MAX_DEPTH)
        return false;
    rebuild(replay, stack == &replay->labels ? SIZE_MAX : labels_base(replay));
    return stack->labels[stack->depth].ends_frame;
}

void scopes_begin_pass(struct replay *replay, const struct event_list *list,
                       const struct event *event, uint64_t lasting_labels)
{
    scopes_end_pass(replay);
    replay->in_pass = true;
    replay->labels_under_pass = kept(lasting_labels);
    replay->pass_area_pixels = event->scope.area_pixels;
    copy_name(&replay->pass, list, event);
    replay->pass_has_debug_name = event->scope.has_debug_name;
    event_list_attachments(list, event, &replay->pass_attachments);

    /* Labels that end inside the pass are closed here, and reopened as its children. The pass is
     * opened first, so that its load operations are charged to the pass and not to them. */
    struct open_calls *calls = &replay->calls;
    if (calls->depth == 0)
        return;
    calls_close_to(calls, pass_position(replay));
    open_next(replay);
    calls_touch(calls);
    replay->scope_depth = calls->depth;
    rebuild(replay, SIZE_MAX);
}

void scopes_return_to_pass(struct replay *replay)
{
    struct open_calls *calls = &replay->calls;
    if (calls->depth == 0)
        return;
    if (replay->in_pass)
        replay->scope_depth = pass_position(replay) + 1;
    calls_close_to(calls, replay->scope_depth);
    calls_touch(calls);
}

void scopes_end_pass(struct replay *replay)
{
    if (!replay->in_pass)
        return;
    replay->in_pass = false;
    rebuild(replay, pass_position(replay));
}

void scopes_forget(struct replay *replay)
{
    struct open_calls *calls = &replay->calls;
    replay->in_pass = false;
    replay->labels.depth = 0;
    replay->forgot_labels = calls->depth == 0;
    if (calls->depth == 0)
        return;
    calls_note(calls, calls_top(calls), NOTE_OUT_OF_RESOURCES);
    replay->scope_depth = wanted_depth(replay);
    calls_abandon(calls, replay->scope_depth);
}
