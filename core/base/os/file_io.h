/* Reading and writing without stdio, whose buffers a forked child would flush again. Any thread may
 * call these functions. Each `int` that they return is 0 or an errno value. */
#ifndef VKLAP_CORE_BASE_OS_FILE_IO_H
#define VKLAP_CORE_BASE_OS_FILE_IO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writes everything, through interruptions. */
int file_write_all(int fd, const void *bytes, size_t size);

enum path_kind {
    PATH_ABSENT, /* or out of reach; errno says which */
    PATH_FILE,
    PATH_FOLDER,
    PATH_OTHER,
};

/* What a path leads to. `bytes` gets its size, and may be NULL. */
enum path_kind path_kind_of(const char *path, uint64_t *bytes);

/* Whether there is anything of that name, even a link that leads nowhere. */
bool path_is_taken(const char *path);

/* When a file was last written, or a folder's entries changed: since 1970, or 0 if it is absent. */
uint64_t path_changed_ns(const char *path);

/* Reads up to `size` bytes from the start of a file, and counts them in `bytes`. */
int file_read(const char *path, char *buffer, size_t size, size_t *bytes);

/* These two are for a thread of the profiled program. They raise no signal, keep errno, and do
 * nothing if the file is absent. */
void file_append_quietly(const char *path, const char *text, size_t bytes);
void file_add_name_quietly(const char *path, const char *second_name);

/* For a guest in another program. It notes which file stderr is now, and from then on a line is
 * dropped if descriptor 2 is another: the program may have closed it, and got the number back for a
 * file of its own. A line is also dropped if stderr is a pipe that stays full. Call it before any
 * thread logs. */
void stderr_pin(void);

/* Raises no signal, even if stderr is a closed pipe. */
void stderr_write(const char *text, size_t bytes);

#endif
