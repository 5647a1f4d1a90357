/* Writes hitches.csv and the folders under hitches/, on the writer's thread. */
#ifndef VKLAP_CORE_WRITER_HITCH_FILES_H
#define VKLAP_CORE_WRITER_HITCH_FILES_H

#include "core/writer/folder.h"
#include "core/writer/hitches.h"

/* All zeros is the start of a capture. */
struct hitch_files {
    ARRAY(struct kept_hitch) known; /* the last list, with what is on disk for each */
    ARRAY(uint64_t) dropped_frames; /* whose folders stay while hitches.csv still names them */
    uint64_t disk_bytes;
};

/* Writes the folders that are new, until the capture's folder is late, and then the list. `headers`
 * are by stream. False if the last hitches.csv had to stay. */
bool hitch_files_write(struct hitch_files *files, struct capture_folder *folder,
                       struct hitch_list *list, const struct csv_writer *headers);

void hitch_files_free(struct hitch_files *files);

#endif
