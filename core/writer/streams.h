/* Makes the rows of the growing files, holds them to trace_limit_mb, and hands them to the writer
 * in parcels. It never waits for the disk: if too much is waiting there, a file stops, the trace
 * first. It belongs to the collector's thread. */
#ifndef VKLAP_CORE_WRITER_STREAMS_H
#define VKLAP_CORE_WRITER_STREAMS_H

#include "core/measure/batch.h"
#include "core/measure/last_hitch.h"
#include "core/measure/row_sink.h"
#include "core/settings/settings.h"
#include "core/writer/marks.h"
#include "core/writer/timers_pace.h"
#include "core/writer/trace_text.h"

struct writer;

struct stream {
    enum stream_state state;
    struct csv_writer unsent;
    size_t row_start;           /* of the rows that have not yet been held to the limit */
    size_t kept_rows, new_rows; /* in `unsent`, before and after `row_start` */
};

struct streams {
    struct writer *writer;
    const struct measurements *measurements;
    uint64_t limit_bytes, total_bytes, sent_bytes;
    struct file_schema frame_columns; /* without those of heaps that the device lacks */
    ARRAY(char) waits_text;           /* scratch */
    struct csv_writer headers[STREAM_COUNT];
    struct stream files[STREAM_COUNT];
    bool skips_trace;      /* not even for the hitches */
    uint64_t shed_batches; /* that have no trace rows because the trace was shed */

    /* Trace rows are many, so those of one batch and frame are ended together. */
    uint64_t trace_frame, trace_submit;
    size_t trace_group_end; /* in `unsent`, which has room for any row that begins before it */
    struct trace_text trace_text;

    struct hitches hitches; /* gets every row too, also once the files have stopped */
    struct marks marks;
    struct last_hitch last_hitch;
    struct timers_pace timers_pace;
};

void streams_open(struct streams *streams, struct writer *writer,
                  const struct measurements *measurements, const struct settings *settings,
                  unsigned heap_count);

/* Hands over all rows so far. */
void streams_flush(struct streams *streams);

/* Once the writer is done. Accepts a zeroed one. */
void streams_free(struct streams *streams);

/* While the collector is behind, no trace rows are made. trace.csv then stops for good, so that it
 * has no gap; the hitches get rows again afterwards. */
void streams_skip_trace(struct streams *streams, bool skips);

/* The sink that turns the measurements' rows into these files' text. */
struct row_sink streams_sink(struct streams *streams);

#endif
