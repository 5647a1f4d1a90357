/* Reads a file that may have come from anyone. It never waits for a pipe or a device. */
#ifndef VKLAP_CLI_SUPPORT_REGULAR_FILE_H
#define VKLAP_CLI_SUPPORT_REGULAR_FILE_H

#include <stddef.h>

/* The contents of a regular file that is no link, with a NUL after them. The caller frees them.
 * NULL, with errno set, for anything else, or for more than `most_bytes`. */
void *read_regular_file(const char *path, size_t most_bytes, size_t *bytes);

#endif
