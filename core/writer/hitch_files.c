#include "core/writer/hitch_files.h"

#include <string.h>

#define HITCHES_FOLDER "hitches"
#define PATH_BYTES 64

/* Returns its end. */
static char *folder_path(char path[PATH_BYTES], uint64_t frame)
{
    char *end = format_decimal(stpcpy(path, HITCHES_FOLDER "/"), frame);
    *end = '\0';
    return end;
}

static void remove_folder(struct capture_folder *folder, uint64_t frame)
{
    char path[PATH_BYTES], *end = folder_path(path, frame);
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        stpcpy(stpcpy(end, "/"), stream_file_name(id));
        capture_folder_remove(folder, path);
    }
    *end = '\0';
    capture_folder_remove(folder, path);
}

static void drop_folder(struct hitch_files *files, struct capture_folder *folder,
                        struct kept_hitch *hitch)
{
    if (hitch->disk_bytes && !ARRAY_PUSH(files->dropped_frames, hitch->frame))
        remove_folder(folder, hitch->frame);
    files->disk_bytes -= hitch->disk_bytes;
    hitch->disk_bytes = 0;
}

/* Copies what is on disk into the new list, and drops the folders of those that have left it. */
static void carry_over(struct hitch_files *files, struct capture_folder *folder,
                       struct hitch_list *list)
{
    size_t next = 0;
    for (size_t i = 0; i < files->known.count; i++) {
        struct kept_hitch *old = &files->known.items[i];
        while (next < list->all.count && list->all.items[next].frame < old->frame)
            next++;
        if (next < list->all.count && list->all.items[next].frame == old->frame) {
            list->all.items[next].disk_bytes = old->disk_bytes;
            list->all.items[next].partial = old->partial;
        } else {
            drop_folder(files, folder, old);
        }
    }
}

static bool write_stream(struct capture_folder *folder, const struct kept_hitch *hitch,
                         enum stream_id id, const struct csv_writer *header)
{
    char path[PATH_BYTES];
    stpcpy(stpcpy(folder_path(path, hitch->frame), "/"), stream_file_name(id));
    struct summary summary;
    summary_begin(&summary, folder, path);
    summary_add_rows(&summary, header->text.items, header->text.count);
    for (size_t i = 0; i < HITCH_FRAMES; i++)
        if (hitch->rows[i])
            summary_add_rows(&summary, hitch->rows[i]->text[id].items,
                             hitch->rows[i]->text[id].count);
    return summary_end(&summary);
}

static void write_folder(struct hitch_files *files, struct capture_folder *folder,
                         struct kept_hitch *hitch, const struct csv_writer *headers)
{
    uint64_t bytes = 0;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        bytes += headers[id].text.count;
    for (size_t i = 0; i < HITCH_FRAMES; i++)
        bytes += hitch->rows[i] ? hitch->rows[i]->bytes : 0;
    hitch->unwritten = false;
    if (bytes > folder->hitch_limit_bytes ||
        !capture_folder_take_room(folder, ROOM_FOR_HITCHES, bytes - hitch->disk_bytes))
        return;

    char path[PATH_BYTES];
    folder_path(path, hitch->frame);
    os_folder_make_inner(&folder->place, HITCHES_FOLDER);
    os_folder_make_inner(&folder->place, path);
    files->disk_bytes += bytes - hitch->disk_bytes;
    hitch->disk_bytes = bytes;
    hitch->partial = hitch->rows[HITCH_ITSELF]->partial;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        if (!write_stream(folder, hitch, id, &headers[id])) {
            hitch->unwritten = capture_folder_is_late(folder);
            drop_folder(files, folder, hitch);
            return;
        }
    }
}

static struct kept_hitch *least_prominent_with_folder(struct hitch_list *list)
{
    struct kept_hitch *least = NULL;
    for (size_t i = 0; i < list->all.count; i++) {
        struct kept_hitch *hitch = &list->all.items[i];
        if (hitch->disk_bytes && (!least || hitch_prominence(hitch) < hitch_prominence(least)))
            least = hitch;
    }
    return least;
}

/* Either may be NULL. If both are given, they are the same frame. */
static struct hitch_row row_of(const struct kept_hitch *kept, const struct paced_frame *hitch)
{
    struct paced_frame frame =
        hitch ? *hitch
              : (struct paced_frame){kept->frame, kept->start_ns, kept->duration_ns, kept->busy_ns,
                                     kept->typical_ns};
    return (struct hitch_row){
        .frame = frame.frame,
        .minute = (frame.start_ns + frame.duration_ns) / MINUTE_NS,
        .start_ns = frame.start_ns,
        .duration_ns = frame.duration_ns,
        .gpu_busy_ns = frame.gpu_busy_ns,
        .typical_ns = frame.typical_ns,
        .detail = !kept || !kept->disk_bytes ? "none"
                  : kept->partial            ? "partial"
                                             : "whole",
        .hitch = hitch != NULL,
    };
}

/* Merges the slowest frames with the hitches. */
static bool write_list(const struct hitch_list *list, struct capture_folder *folder)
{
    struct summary summary;
    summary_begin_table(&summary, folder, &hitches_schema);
    for (size_t kept = 0, listed = 0; kept < list->all.count || listed < list->listed.count;) {
        uint64_t kept_frame = kept < list->all.count ? list->all.items[kept].frame : BLANK;
        uint64_t hitch_frame =
            listed < list->listed.count ? list->listed.items[listed].frame : BLANK;
        struct hitch_row row =
            row_of(kept_frame <= hitch_frame ? &list->all.items[kept++] : NULL,
                   hitch_frame <= kept_frame ? &list->listed.items[listed++] : NULL);
        csv_row(&summary.csv, &hitches_schema, &row);
        summary_end_row(&summary);
    }
    return summary_end(&summary);
}

bool hitch_files_write(struct hitch_files *files, struct capture_folder *folder,
                       struct hitch_list *list, const struct csv_writer *headers)
{
    size_t count = list->all.count;
    if (list->failed ||
        (count > files->known.count && !ARRAY_RESERVE(files->known, count - files->known.count)))
        return false;
    carry_over(files, folder, list);
    for (size_t i = 0; i < count && !capture_folder_is_late(folder); i++)
        if (list->all.items[i].unwritten)
            write_folder(files, folder, &list->all.items[i], headers);
    while (files->disk_bytes > folder->hitch_limit_bytes)
        drop_folder(files, folder, least_prominent_with_folder(list));
    for (files->known.count = 0; files->known.count < count; files->known.count++)
        files->known.items[files->known.count] = list->all.items[files->known.count];

    /* The list is small, and must not name a folder that is about to go. */
    const _Atomic uint64_t *give_up_ns = folder->give_up_ns;
    folder->give_up_ns = NULL;
    bool written = write_list(list, folder);
    folder->give_up_ns = give_up_ns;
    while (files->dropped_frames.count > 0)
        remove_folder(folder, files->dropped_frames.items[--files->dropped_frames.count]);
    return written;
}

void hitch_files_free(struct hitch_files *files)
{
    ARRAY_FREE(files->known);
    ARRAY_FREE(files->dropped_frames);
}
