/* One reading of a trace folder for any number of consumers. The files are read in the order of the
 * members below, each only if some consumer wants it, so a consumer knows the frames before it gets
 * their batches and calls. A row's text lasts only while it is being taken. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_SCAN_H
#define VKLAP_CLI_MODEL_CAPTURE_SCAN_H

#include "cli/model/capture/capture.h"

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

#endif
