#include "core/writer/growing_files.h"

#include <string.h>

#define JOINED_BYTES 262144

static void stop(struct growing_files *files, enum stream_id first, enum stream_state why)
{
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        if (stream_stops_with(id, first, why) && files->states[id] == STREAM_WHOLE)
            files->states[id] = why;
}

/* Writes those parts in order, if there is room for them all. Returns why it stopped, if it did. */
static enum stream_state write_parts(struct growing_files *files, struct capture_folder *folder,
                                     const struct parcel *parcel, const enum stream_id *ids,
                                     size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += files->states[ids[i]] == STREAM_WHOLE ? parcel->parts[ids[i]].bytes : 0;
    if (bytes == 0)
        return STREAM_WHOLE;
    if (!capture_folder_take_room(
            folder, ids[0] == STREAM_FRAMES ? ROOM_FOR_FRAMES : ROOM_FOR_DETAIL, bytes))
        return STREAM_OUTPUT_LIMIT;
    for (const enum stream_id *id = ids; id < ids + count; id++) {
        const struct parcel_part *part = &parcel->parts[*id];
        if (part->bytes == 0 || files->states[*id] != STREAM_WHOLE)
            continue;
        if (!capture_folder_append(folder, stream_file_name(*id), files->bytes[*id], part->text,
                                   part->bytes))
            return STREAM_WRITE_FAILED;
        files->bytes[*id] += part->bytes;
        files->rows[*id] += part->rows;
    }
    return STREAM_WHOLE;
}

static void write_frames(struct growing_files *files, struct capture_folder *folder,
                         const struct parcel *parcel)
{
    static const enum stream_id ids[] = {STREAM_FRAMES};
    stop(files, STREAM_FRAMES, write_parts(files, folder, parcel, ids, COUNT_OF(ids)));
}

static void write_owed_trace(struct growing_files *files, struct capture_folder *folder,
                             const struct parcel *parcel)
{
    static const enum stream_id ids[] = {STREAM_TRACE};
    if (parcel->parts[STREAM_TRACE].bytes == 0)
        return;
    if (files->states[STREAM_TRACE] == STREAM_WHOLE)
        files->states[STREAM_TRACE] = capture_folder_is_late(folder)
                                          ? STREAM_SHED
                                          : write_parts(files, folder, parcel, ids, COUNT_OF(ids));
    if (files->states[STREAM_TRACE] == STREAM_WHOLE)
        files->owed_trace_bytes -= parcel->parts[STREAM_TRACE].bytes;
    if (files->states[STREAM_TRACE] == STREAM_SHED)
        files->shed_batches += parcel->parts[STREAM_SUBMITS].rows;
}

/* Readers take the end of submits.csv as the end of trace.csv and host.csv too, so submits.csv is
 * written last. */
void growing_files_write(struct growing_files *files, struct capture_folder *folder,
                         const struct parcel *parcel)
{
    static const enum stream_id ids[] = {STREAM_HOST, STREAM_TRACE, STREAM_SUBMITS};
    if (parcel->has_only_trace_left) {
        write_owed_trace(files, folder, parcel);
        return;
    }
    write_frames(files, folder, parcel);
    stop(files, STREAM_SUBMITS, write_parts(files, folder, parcel, ids, COUNT_OF(ids)));
}

static size_t bytes_besides_trace(const struct parcel *parcel)
{
    return parcel->total_bytes - parcel->parts[STREAM_TRACE].bytes;
}

/* One parcel with all but the trace of `count` parcels, or NULL if there is no memory. */
static struct parcel *join(const struct parcel *first, size_t count, size_t bytes)
{
    struct parcel *joined = calloc(1, sizeof *joined + bytes);
    for (size_t id = STREAM_TRACE + 1, offset = 0; joined && id < STREAM_COUNT; id++) {
        struct parcel_part *whole = &joined->parts[id];
        whole->text = joined->text + offset;
        const struct parcel *parcel = NULL;
        for (size_t i = 0; i < count; i++) {
            parcel = parcel ? parcel->next : first;
            memcpy(joined->text + offset, parcel->parts[id].text, parcel->parts[id].bytes);
            offset += parcel->parts[id].bytes;
            whole->bytes += parcel->parts[id].bytes;
            whole->rows += parcel->parts[id].rows;
        }
    }
    return joined;
}

/* Writes the next few parcels' rows together, since each write may have a delay of its own. Returns
 * the last parcel that it took. */
static struct parcel *write_some_ahead(struct growing_files *files, struct capture_folder *folder,
                                       struct parcel *first, const struct parcel *last)
{
    static const enum stream_id ids[] = {STREAM_HOST, STREAM_SUBMITS};
    size_t count = 1, bytes = bytes_besides_trace(first);
    for (const struct parcel *parcel = first;
         parcel != last && parcel->next && bytes < JOINED_BYTES; count++)
        bytes += bytes_besides_trace(parcel = parcel->next);
    struct parcel *joined = count > 1 ? join(first, count, bytes) : NULL;
    const struct parcel *rows = joined ? joined : first;

    write_frames(files, folder, rows);
    stop(files, STREAM_SUBMITS,
         capture_folder_is_late(folder) ? STREAM_SHED
                                        : write_parts(files, folder, rows, ids, COUNT_OF(ids)));
    struct parcel *taken = NULL;
    for (size_t i = 0; i < (joined ? count : 1); i++) {
        taken = taken ? taken->next : first;
        taken->has_only_trace_left = true;
        if (files->states[STREAM_SUBMITS] == STREAM_WHOLE)
            files->owed_trace_bytes += taken->parts[STREAM_TRACE].bytes;
    }
    free(joined);
    return taken;
}

void growing_files_write_ahead(struct growing_files *files, struct capture_folder *folder,
                               struct parcel *first, const struct parcel *last)
{
    for (struct parcel *parcel = first; parcel; parcel = parcel == last ? NULL : parcel->next)
        if (!parcel->has_only_trace_left)
            parcel = write_some_ahead(files, folder, parcel, last);
}
