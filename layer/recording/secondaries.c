#include "layer/recording/secondaries.h"

#include "layer/recording/recorder.h"
#include "layer/recording/statistics_query.h"

static void adopt(struct command_buffer *cb, const struct command_buffer *child)
{
    struct recording *parent = cb ? cb->recording : NULL;
    struct recording *recording = child ? child->recording : NULL;
    if (parent && !recording)
        parent->hides_children = true; /* it may have executed some of its own */
    if (parent && ARRAY_PUSH(parent->children,
                             (struct recording_child){recording, recorder_count_events(cb)})) {
        if (recording)
            recording_hold(recording);
        return;
    }
    recording_strand(recording);
    if (parent) {
        parent->hides_children = true;
        recorder_give_up(cb);
    }
}

/* The parent goes on from the state in which the child ends. */
static void follow(struct command_buffer *cb, const struct command_buffer *child)
{
    struct recorder *state = &cb->state;
    if (!child) {
        /* We have no record of this secondary. It may suspend or resume a pass, so no command of
         * ours can safely go next to it. */
        state->shapeless |= !state->pass.inside;
        state->pending = PENDING_WORK;
        recorder_give_up(cb);
        return;
    }
    const struct recorder *ending = &child->state;
    state->sets_events |= ending->sets_events;
    state->has_graphics_state |= ending->has_graphics_state;
    if (ending->shapeless && !state->pass.inside) {
        state->shapeless = true;
        state->no_queries = ending->no_queries;
    }
    if (ending->opening == OPENS_WITH_NOTHING) {
        if (ending->pending)
            state->pending = PENDING_WORK;
        return;
    }
    if (state->opening == OPENS_WITH_NOTHING && ending->opening == OPENS_BY_RESUMING)
        recorder_open_by_resuming(cb);
    recorder_act(cb);
    if (ending->lost_scope && !ending->continues_pass)
        recorder_lose_scope(cb);
    state->suspended = ending->suspended;
    state->after_event = ending->after_event;
    if (ending->pending || !child->recording)
        state->pending = PENDING_WORK;
    else if (!query_set_is_empty(&child->recording->queries))
        state->pending = PENDING_NOTHING; /* its last timestamp ended the parent's lap too */
    state->uncut = false;
}

/* A call unbinds each descriptor heap that one of its secondaries does not inherit. So it may be
 * split only after the last secondary that inherits a heap which an earlier one does not. Returns
 * how many must stay together for that. One that we have no record of may inherit any, or none. */
static uint32_t count_inseparable(uint32_t count, const VkCommandBuffer *children)
{
    uint32_t inseparable = 0;
    unsigned unbound = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct command_buffer *child = command_buffer_find(children[i]);
        unsigned heaps = child ? child->state.inherited_heaps : 0;
        if (unbound && (!child || (heaps & unbound)))
            inseparable = i + 1;
        unbound |= ~heaps & ALL_HEAPS;
    }
    return inseparable;
}

void secondaries_execute(PFN_vkCmdExecuteCommands next, VkCommandBuffer handle, uint32_t count,
                         const VkCommandBuffer *children)
{
    struct command_buffer *cb = command_buffer_find(handle);
    if (cb) {
        series_end(cb);
        statistics_end(cb);
        /* A secondary inside a pass starts with a cut of its own, unless it may have no query. */
        if (!cb->state.pass.inside || cb->state.in_stretch || recorder_can_stamp(cb))
            recorder_cut(cb);
    }

    uint32_t first = 0, inseparable = count_inseparable(count, children);
    for (uint32_t i = 0; i < count; i++) {
        const struct command_buffer *child = command_buffer_find(children[i]);
        if (cb && child && (i == 0 || i >= inseparable) && cb->state.after_event &&
            child->state.opening == OPENS_AFRESH) {
            /* That event is not the last command after all, so the lap before it can end. */
            if (i > first)
                next(handle, i - first, children + first);
            first = i;
            recorder_act(cb);
            recorder_cut(cb);
        }
        adopt(cb, child);
        if (!cb)
            continue;
        follow(cb, child);
        if (i + 1 >= inseparable && cb->state.pending && recorder_can_stamp(cb)) {
            next(handle, i + 1 - first, children + first);
            first = i + 1;
            recorder_cut(cb);
        }
    }
    if (first < count || count == 0)
        next(handle, count - first, children + first);
}
