/* The short ways for a draw or a dispatch, which the generated hooks try first. They do what
 * work_begin would, with all the questions left out whose answers cannot have changed. Called on
 * the thread that is recording. */
#ifndef VKLAP_LAYER_RECORDING_SERIES_H
#define VKLAP_LAYER_RECORDING_SERIES_H

#include "layer/recording/command_buffer.h"
#include "layer/recording/stamps.h"

/* The class of direct dispatches. */
#define DISPATCH_CLASS 1

/* Work of one class can share a series, and draws an event too. */
static inline uint16_t draw_class(enum query_kind query, bool indirect)
{
    _Static_assert((QUERY_MESH | QUERY_CLASSIC | QUERY_NONE) % 2 == 0, "each has two bits");
    return (uint16_t)(1U << (query + indirect));
}

/* Counts a draw that needs nothing else. */
static inline bool series_join(struct command_buffer *cb, uint16_t class)
{
    if (__builtin_expect(!(cb->state.series.joining & class), 0))
        return false;
    cb->state.next_event[-1].work.count++;
    return true;
}

static inline bool series_can_succeed(const struct command_buffer *cb, uint16_t class)
{
    const struct series *series = &cb->state.series;
    return (series->succeeding & class) && cb->state.next_event != series->end;
}

/* It holds nothing across the driver's call, so that its caller saves no register for it. */
__attribute__((always_inline)) static inline void series_stamp(struct command_buffer *cb)
{
    struct series *series = &cb->state.series;
    cb->next->CmdWriteTimestamp(cb->handle, STAMP_STAGE, series->stamp_pool, series->stamp_query++);
    if (series->stamp_step > 1)
        cb->next->CmdWriteTimestamp(cb->handle, STAMP_STAGE, series->stamp_pool,
                                    series->stamp_query++);
}

/* The rest is the caller's to fill in, as far as that type has any. */
static inline struct event *event_start(struct event *event, enum event_type type, unsigned flags)
{
    event->type = type;
    event->flags = flags;
    return event;
}

static inline void event_describe_work(struct event *event, enum command_id id,
                                       uint32_t pipeline_id, uint32_t x, uint32_t y, uint32_t z)
{
    event->command = id;
    event->pipeline_id = pipeline_id;
    event->work.count = 1;
    event->work.launch[0] = x;
    event->work.launch[1] = y;
    event->work.launch[2] = z;
}

/* Starts a lap for a draw that differs from the one before only in its pipeline and its size. */
__attribute__((always_inline)) static inline void
series_succeed(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y, uint32_t z)
{
    struct series *series = &cb->state.series;
    struct query_slot *open = &cb->state.statistics.slot;
    struct event *event = event_start(cb->state.next_event++, EVENT_NEXT_DRAW, 0);
    event_describe_work(event, id, cb->state.bound[BIND_GRAPHICS].id, x, y, z);
    series->joining = series->rejoining;
    if (series->counted)
        cb->next->CmdEndQuery(cb->handle, open->pool, open->query++);
    series_stamp(cb);
    if (series->counted)
        cb->next->CmdBeginQuery(cb->handle, open->pool, open->query, 0);
}

/* Notes a dispatch that needs no statistics query. Only barriers have come since the last one's
 * timestamp. The dispatch itself follows, and then series_stamp. */
__attribute__((always_inline)) static inline void
series_dispatch(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y, uint32_t z)
{
    struct recorder *state = &cb->state;
    const struct binding *bound = &state->bound[BIND_COMPUTE];
    struct event *event = event_start(state->next_event, EVENT_WORK, state->series.dispatch_flags);
    event_describe_work(event, id, bound->id, x, y, z);
    event->work.queries = (struct work_queries){.statistics = bound->workgroup_size};
    event_start(event + 1, EVENT_STAMP, 0)->query = event[-1].query + state->series.stamp_step;
    state->next_event = event + 2;
    state->pending = PENDING_NOTHING;
    state->uncut = false;
}

/* The recording's last event is a draw's. */
static inline void series_begin(struct command_buffer *cb, uint16_t class)
{
    struct series *series = &cb->state.series;
    series->joining = series->rejoining = cb->state.detail < DETAIL_DRAW ? class : 0;
}

/* After that, lets later draws start laps. */
void series_allow_laps(struct command_buffer *cb, uint16_t class);

/* After the timestamp of a dispatch with those flags, which are the recording's last two events. */
void series_begin_dispatches(struct command_buffer *cb, unsigned flags);

void series_settle(struct command_buffer *cb);

/* Call it before anything else is noted, or changes what a draw or a dispatch needs. */
static inline void series_end(struct command_buffer *cb)
{
    struct series *series = &cb->state.series;
    if (series->succeeding)
        series_settle(cb);
    series->joining = 0;
}

#endif
