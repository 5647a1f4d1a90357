#include "cli/model/capture/scan.h"

#include "cli/model/capture/streams.h"
#include "cli/support/memory.h"

#define STRETCH_ROWS 512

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

static inline void feed_all(struct stream *stream, enum stream_id id, const union any_row *row,
                            const struct consumer *consumers, size_t count)
{
    size_t timer = id == STREAM_TRACE ? stream_timer_index(stream, row->timer_call.timer_id) : 0;
    for (size_t i = 0; i < count && timer != SIZE_MAX; i++)
        if (wants(&consumers[i], id))
            feed(&consumers[i], id, row, timer);
}

static struct row_keys keys_of(enum stream_id id, const union any_row *row)
{
    return id == STREAM_FRAMES    ? (struct row_keys){row->frame.frame, BLANK}
           : id == STREAM_SUBMITS ? (struct row_keys){row->batch.frame, row->batch.submit}
           : id == STREAM_HOST    ? (struct row_keys){row->host_call.frame, row->host_call.submit}
                               : (struct row_keys){row->timer_call.frame, row->timer_call.submit};
}

/* Reads until the stretch is full. False if the file ends first. */
static bool read_stretch(struct stream *stream, struct row_stretch *stretch,
                         const union any_row *row, const struct consumer *consumers, size_t count)
{
    for (; stretch->rows < STRETCH_ROWS && stream_next(stream); stretch->rows++) {
        struct row_keys keys = keys_of(stretch->file, row);
        if (known(keys.frame))
            range_add(&stretch->frames, keys.frame);
        if (known(keys.submit))
            range_add(&stretch->submits, keys.submit);
        feed_all(stream, stretch->file, row, consumers, count);
    }
    return stretch->rows == STRETCH_ROWS;
}

/* `lost_rows` and `stretches` may be NULL. */
static bool scan_file(const struct trace_folder *trace, enum stream_id id,
                      const struct consumer *consumers, size_t count, bool *lost_rows,
                      row_stretches *stretches)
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
    for (bool has_more = true; has_more;) {
        struct row_stretch stretch = {.file = id, .start = csv_table_place(stream_table(stream))};
        has_more = read_stretch(stream, &stretch, &row, consumers, count);
        if (stretches)
            MUST_PUSH(*stretches, stretch);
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

static bool scan_files(const struct trace_folder *trace, const struct consumer *consumers,
                       size_t count, bool *lost_rows, row_stretches *stretches)
{
    static const enum stream_id order[] = {STREAM_FRAMES, STREAM_SUBMITS, STREAM_HOST,
                                           STREAM_TRACE};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (!scan_file(trace, order[i], consumers, count, lost_rows, stretches))
            return false;
    return true;
}

bool scan_trace(const struct trace_folder *trace, const struct consumer *consumers, size_t count,
                bool *lost_rows)
{
    return scan_files(trace, consumers, count, lost_rows, NULL);
}

bool scan_trace_into_stretches(const struct trace_folder *trace, const struct consumer *consumers,
                               size_t count, row_stretches *stretches)
{
    return scan_files(trace, consumers, count, NULL, stretches);
}

bool scan_stretches(const struct trace_folder *trace, const struct consumer *consumer,
                    const row_stretches *stretches)
{
    for (size_t i = 0; i < stretches->count;) {
        enum stream_id id = stretches->items[i].file;
        union any_row row;
        struct stream *stream = open_file(trace, id, &row);
        for (; i < stretches->count && stretches->items[i].file == id; i++) {
            csv_table_seek(stream_table(stream), stretches->items[i].start);
            for (size_t left = stretches->items[i].rows; left > 0 && stream_next(stream); left--)
                feed_all(stream, id, &row, consumer, 1);
        }
        if (!stream_close(stream))
            return false;
    }
    return true;
}
