/* One reading of a trace folder for any number of consumers. The files are read in the order of the
 * members below, each only if some consumer wants it, so a consumer knows the frames before it gets
 * their batches and calls. A row's text lasts only while it is being taken. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_SCAN_H
#define VKLAP_CLI_MODEL_CAPTURE_SCAN_H

#include "cli/model/capture/capture.h"
#include "cli/support/csv_table.h"
#include "cli/support/range.h"

/* Any function may be NULL. */
struct consumer {
    void *context;
    void (*take_frame)(void *context, const struct frame_row *row);
    void (*take_batch)(void *context, const struct submit_row *row);
    void (*take_host_call)(void *context, const struct host_row *row);
    /* `timer` is an index among the capture's. A row of a timer that it lacks is left out. */
    void (*take_timer_call)(void *context, const struct trace_row *row, size_t timer);
};

/* False after a printed fault. That a file has lost rows is one, unless `lost_rows` is given: then
 * it is a warning, and sets that. */
bool scan_trace(const struct trace_folder *trace, const struct consumer *consumers, size_t count,
                bool *lost_rows);

/* Some consecutive rows of one file, and the frames and batches that they name. */
struct row_stretch {
    enum stream_id file;
    struct csv_place start;
    size_t rows;
    struct range frames, submits;
};

typedef ARRAY(struct row_stretch) row_stretches;

/* For a reader that will come back for a few of the rows. The first is scan_trace, and also cuts
 * what it reads into stretches, which the caller frees. The second reads only those that are still
 * in that list. */
bool scan_trace_into_stretches(const struct trace_folder *trace, const struct consumer *consumers,
                               size_t count, row_stretches *stretches);
bool scan_stretches(const struct trace_folder *trace, const struct consumer *consumer,
                    const row_stretches *stretches);

#endif
