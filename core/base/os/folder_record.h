/* A few bytes that belong to a folder, which processes read and change under a lock. They are kept
 * in an extended attribute. Where the file system has none, or the folder is sticky and someone
 * else's, as /tmp is, they are in a hidden file for each user. One thread uses a record. */
#ifndef VKLAP_CORE_BASE_OS_FOLDER_RECORD_H
#define VKLAP_CORE_BASE_OS_FOLDER_RECORD_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as zeros. It holds descriptors only between the next two calls. */
struct os_folder_record {
    bool lock_is_stuck; /* the last wait for the lock was in vain */
    int folder_fd, file_fd;
};

/* Takes the lock, or goes on without it. True if it has read `size` stored bytes into `contents`.
 */
bool os_folder_record_begin(struct os_folder_record *record, const char *folder, void *contents,
                            size_t size);

/* Stores `contents` unless that is NULL, and releases the lock. True if it has stored them. */
bool os_folder_record_end(struct os_folder_record *record, const void *contents, size_t size);

#endif
