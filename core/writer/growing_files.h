/* Appends parcels of rows to the growing files, on the writer's thread. The files hold whole rows
 * only. A file that has refused one parcel takes no later one, so it never has a gap. */
#ifndef VKLAP_CORE_WRITER_GROWING_FILES_H
#define VKLAP_CORE_WRITER_GROWING_FILES_H

#include "core/format/stream_files.h"
#include "core/writer/folder.h"

/* The rows of all four files from one stretch of time. */
struct parcel {
    struct parcel *next;
    size_t total_bytes;
    bool has_only_trace_left; /* the other parts were written ahead */
    struct parcel_part {
        const char *text;
        size_t bytes, rows; /* a header is no row */
    } parts[STREAM_COUNT];
    char *long_trace; /* the trace's text, if that is a block of its own */
    char text[];
};

static inline void parcel_free(struct parcel *parcel)
{
    free(parcel->long_trace);
    free(parcel);
}

/* All zeros is the start of a capture. */
struct growing_files {
    _Atomic enum stream_state states[STREAM_COUNT]; /* the collector may read these */
    uint64_t bytes[STREAM_COUNT], rows[STREAM_COUNT];
    uint64_t shed_batches;     /* whose trace rows were dropped here */
    uint64_t owed_trace_bytes; /* that belong to rows which submits.csv has already */
};

/* Writes all that is left of the parcel. Once the folder is late, a trace that has fallen behind
 * the other files is shed instead. */
void growing_files_write(struct growing_files *files, struct capture_folder *folder,
                         const struct parcel *parcel);

/* For when the disk is behind: writes all but the trace of the parcels from `first` to `last`, or
 * to the end if that is NULL. Once the folder is late, only frames.csv goes on. */
void growing_files_write_ahead(struct growing_files *files, struct capture_folder *folder,
                               struct parcel *first, const struct parcel *last);

#endif
