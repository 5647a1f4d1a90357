#include "cli/model/annotation/memory_use.h"

#include "cli/model/capture/streams.h"

#include <string.h>

static bool is_off(const struct capture *capture, const char *setting)
{
    const char *value = capture_keyed_text(capture, setting);
    return !*value || strcmp(value, "0") == 0;
}

/* host.csv begins when the measuring window opens. */
static bool has_every_allocation(const struct capture *capture)
{
    return capture->coverage.trace.is_whole && is_off(capture, "setting_skip_frames") &&
           is_off(capture, "setting_delay");
}

static bool read_allocations(const struct capture *capture, uint64_t *sum_bytes)
{
    struct host_row row;
    struct stream *stream = stream_host(&capture->coverage.trace, &row);
    while (stream_next(stream))
        *sum_bytes = known_sum(*sum_bytes, row.bytes);
    return stream_close(stream);
}

static bool read_heaps(const struct capture *capture, uint64_t *most_bytes)
{
    struct frame_row row;
    struct stream *stream = stream_frames(&capture->coverage.trace, &row);
    while (stream_next(stream)) {
        uint64_t used_bytes = BLANK;
        for (size_t heap = 0; heap < COUNT_OF(row.heap_used_bytes); heap++)
            used_bytes = known_sum(used_bytes, row.heap_used_bytes[heap]);
        *most_bytes = known_max(*most_bytes, used_bytes);
    }
    return stream_close(stream);
}

bool memory_use_read(const struct capture *capture, uint64_t *most_bytes)
{
    *most_bytes = BLANK;
    if (has_every_allocation(capture))
        return read_allocations(capture, most_bytes);
    return !capture->coverage.trace.frames_are_whole || read_heaps(capture, most_bytes);
}
