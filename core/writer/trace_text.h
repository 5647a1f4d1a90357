/* The rows of trace.csv as text. They are the most numerous by far, so each cell is written in
 * place by hand. Only one thread may use a trace_text. */
#ifndef VKLAP_CORE_WRITER_TRACE_TEXT_H
#define VKLAP_CORE_WRITER_TRACE_TEXT_H

#include "core/base/decimal.h"
#include "core/measure/calls.h"

/* The room that a row needs. It may overwrite more than it fills. */
#define TRACE_ROW_MAX_BYTES ((11 + STATISTIC_COUNT) * (DECIMAL_MAX_DIGITS + 1))

/* Set `has_statistics`, and leave the rest zero. */
struct trace_text {
    bool has_statistics;
    char prefix[3 * DECIMAL_MAX_DIGITS + 4]; /* the first two cells, and room for a third */
    size_t prefix_bytes;
    struct decimal_memo start;
};

/* How far the rows of a series have got. */
struct series_place {
    size_t draw;
    uint64_t start_ns;
};

/* Before rows of that frame and batch. */
void trace_text_begin(struct trace_text *text, uint64_t frame, uint64_t submit);

/* These two return the end of what they wrote. The first writes the row of the call's segment. */
char *trace_text_put_call(char *out, struct trace_text *text, const struct timer_call *call);

/* Writes a row for each draw from `place` on, and moves that. No row begins at or after `end`. */
char *trace_text_put_draws(char *out, const char *end, struct trace_text *text,
                           const struct timer_call *call, const struct draw_series *series,
                           struct series_place *place);

#endif
