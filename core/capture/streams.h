/* The files that grow with the run. They hold whole rows only, and stop at their limit. They belong
 * to the collector's thread. */
#ifndef VKLAP_CORE_CAPTURE_STREAMS_H
#define VKLAP_CORE_CAPTURE_STREAMS_H

#include "core/capture/hitches.h"
#include "core/measure/batch.h"

struct run;

enum stream_state {
    STREAM_WHOLE,
    STREAM_TRACE_LIMIT,
    STREAM_OUTPUT_LIMIT,
    STREAM_WRITE_FAILED,
};

struct stream {
    int fd;
    enum stream_state state;
    uint64_t written_bytes, written_rows; /* the header is no row */
    struct csv_writer unwritten;
    size_t row_start;           /* of the rows that have not yet been held to the limit */
    size_t kept_rows, new_rows; /* in `unwritten`, before and after `row_start` */
};

struct streams {
    struct capture_folder *folder;
    bool statistics;
    uint64_t limit_bytes, total_bytes;
    enum stream_state state_at_limit;
    unsigned heap_count;
    struct csv_writer headers[STREAM_COUNT];
    struct stream files[STREAM_COUNT];

    /* Trace rows are many, so those of one batch and frame are ended together. */
    uint64_t trace_frame, trace_submit;
    char trace_prefix[48];
    size_t trace_prefix_bytes;
    struct decimal_memo trace_timer, trace_start;

    struct hitches hitches; /* gets every row too, also once the files have stopped */
};

/* A file that cannot be made is marked as such, and its rows are dropped. */
void streams_open(struct streams *streams, struct capture_folder *folder,
                  const struct settings *settings, unsigned heap_count);
void streams_flush(struct streams *streams);
void streams_close(struct streams *streams);

/* Writes the run's current segment. */
void streams_add_trace(struct streams *streams, uint64_t frame, uint64_t submit,
                       const struct run *run);
void streams_add_submit(struct streams *streams, const struct batch *batch, const char *queue_name,
                        const struct batch_times *times);
void streams_add_host_call(struct streams *streams, const struct host_call *call);
void streams_add_frame(struct streams *streams, const struct frame *frame, bool commands_counted);

/* As capture.csv has it. */
const char *stream_state_name(enum stream_state state);

#endif
