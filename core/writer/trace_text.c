#include "core/writer/trace_text.h"

#define COMMAS_BYTES 16 /* which is one store */

_Static_assert(STATISTIC_COUNT <= COMMAS_BYTES, "all statistics may be blank");
_Static_assert(TRACE_COLUMN_COUNT == 9 + STATISTIC_COUNT, "each column is written by hand");

__attribute__((always_inline)) static inline char *put_cell(char *out, uint64_t value)
{
    out = format_decimal(out, value);
    *out = ',';
    return out + 1;
}

void trace_text_begin(struct trace_text *text, uint64_t frame, uint64_t submit)
{
    text->prefix_bytes = (size_t)(put_cell(put_cell(text->prefix, frame), submit) - text->prefix);
}

/* A trace row has these three parts, and then its statistics. */
static inline char *put_place(char *out, const struct trace_text *text,
                              const struct timer_call *call)
{
    memcpy(out, text->prefix, sizeof text->prefix);
    return put_cell(out + text->prefix_bytes, call->timer->id);
}

__attribute__((always_inline)) static inline char *put_times(char *out, struct decimal_memo *memo,
                                                             uint64_t start_ns, uint64_t gpu_ns)
{
    out = decimal_near(out, memo, start_ns);
    *out = ',';
    return put_cell(out + 1, gpu_ns);
}

__attribute__((always_inline)) static inline char *
put_launch(char *out, bool continued, unsigned dimensions, const uint32_t *launch)
{
    *out++ = (char)('0' + continued);
    *out++ = ',';
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        if (i < dimensions)
            out = format_decimal(out, launch[i]);
        *out++ = ',';
    }
    return out;
}

/* `values` has one for each counter if it is packed, and else one for each statistic. Commas are
 * laid ahead, so that a blank cell costs nothing. */
__attribute__((always_inline)) static inline char *
put_statistics(char *out, statistic_set counters, const uint64_t *values, bool is_packed)
{
    size_t column = 0;
    memset(out, ',', COMMAS_BYTES);
    for (unsigned left = counters; left; left &= left - 1) {
        size_t next = (unsigned)__builtin_ctz(left);
        out = format_decimal(out + (next - column), is_packed ? *values++ : values[next]);
        memset(out, ',', COMMAS_BYTES);
        column = next;
    }
    return out + (STATISTIC_COUNT - column);
}

char *trace_text_put_call(char *out, struct trace_text *text, const struct timer_call *call)
{
    const struct segment *segment = &call->segment;
    out = put_place(out, text, call);
    if (!segment->time_lost && segment->start_ns != TIME_UNKNOWN)
        out = put_times(out, &text->start, segment->start_ns, segment->gpu_ns);
    else
        out = mempcpy(out, ",,", 2);
    out = put_launch(out, call->continued, segment->launch_dimensions, segment->launch);
    if (text->has_statistics)
        out = put_statistics(out, segment->statistics_partial ? 0 : segment->statistics_valid,
                             segment->statistics, false);
    out[-1] = '\n';
    return out;
}

/* The rows of a series begin alike, so that part is made only once. */
char *trace_text_put_draws(char *out, const char *end, struct trace_text *text,
                           const struct timer_call *call, const struct draw_series *series,
                           struct series_place *place)
{
    char head[sizeof text->prefix];
    size_t head_bytes = (size_t)(put_place(head, text, call) - head), draw = place->draw;
    uint64_t start_ns = place->start_ns;
    unsigned dimensions = call->segment.launch_dimensions;
    for (; draw < series->count && out < end; draw++) {
        uint64_t gpu_ns = series->laps_ns[draw];
        out = (char *)memcpy(out, head, sizeof head) + head_bytes;
        out = put_times(out, &text->start, start_ns, gpu_ns);
        start_ns += gpu_ns;
        out = put_launch(out, false, dimensions, series->events[draw].work.launch);
        if (text->has_statistics)
            out = put_statistics(out, series->counters, draw_series_statistics(series, draw), true);
        out[-1] = '\n';
    }
    *place = (struct series_place){draw, start_ns};
    return out;
}
