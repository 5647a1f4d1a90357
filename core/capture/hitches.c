#include "core/capture/hitches.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MINUTE_NS UINT64_C(60000000000)
#define HITCHES_A_MINUTE 4
#define MAX_HITCHES 4096
#define MAX_FRAME_BYTES ((size_t)4 << 20)
#define MAX_MEMORY_BYTES ((size_t)16 << 20)
#define PATH_BYTES 64

struct frame_rows {
    uint64_t frame;
    unsigned holders;
    bool partial;
    size_t bytes;
    ARRAY(char) text[STREAM_COUNT];
};

enum {
    BEFORE,
    ITSELF,
    AFTER,
    NEIGHBOURHOOD
};

struct hitch {
    uint64_t frame, minute;
    uint64_t start_ns, duration_ns, busy_ns; /* the last may be TIME_UNKNOWN */
    uint64_t slowness_ns, typical_ns;
    struct frame_rows *rows[NEIGHBOURHOOD]; /* held until they are all written */
    bool unwritten, partial;
    uint64_t disk_bytes; /* 0 if it has no folder */
};

static void free_rows(struct frame_rows *rows)
{
    for (size_t i = 0; rows && i < STREAM_COUNT; i++)
        ARRAY_FREE(rows->text[i]);
    free(rows);
}

static struct frame_rows *hold(struct frame_rows *rows)
{
    if (rows)
        rows->holders++;
    return rows;
}

static void release(struct hitches *hitches, struct frame_rows **held)
{
    struct frame_rows *rows = *held;
    *held = NULL;
    if (!rows || --rows->holders > 0)
        return;
    hitches->memory_bytes -= rows->bytes;
    free_rows(hitches->spare);
    hitches->spare = rows;
}

static struct frame_rows *open_rows(struct hitches *hitches, uint64_t frame)
{
    struct frame_rows **slot = &hitches->open[frame % HITCHES_OPEN_FRAMES];
    if (*slot && (*slot)->frame < hitches->next_frame)
        release(hitches, slot);
    if (*slot)
        return (*slot)->frame == frame ? *slot : NULL;

    struct frame_rows *rows = hitches->spare ? hitches->spare : calloc(1, sizeof *rows);
    hitches->spare = NULL;
    if (!rows)
        return NULL;
    for (size_t i = 0; i < STREAM_COUNT; i++)
        rows->text[i].count = 0;
    rows->frame = frame;
    rows->bytes = 0;
    rows->partial = frame < hitches->partial_through;
    return *slot = hold(rows);
}

void hitches_add_row(struct hitches *hitches, uint64_t frame, enum stream_id stream,
                     const char *row, size_t bytes)
{
    if (!hitches->limit_bytes || frame < hitches->next_frame)
        return;
    struct frame_rows *rows = open_rows(hitches, frame);
    if (!rows) {
        if (frame >= hitches->partial_through)
            hitches->partial_through = frame + 1;
        return;
    }
    /* The trace gives way first, as the other three say why a frame was slow. */
    size_t spare_bytes = stream == STREAM_TRACE ? MAX_FRAME_BYTES / 8 : 0;
    bool fits = rows->bytes + spare_bytes < MAX_FRAME_BYTES &&
                hitches->memory_bytes + spare_bytes < MAX_MEMORY_BYTES;
    if ((!fits && stream != STREAM_FRAMES) || !ARRAY_RESERVE(rows->text[stream], bytes)) {
        rows->partial = true;
        return;
    }
    memcpy(rows->text[stream].items + rows->text[stream].count, row, bytes);
    rows->text[stream].count += bytes;
    rows->bytes += bytes;
    hitches->memory_bytes += bytes;
}

static char *folder_path(char path[PATH_BYTES], uint64_t frame)
{
    char *end = format_decimal(stpcpy(path, HITCHES_FOLDER "/"), frame);
    *end = '\0';
    return end;
}

static void release_all(struct hitches *hitches, struct hitch *hitch)
{
    for (size_t i = 0; i < NEIGHBOURHOOD; i++)
        release(hitches, &hitch->rows[i]);
    hitch->unwritten = false;
}

static void remove_folder(struct hitches *hitches, uint64_t frame)
{
    char path[PATH_BYTES], *end = folder_path(path, frame);
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        stpcpy(stpcpy(end, "/"), stream_file_name(id));
        unlinkat(hitches->folder->fd, path, 0);
    }
    *end = '\0';
    unlinkat(hitches->folder->fd, path, AT_REMOVEDIR);
}

static void drop_detail(struct hitches *hitches, struct hitch *hitch)
{
    release_all(hitches, hitch);
    if (hitch->disk_bytes && !ARRAY_PUSH(hitches->dropped_frames, hitch->frame))
        remove_folder(hitches, hitch->frame);
    hitches->disk_bytes -= hitch->disk_bytes;
    hitch->disk_bytes = 0;
}

static void drop(struct hitches *hitches, struct hitch *hitch)
{
    drop_detail(hitches, hitch);
    struct hitch *end = hitches->kept.items + --hitches->kept.count;
    memmove(hitch, hitch + 1, (size_t)(end - hitch) * sizeof *hitch);
}

/* Against its own minute, so that a loading screen's long frames are not remarkable. */
static double prominence(const struct hitch *hitch)
{
    return (double)hitch->slowness_ns / (double)(hitch->typical_ns + 1);
}

static struct hitch *least_prominent(struct hitches *hitches, bool with_folder)
{
    struct hitch *least = NULL;
    for (size_t i = 0; i < hitches->kept.count; i++) {
        struct hitch *hitch = &hitches->kept.items[i];
        if ((!with_folder || hitch->disk_bytes) &&
            (!least || prominence(hitch) < prominence(least)))
            least = hitch;
    }
    return least;
}

/* Where this minute's begin. */
static size_t first_of_minute(const struct hitches *hitches)
{
    size_t first = hitches->kept.count;
    while (first > 0 && hitches->kept.items[first - 1].minute == hitches->minute)
        first--;
    return first;
}

static void update_typical(struct hitches *hitches)
{
    uint64_t typical_ns = distribution_percentile_ns(&hitches->minute_durations, 50);
    for (size_t i = first_of_minute(hitches); i < hitches->kept.count; i++) {
        hitches->changed |= hitches->kept.items[i].typical_ns != typical_ns;
        hitches->kept.items[i].typical_ns = typical_ns;
    }
}

/* False if this minute has enough that are slower. */
static bool make_room(struct hitches *hitches, uint64_t slowness_ns)
{
    size_t first = first_of_minute(hitches);
    if (hitches->kept.count - first < HITCHES_A_MINUTE) {
        if (hitches->kept.count == MAX_HITCHES) {
            update_typical(hitches);
            drop(hitches, least_prominent(hitches, false));
        }
        return ARRAY_RESERVE(hitches->kept, 1);
    }
    struct hitch *fastest = &hitches->kept.items[first];
    for (struct hitch *hitch = fastest; hitch < hitches->kept.items + hitches->kept.count; hitch++)
        if (hitch->slowness_ns < fastest->slowness_ns)
            fastest = hitch;
    if (slowness_ns <= fastest->slowness_ns)
        return false;
    drop(hitches, fastest);
    return true;
}

static void consider(struct hitches *hitches, const struct frame *frame, struct frame_rows *rows)
{
    if (frame->end_ns / MINUTE_NS != hitches->minute) {
        update_typical(hitches);
        distribution_free(&hitches->minute_durations);
        hitches->minute_durations = (struct distribution){0};
        hitches->minute = frame->end_ns / MINUTE_NS;
    }
    struct hitch hitch = {
        .frame = frame->number,
        .minute = hitches->minute,
        .start_ns = frame->start_ns,
        .duration_ns = frame->end_ns - frame->start_ns,
        .busy_ns = frame->busy.notes ? TIME_UNKNOWN : frame->busy.busy_ns,
        .unwritten = rows != NULL,
    };
    distribution_add(&hitches->minute_durations, hitch.duration_ns);

    /* With frames in flight, slow GPU work lengthens a later frame than its own. */
    hitch.slowness_ns =
        frame->busy.busy_ns > hitch.duration_ns ? frame->busy.busy_ns : hitch.duration_ns;
    if (!make_room(hitches, hitch.slowness_ns))
        return;
    hitch.rows[BEFORE] = rows ? hold(hitches->previous) : NULL;
    hitch.rows[ITSELF] = hold(rows);
    hitches->kept.items[hitches->kept.count++] = hitch;
    hitches->changed = true;
}

void hitches_add_frame(struct hitches *hitches, const struct frame *frame)
{
    struct frame_rows **slot = &hitches->open[frame->number % HITCHES_OPEN_FRAMES];
    struct frame_rows *rows = *slot && (*slot)->frame == frame->number ? *slot : NULL;
    if (rows)
        *slot = NULL;
    hitches->next_frame = frame->number + 1;

    struct hitch *last = hitches->kept.count ? &hitches->kept.items[hitches->kept.count - 1] : NULL;
    if (last && last->frame + 1 == frame->number && last->rows[ITSELF] && rows) {
        last->rows[AFTER] = hold(rows);
        last->unwritten = hitches->changed = true;
    }
    if (frame->start_ns != TIME_UNKNOWN && frame->end_ns != TIME_UNKNOWN)
        consider(hitches, frame, rows);
    release(hitches, &hitches->previous);
    hitches->previous = rows;
}

static bool write_stream(struct hitches *hitches, struct hitch *hitch, enum stream_id id)
{
    char path[PATH_BYTES];
    stpcpy(stpcpy(folder_path(path, hitch->frame), "/"), stream_file_name(id));
    struct summary summary;
    summary_begin(&summary, hitches->folder, path);
    summary_add_rows(&summary, hitches->headers[id].text.items, hitches->headers[id].text.count);
    for (size_t i = 0; i < NEIGHBOURHOOD; i++)
        if (hitch->rows[i])
            summary_add_rows(&summary, hitch->rows[i]->text[id].items,
                             hitch->rows[i]->text[id].count);
    return summary_end(&summary);
}

static void write_folder(struct hitches *hitches, struct hitch *hitch)
{
    char path[PATH_BYTES];
    folder_path(path, hitch->frame);
    mkdirat(hitches->folder->fd, HITCHES_FOLDER, 0777);
    mkdirat(hitches->folder->fd, path, 0777);

    hitches->disk_bytes -= hitch->disk_bytes;
    hitch->disk_bytes = 0;
    bool written = true;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        written = written && write_stream(hitches, hitch, id);
        hitch->disk_bytes += hitches->headers[id].text.count;
    }
    for (size_t i = 0; i < NEIGHBOURHOOD; i++)
        hitch->disk_bytes += hitch->rows[i] ? hitch->rows[i]->bytes : 0;
    hitches->disk_bytes += hitch->disk_bytes;
    hitch->partial = hitch->rows[ITSELF]->partial;
    hitch->unwritten = false;
    if (!written)
        drop_detail(hitches, hitch);
}

static bool write_list(struct hitches *hitches)
{
    struct summary summary;
    summary_begin(&summary, hitches->folder, "hitches.csv");
    struct csv_writer *csv = &summary.csv;
    csv_cells(csv, "frame,minute,start_ns,duration_ns,gpu_busy_ns,typical_ns,detail");
    summary_end_row(&summary);
    for (size_t i = 0; i < hitches->kept.count; i++) {
        const struct hitch *hitch = &hitches->kept.items[i];
        csv_number(csv, hitch->frame);
        csv_number(csv, hitch->minute);
        csv_number(csv, hitch->start_ns);
        csv_number(csv, hitch->duration_ns);
        csv_number_if(csv, hitch->busy_ns != TIME_UNKNOWN, hitch->busy_ns);
        csv_number(csv, hitch->typical_ns);
        csv_cells(csv, !hitch->disk_bytes ? "none" : hitch->partial ? "partial" : "whole");
        summary_end_row(&summary);
    }
    return summary_end(&summary);
}

bool hitches_write(struct hitches *hitches)
{
    update_typical(hitches);
    if (!hitches->changed)
        return true;
    for (size_t i = 0; i < hitches->kept.count; i++) {
        struct hitch *hitch = &hitches->kept.items[i];
        if (hitch->unwritten)
            write_folder(hitches, hitch);
        if (hitch->frame + 1 < hitches->next_frame)
            release_all(hitches, hitch);
    }
    while (hitches->disk_bytes > hitches->limit_bytes)
        drop_detail(hitches, least_prominent(hitches, true));
    hitches->changed = !write_list(hitches);
    while (hitches->dropped_frames.count > 0)
        remove_folder(hitches, hitches->dropped_frames.items[--hitches->dropped_frames.count]);
    return !hitches->changed;
}

void hitches_close(struct hitches *hitches)
{
    for (size_t i = 0; i < hitches->kept.count; i++)
        release_all(hitches, &hitches->kept.items[i]);
    for (size_t i = 0; i < HITCHES_OPEN_FRAMES; i++)
        release(hitches, &hitches->open[i]);
    release(hitches, &hitches->previous);
    free_rows(hitches->spare);
    ARRAY_FREE(hitches->kept);
    ARRAY_FREE(hitches->dropped_frames);
    distribution_free(&hitches->minute_durations);
}
