/* The four files that have a row for each thing that happened. */
#ifndef VKLAP_CORE_FORMAT_STREAM_FILES_H
#define VKLAP_CORE_FORMAT_STREAM_FILES_H

#include "core/format/schema.h"

enum stream_id {
    STREAM_TRACE,
    STREAM_SUBMITS,
    STREAM_HOST,
    STREAM_FRAMES,
    STREAM_COUNT,
};

/* Whether a file has all its rows, or why it stops. */
enum stream_state {
    STREAM_WHOLE,
    STREAM_TRACE_LIMIT,
    STREAM_OUTPUT_LIMIT,
    STREAM_WRITE_FAILED,
    STREAM_SHED,
};

/* As capture.csv has it. */
static inline const char *stream_state_name(enum stream_state state)
{
    static const char *const names[] = {"whole", "trace_limit", "output_limit", "write_failed",
                                        "shed"};
    return names[state];
}

/* Whether a file stops when the file `first` does. Only frames.csv goes on without submits.csv and
 * host.csv, and those two go on without the trace only if the trace is shed. */
static inline bool stream_stops_with(enum stream_id id, enum stream_id first, enum stream_state why)
{
    if (first == STREAM_TRACE && why == STREAM_SHED)
        return id == first;
    return (id == STREAM_FRAMES) == (first == STREAM_FRAMES);
}

static inline const struct file_schema *stream_schema(enum stream_id id)
{
    static const struct file_schema *const schemas[] = {&trace_schema, &submits_schema,
                                                        &host_schema, &frames_schema};
    return schemas[id];
}

static inline const char *stream_file_name(enum stream_id id)
{
    return stream_schema(id)->name;
}

/* The fact that counts the file's rows. */
static inline enum number_fact stream_rows_fact(enum stream_id id)
{
    static const enum number_fact facts[] = {FACT_TRACE_ROWS, FACT_SUBMITS_ROWS, FACT_HOST_ROWS,
                                             FACT_FRAMES_ROWS};
    return facts[id];
}

#endif
