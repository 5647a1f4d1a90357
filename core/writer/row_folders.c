#include "core/writer/row_folders.h"

#include <string.h>

#define PATH_BYTES 64

/* Returns its end. */
static char *folder_path(char path[PATH_BYTES], const char *parent, uint64_t number)
{
    char *end = format_decimal(stpcpy(stpcpy(path, parent), "/"), number);
    *end = '\0';
    return end;
}

uint64_t row_folder_bytes(const struct folder_rows *rows)
{
    uint64_t bytes = 0;
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        bytes += rows->headers[id].text.count;
    for (size_t i = 0; i < rows->frame_count; i++)
        bytes += rows->frames[i] ? rows->frames[i]->bytes : 0;
    return bytes;
}

bool row_folder_write(struct capture_folder *folder, const char *parent, uint64_t number,
                      const struct folder_rows *rows)
{
    char path[PATH_BYTES], *end = folder_path(path, parent, number);
    os_folder_make_inner(&folder->place, parent);
    os_folder_make_inner(&folder->place, path);
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        stpcpy(stpcpy(end, "/"), stream_file_name(id));
        struct summary summary;
        summary_begin(&summary, folder, path);
        summary_add_rows(&summary, rows->headers[id].text.items, rows->headers[id].text.count);
        for (size_t i = 0; i < rows->frame_count; i++)
            if (rows->frames[i])
                summary_add_rows(&summary, rows->frames[i]->text[id].items,
                                 rows->frames[i]->text[id].count);
        if (!summary_end(&summary))
            return false;
    }
    return true;
}

void row_folder_remove(struct capture_folder *folder, const char *parent, uint64_t number)
{
    char path[PATH_BYTES], *end = folder_path(path, parent, number);
    for (enum stream_id id = 0; id < STREAM_COUNT; id++) {
        stpcpy(stpcpy(end, "/"), stream_file_name(id));
        capture_folder_remove(folder, path);
    }
    *end = '\0';
    capture_folder_remove(folder, path);
}
