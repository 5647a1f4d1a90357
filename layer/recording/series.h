/* The short ways for a draw, which the generated hooks try first. They do what work_begin would,
 * with all the questions left out whose answers cannot have changed. Called on the thread that is
 * recording. */
#ifndef VKLAP_LAYER_RECORDING_SERIES_H
#define VKLAP_LAYER_RECORDING_SERIES_H

#include "layer/recording/command_buffer.h"

/* Draws of one class can share an event, or a series. */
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
    cb->state.series.next[-1].work.count++;
    return true;
}

static inline bool series_can_succeed(const struct command_buffer *cb, uint16_t class)
{
    const struct series *series = &cb->state.series;
    return (series->succeeding & class) && series->next != series->end;
}

/* Starts a lap for a draw that differs from the one before only in its pipeline and its size. */
__attribute__((always_inline)) static inline void
series_succeed(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y, uint32_t z)
{
    struct series *series = &cb->state.series;
    struct query_slot *open = &cb->state.statistics.slot;
    struct event *event = series->next++;
    event->type = EVENT_NEXT_DRAW;
    event->flags = 0;
    event->command = id;
    event->pipeline_id = cb->state.bound[BIND_GRAPHICS].id;
    event->work.count = 1;
    event->work.launch[0] = x;
    event->work.launch[1] = y;
    event->work.launch[2] = z;
    series->joining = series->rejoining;

    if (series->counted)
        cb->next->CmdEndQuery(cb->handle, open->pool, open->query++);
    cb->next->CmdWriteTimestamp(cb->handle, STAMP_STAGE, series->stamp_pool, series->stamp_query++);
    if (series->stamp_step > 1)
        cb->next->CmdWriteTimestamp(cb->handle, STAMP_STAGE, series->stamp_pool,
                                    series->stamp_query++);
    if (series->counted)
        cb->next->CmdBeginQuery(cb->handle, open->pool, open->query, 0);
}

/* `event` is the recording's last, a draw's. With `cuts`, later draws may start laps. */
void series_begin(struct command_buffer *cb, uint16_t class, struct event *event, bool cuts);

/* Counts every draw into nothing. */
void series_begin_idle(struct command_buffer *cb);

void series_settle(struct command_buffer *cb);

/* Call it before anything else is noted, or changes what a draw needs. */
static inline void series_end(struct command_buffer *cb)
{
    if (cb->state.series.next)
        series_settle(cb);
}

#endif
