/* Reads one of a capture's files, a row at a time. The row types follow from capture.schema: a
 * number may be BLANK, and text lasts until the next row. Where several consumers want the same
 * rows, scan.h gives them one reading.
 *
 *     struct trace_row row;
 *     struct stream *stream = stream_trace(scope->trace, &row);
 *     while (stream_next(stream))
 *         use(&row);
 *     return stream_close(stream);
 *
 * A file that is absent has no rows. That of a running or killed capture is read up to its last
 * whole row. Faults are printed as in csv_table.h. One shows only at the end: that the file has
 * fewer rows than a complete capture counts. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_STREAMS_H
#define VKLAP_CLI_MODEL_CAPTURE_STREAMS_H

#include "cli/model/capture/capture.h"

struct stream;

/* Never NULL. The stream fills `row`, which must outlive it. */
struct stream *stream_trace(const struct trace_folder *trace, struct trace_row *row);
struct stream *stream_frames(const struct trace_folder *trace, struct frame_row *row);
struct stream *stream_submits(const struct trace_folder *trace, struct submit_row *row);
struct stream *stream_host(const struct trace_folder *trace, struct host_row *row);

struct row_keys {
    uint64_t frame, submit;
};

/* Only those two columns of any of the four files, which is quicker. */
struct stream *stream_keys(const struct trace_folder *trace, enum stream_id id,
                           struct row_keys *row, bool is_silent);

/* Any other file. With `is_needed`, it is a fault for the file to be absent. */
struct stream *stream_summary(const struct capture *capture, const struct file_schema *schema,
                              void *row, bool is_needed);

/* sensors.csv, which `vklap run` may be adding to even once the capture is complete. */
struct stream *stream_sensors(const struct capture *capture, struct sensor_row *row);

/* For reporting a fault with its line. NULL if the file is absent. */
struct csv_table *stream_table(struct stream *stream);

/* For a reader that can do without the rows that a short file has lost. */
void stream_allow_short(struct stream *stream);

bool stream_next(struct stream *stream);

/* How many rows have been read. */
uint64_t stream_rows(const struct stream *stream);

/* The index among the capture's timers of the one that a row of the trace names. SIZE_MAX if there
 * is none, which is a fault unless timers.csv may be older than the trace. */
size_t stream_timer_index(struct stream *stream, uint64_t id);

/* Ends the stream with a fault that the caller found in the current row. */
void stream_fail(struct stream *stream, const char *cause);

/* Frees the stream, at any row. False if there was a fault. */
bool stream_close(struct stream *stream);

void stream_warn_of_short(const struct trace_folder *trace, enum stream_id id, uint64_t rows,
                          uint64_t least_rows);

/* Steps through the batches that a `waited_on` cell names. */
bool waited_on_next(const char **rest, uint64_t *submit);

#endif
