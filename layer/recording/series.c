#include "layer/recording/series.h"

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

void series_begin(struct command_buffer *cb, uint16_t class, struct event *event, bool cuts)
{
    const struct recording *recording = cb->recording;
    const struct query_cursor *stamps = &recording->queries.cursors[QUERY_STAMP];
    enum query_kind counted = cb->state.statistics.kind;
    uint32_t step = cb->device->stamp_repeats;

    size_t laps = least(stamps->left >> (step - 1),
                        recording->list.events.capacity - recording->list.events.count);
    if (counted != QUERY_NONE)
        laps = least(laps, recording->queries.cursors[counted].left);
    uint16_t joining = cb->device->settings.detail < DETAIL_DRAW ? class : 0;
    cb->state.series = (struct series){
        .joining = joining,
        .rejoining = joining,
        .succeeding = cuts ? class : 0,
        .counted = counted != QUERY_NONE,
        .stamp_step = step,
        .stamp_query = stamps->next.query,
        .stamp_pool = stamps->next.pool,
        .next = event + 1,
        .first = event + 1,
        .end = event + 1 + laps,
    };
    event->work.queries.next_stamp = stamps->next.number;
    event->work.queries.stamp_step = step;
}

void series_begin_idle(struct command_buffer *cb)
{
    struct event *after = &cb->state.idle_event + 1;
    cb->state.series = (struct series){.joining = UINT16_MAX, .next = after, .first = after};
}

void series_settle(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    uint32_t laps = (uint32_t)(state->series.next - state->series.first);
    if (laps > 0) {
        struct query_cursor *cursors = cb->recording->queries.cursors;
        cb->recording->list.events.count += laps;
        query_cursor_take(&cursors[QUERY_STAMP], laps * state->series.stamp_step);
        if (state->series.counted)
            query_cursor_take(&cursors[state->statistics.kind], laps);
        state->stretch_pipeline_id = state->series.next[-1].pipeline_id;
    }
    state->series.joining = state->series.succeeding = 0;
    state->series.next = NULL;
}
