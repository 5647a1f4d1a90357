#include "layer/recording/series.h"

#include "core/base/order.h"

/* Leaves room for as many laps as there are events and queries at hand. */
static void open_laps(struct command_buffer *cb, uint16_t class, size_t events_each)
{
    const struct recording *recording = cb->recording;
    const struct query_cursor *stamps = &recording->queries.tallies[QUERY_STAMP].cursor;
    struct series *series = &cb->state.series;
    enum query_kind counted = cb->state.statistics.kind;
    series->succeeding = class;
    series->counted = counted != QUERY_NONE;
    series->stamp_step = cb->device->stamp_repeats;
    series->stamp_query = stamps->next.query;
    series->stamp_pool = stamps->next.pool;

    series->first = cb->state.next_event;
    size_t laps = lesser(stamps->left >> (series->stamp_step - 1),
                         (size_t)(cb->state.events_end - series->first) / events_each);
    if (series->counted)
        laps = lesser(laps, recording->queries.tallies[counted].cursor.left);
    series->end = series->first + laps * events_each;
}

void series_allow_laps(struct command_buffer *cb, uint16_t class)
{
    open_laps(cb, class, 1);
    struct work_queries *queries = &cb->state.series.first[-1].work.queries;
    queries->next_stamp = cb->recording->queries.tallies[QUERY_STAMP].cursor.next.number;
    queries->stamp_step = cb->state.series.stamp_step;
}

void series_begin_dispatches(struct command_buffer *cb, unsigned flags)
{
    open_laps(cb, DISPATCH_CLASS, 2);
    cb->state.series.dispatch_flags = flags;
}

void series_settle(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    struct series *series = &state->series;
    struct query_tally *tallies = cb->recording->queries.tallies;
    struct query_cursor *stamps = &tallies[QUERY_STAMP].cursor;
    query_cursor_take(stamps, series->stamp_query - stamps->next.query);
    if (series->counted)
        query_cursor_take(&tallies[state->statistics.kind].cursor,
                          (uint32_t)(state->next_event - series->first));
    if (series->succeeding != DISPATCH_CLASS)
        state->stretch_pipeline_id = state->next_event[-1].pipeline_id;
    series->succeeding = 0;
}
