/* A folder that one thread writes files in. Names are relative to it, and no link is followed. Each
 * `int` that is not a descriptor is 0 or an errno value. */
#ifndef VKLAP_CORE_BASE_OS_FOLDER_H
#define VKLAP_CORE_BASE_OS_FOLDER_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OS_ERROR_TEXT_BYTES 128

/* Set the first two, and then open it. */
struct os_folder {
    char path[PATH_MAX];
    bool may_hold_descriptor; /* the thread has a table of its own, out of the program's reach */
    int fd;                   /* or AT_FDCWD, if files are opened by their whole paths */
};

/* Gives the calling thread an empty descriptor table of its own. False if the system refuses. */
bool os_take_own_descriptor_table(void);

/* strerror is not safe on a second thread. */
const char *os_error_text(int error, char buffer[OS_ERROR_TEXT_BYTES]);

/* The first fails with EEXIST if the folder is there. The second also makes those above it. */
int os_make_folder(const char *path);
int os_make_folders(const char *path);

int os_folder_open(struct os_folder *folder);
void os_folder_close(struct os_folder *folder);

/* 0 if there is no such file. */
uint64_t os_folder_file_bytes(const struct os_folder *folder, const char *name);

/* Reads the start of a file, and terminates it. False if there is no such file, or it is empty. */
bool os_folder_read_text(const struct os_folder *folder, const char *name, char *text, size_t size);

void os_folder_make_inner(const struct os_folder *folder, const char *name);

/* Removes a file, or an empty folder. True if it removed a file. */
bool os_folder_remove(const struct os_folder *folder, const char *name);

int os_folder_rename(const struct os_folder *folder, const char *name, const char *new_name);

/* A descriptor of a new file, for file_write_all and then os_file_close; or -1, with errno set. */
int os_folder_create_file(const struct os_folder *folder, const char *name);
int os_file_close(int fd);

/* Adds text to a file that has `old_bytes`, and creates the file if that is 0. After a failure the
 * file is as it was, unless `is_spoilt` is set. */
int os_folder_append(const struct os_folder *folder, const char *name, uint64_t old_bytes,
                     const char *text, size_t bytes, bool *is_spoilt);

/* Writes over a small file where it lies, which needs no free block. For a full disk only, since a
 * reader may meet it half written. */
bool os_folder_overwrite(const struct os_folder *folder, const char *name, const char *text,
                         size_t bytes);

#endif
