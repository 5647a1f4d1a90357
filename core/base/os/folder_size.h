/* Adds up the sizes of files, without following links. Any thread may call it. */
#ifndef VKLAP_CORE_BASE_OS_FOLDER_SIZE_H
#define VKLAP_CORE_BASE_OS_FOLDER_SIZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct size_count {
    const char *marker; /* only the inner folders that have a file of this name count */
    unsigned depth;     /* how many levels of folders count inside those */

    /* Asked before each entry, with how many came before it. May be NULL. */
    bool (*should_stop)(const void *context, size_t entries);
    const void *context;
};

/* Adds the files in the folders that `path` holds to `bytes`. False if it stopped early, or could
 * not begin. */
bool os_count_inner_folders(const char *path, const struct size_count *count, uint64_t *bytes);

#endif
