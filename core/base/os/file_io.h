/* Writing to descriptors without stdio, whose buffers a forked child would flush again. */
#ifndef VKLAP_CORE_BASE_OS_FILE_IO_H
#define VKLAP_CORE_BASE_OS_FILE_IO_H

#include <stddef.h>

/* Writes everything, through interruptions. Returns 0 or an errno value. */
int file_write_all(int fd, const void *bytes, size_t size);

/* The same for a thread of the profiled program, where SIGPIPE or SIGXFSZ would end the process. */
int file_write_unsignalled(int fd, const void *bytes, size_t size);

#endif
