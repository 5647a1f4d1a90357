/* Reads the files of a capture that are too long to hold, a row at a time. The row types are in
 * core/format/schema.h: a number may be BLANK, and text lasts until the next row.
 *
 *     struct trace_row row;
 *     struct stream *trace = stream_trace(capture, &row);
 *     while (stream_next(trace))
 *         use(&row);
 *     return stream_close(trace);
 *
 * A file that is absent has no rows; capture_file and the facts `trace_state` and `frames_state`
 * tell. That of a running or killed capture is read up to its last whole row. Faults are printed as
 * in csv_table.h. One shows only at the end: that a complete capture's growing file is short. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_STREAMS_H
#define VKLAP_CLI_MODEL_CAPTURE_STREAMS_H

#include "cli/model/capture/capture.h"

/* Steps through the batches that a `waited_on` cell names. */
bool waited_on_next(const char **rest, uint64_t *submit);

struct stream;

/* Never NULL. The stream fills `row`, which must outlive it. A running capture's rows may name a
 * timer that is newer than its timers.csv, for which capture_timer gives NULL. */
struct stream *stream_trace(const struct capture *capture, struct trace_row *row);
struct stream *stream_frames(const struct capture *capture, struct frame_row *row);
struct stream *stream_recent(const struct capture *capture, struct recent_row *row);
struct stream *stream_submits(const struct capture *capture, struct submit_row *row);
struct stream *stream_host(const struct capture *capture, struct host_row *row);
struct stream *stream_stalls(const struct capture *capture, struct stall_row *row);
struct stream *stream_hitches(const struct capture *capture, struct hitch_row *row);

/* The same for any summary. With `is_needed`, it is a fault for the file to be absent. */
struct stream *stream_summary(const struct capture *capture, const struct file_schema *schema,
                              void *row, bool is_needed);

/* For reporting a fault with its line. NULL if the file is absent. */
struct csv_table *stream_table(struct stream *stream);

/* For a reader that can do without the rows that a short file has lost. */
void stream_allow_short(struct stream *stream);

bool stream_next(struct stream *stream);

/* The index in `timers` of the timer that the current row names. SIZE_MAX if there is none, which
 * is a fault unless the capture is still running. */
size_t stream_timer_index(struct stream *stream, const struct capture *capture, uint64_t id);

/* Ends the stream with a fault that the caller found in the current row. */
void stream_fail(struct stream *stream, const char *cause);

/* Frees the stream, at any row. False if there was a fault. */
bool stream_close(struct stream *stream);

/* Whether the file has fewer rows than capture.csv counts. These read it to its end, unless a
 * stream has done so, and leave any fault for its next reader to report. */
bool stream_is_short(const struct capture *capture, enum stream_id id);

/* The batch of trace.csv's last row; BLANK if there is none. */
uint64_t stream_last_traced_submit(const struct capture *capture);

#endif
