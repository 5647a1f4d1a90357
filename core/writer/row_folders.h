/* A folder of the four growing files with only some frames' rows, such as hitches/120 or marks/2.
 * These functions run on the writer's thread. */
#ifndef VKLAP_CORE_WRITER_ROW_FOLDERS_H
#define VKLAP_CORE_WRITER_ROW_FOLDERS_H

#include "core/writer/folder.h"
#include "core/writer/hitches.h"

struct folder_rows {
    const struct csv_writer *headers; /* by stream */
    struct frame_rows *const *frames; /* any may be NULL */
    size_t frame_count;
};

uint64_t row_folder_bytes(const struct folder_rows *rows);

/* `parent` is a short name of our own. After a failure, some of the files may be there. */
bool row_folder_write(struct capture_folder *folder, const char *parent, uint64_t number,
                      const struct folder_rows *rows);

void row_folder_remove(struct capture_folder *folder, const char *parent, uint64_t number);

#endif
