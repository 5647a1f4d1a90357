/* Takes requests for marks from the capture's folder, and writes marks.csv, the folders under
 * marks/ and the answers. These functions run on the writer's thread. */
#ifndef VKLAP_CORE_WRITER_MARK_FILES_H
#define VKLAP_CORE_WRITER_MARK_FILES_H

#include "core/writer/folder.h"
#include "core/writer/marks.h"

/* All zeros is the start of a capture. Free `rows`. */
struct mark_files {
    struct csv_writer rows; /* of marks.csv */
    uint64_t count, disk_bytes;
};

/* False if there is none. */
bool mark_files_take_request(struct capture_folder *folder, struct mark_request *request);

/* Writes the mark and answers it, unless that has been done or the folder is late. Accepts NULL for
 * no mark. */
void mark_files_write(struct mark_files *files, struct capture_folder *folder, struct mark *mark,
                      const struct csv_writer *headers, const struct settings *settings);

#endif
