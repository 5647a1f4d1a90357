/* Where the measurements send each row as soon as it is known. Measuring does no I/O of its own:
 * the capture's writer is one sink, and a test may be another.
 *
 * The functions are called on the collector's thread, with `context` first. What they are given
 * lasts only until they return. */
#ifndef VKLAP_CORE_MEASURE_ROW_SINK_H
#define VKLAP_CORE_MEASURE_ROW_SINK_H

#include "core/measure/batch.h"

struct draw_series;
struct frame;
struct timer_call;

struct row_sink {
    void *context;

    /* The part of a timer's call that has just ended, which is `call->segment`. Children come
     * before their parents. */
    void (*add_trace)(void *context, uint64_t frame, uint64_t submit,
                      const struct timer_call *call);

    /* A batch, after all of its trace rows. */
    void (*add_submit)(void *context, const struct batch *batch, const char *queue_name,
                       const struct batch_times *times);

    void (*add_host_call)(void *context, const struct host_call *call);

    /* A frame, once it has ended and all of its work is in. Frames come in order. */
    void (*add_frame)(void *context, const struct frame *frame, bool commands_counted);

    /* In place of add_trace for each draw of a series. `call` is the first of them. */
    void (*add_draws)(void *context, uint64_t frame, uint64_t submit, const struct timer_call *call,
                      const struct draw_series *series);
};

#endif
