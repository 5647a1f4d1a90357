#include "core/capture/growing_files.h"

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

/* Readers take the end of submits.csv for the end of the other two, so it goes last. */
void growing_files_write(struct growing_files *files, struct capture_folder *folder,
                         const struct parcel *parcel)
{
    static const enum stream_id ids[] = {STREAM_HOST, STREAM_TRACE, STREAM_SUBMITS};
    write_frames(files, folder, parcel);
    stop(files, STREAM_SUBMITS, write_parts(files, folder, parcel, ids, COUNT_OF(ids)));
}

void growing_files_write_all_but_trace(struct growing_files *files, struct capture_folder *folder,
                                       const struct parcel *parcel)
{
    static const enum stream_id ids[] = {STREAM_HOST, STREAM_SUBMITS};
    write_frames(files, folder, parcel);
    stop(files, STREAM_SUBMITS, write_parts(files, folder, parcel, ids, COUNT_OF(ids)));
}

void growing_files_write_trace(struct growing_files *files, struct capture_folder *folder,
                               const struct parcel *parcel)
{
    static const enum stream_id ids[] = {STREAM_TRACE};
    if (parcel->parts[STREAM_TRACE].bytes == 0)
        return;
    if (files->states[STREAM_TRACE] == STREAM_WHOLE)
        files->states[STREAM_TRACE] = capture_folder_is_late(folder)
                                          ? STREAM_SHED
                                          : write_parts(files, folder, parcel, ids, COUNT_OF(ids));
    if (files->states[STREAM_TRACE] == STREAM_SHED)
        files->shed_batches += parcel->parts[STREAM_SUBMITS].rows;
}
