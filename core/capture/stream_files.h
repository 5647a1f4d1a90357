/* The four files that have a row for each thing that happened. */
#ifndef VKLAP_CORE_CAPTURE_STREAM_FILES_H
#define VKLAP_CORE_CAPTURE_STREAM_FILES_H

enum stream_id {
    STREAM_TRACE,
    STREAM_SUBMITS,
    STREAM_HOST,
    STREAM_FRAMES,
    STREAM_COUNT,
};

static inline const char *stream_file_name(enum stream_id id)
{
    static const char *const names[] = {"trace.csv", "submits.csv", "host.csv", "frames.csv"};
    return names[id];
}

/* The key of capture.csv that counts the file's rows. */
static inline const char *stream_rows_key(enum stream_id id)
{
    static const char *const keys[] = {"trace_rows", "submits_rows", "host_rows", "frames_rows"};
    return keys[id];
}

#endif
