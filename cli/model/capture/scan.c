#include "cli/model/capture/scan.h"

#include "cli/model/capture/streams.h"

union any_row {
    struct frame_row frame;
    struct submit_row batch;
    struct host_row host_call;
    struct trace_row timer_call;
};

static bool wants(const struct consumer *consumer, enum stream_id id)
{
    return id == STREAM_FRAMES    ? consumer->take_frame != NULL
           : id == STREAM_SUBMITS ? consumer->take_batch != NULL
           : id == STREAM_HOST    ? consumer->take_host_call != NULL
                                  : consumer->take_timer_call != NULL;
}

static struct stream *open_file(const struct trace_folder *trace, enum stream_id id,
                                union any_row *row)
{
    return id == STREAM_FRAMES    ? stream_frames(trace, &row->frame)
           : id == STREAM_SUBMITS ? stream_submits(trace, &row->batch)
           : id == STREAM_HOST    ? stream_host(trace, &row->host_call)
                                  : stream_trace(trace, &row->timer_call);
}

static void feed(const struct consumer *consumer, enum stream_id id, const union any_row *row,
                 size_t timer)
{
    if (id == STREAM_FRAMES)
        consumer->take_frame(consumer->context, &row->frame);
    else if (id == STREAM_SUBMITS)
        consumer->take_batch(consumer->context, &row->batch);
    else if (id == STREAM_HOST)
        consumer->take_host_call(consumer->context, &row->host_call);
    else
        consumer->take_timer_call(consumer->context, &row->timer_call, timer);
}

static bool scan_file(const struct trace_folder *trace, enum stream_id id,
                      const struct consumer *consumers, size_t count, bool *lost_rows)
{
    bool is_wanted = false;
    for (size_t i = 0; i < count; i++)
        is_wanted |= wants(&consumers[i], id);
    if (!is_wanted || !trace->has_file[id])
        return true;

    union any_row row;
    struct stream *stream = open_file(trace, id, &row);
    if (lost_rows)
        stream_allow_short(stream);
    while (stream_next(stream)) {
        size_t timer = id == STREAM_TRACE ? stream_timer_index(stream, row.timer_call.timer_id) : 0;
        for (size_t i = 0; i < count && timer != SIZE_MAX; i++)
            if (wants(&consumers[i], id))
                feed(&consumers[i], id, &row, timer);
    }
    uint64_t rows = stream_rows(stream);
    if (!stream_close(stream))
        return false;
    if (lost_rows && rows < trace->least_rows[id]) {
        stream_warn_of_short(trace, id, rows, trace->least_rows[id]);
        *lost_rows = true;
    }
    return true;
}

bool scan_trace(const struct trace_folder *trace, const struct consumer *consumers, size_t count,
                bool *lost_rows)
{
    static const enum stream_id order[] = {STREAM_FRAMES, STREAM_SUBMITS, STREAM_HOST,
                                           STREAM_TRACE};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (!scan_file(trace, order[i], consumers, count, lost_rows))
            return false;
    return true;
}
