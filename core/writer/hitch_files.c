#include "core/writer/hitch_files.h"

#include "core/writer/row_folders.h"

#define HITCHES_FOLDER "hitches"

static void drop_folder(struct hitch_files *files, struct capture_folder *folder,
                        struct kept_hitch *hitch)
{
    if (hitch->disk_bytes && !ARRAY_PUSH(files->dropped_frames, hitch->frame))
        row_folder_remove(folder, HITCHES_FOLDER, hitch->frame);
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

static void write_folder(struct hitch_files *files, struct capture_folder *folder,
                         struct kept_hitch *hitch, const struct csv_writer *headers)
{
    struct folder_rows rows = {headers, hitch->rows, HITCH_FRAMES};
    uint64_t bytes = row_folder_bytes(&rows);
    hitch->unwritten = false;
    if (bytes > folder->hitch_limit_bytes ||
        !capture_folder_take_room(folder, ROOM_FOR_HITCHES, bytes - hitch->disk_bytes))
        return;

    files->disk_bytes += bytes - hitch->disk_bytes;
    hitch->disk_bytes = bytes;
    hitch->partial = hitch->rows[HITCH_ITSELF]->partial;
    if (!row_folder_write(folder, HITCHES_FOLDER, hitch->frame, &rows)) {
        hitch->unwritten = capture_folder_is_late(folder);
        drop_folder(files, folder, hitch);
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
        row_folder_remove(folder, HITCHES_FOLDER,
                          files->dropped_frames.items[--files->dropped_frames.count]);
    return written;
}

void hitch_files_free(struct hitch_files *files)
{
    ARRAY_FREE(files->known);
    ARRAY_FREE(files->dropped_frames);
}
