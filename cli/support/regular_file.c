#include "cli/support/regular_file.h"

#include "cli/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

void *read_regular_file(const char *path, size_t most_bytes, size_t *bytes)
{
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    FILE *file = must(fdopen(fd, "r"));
    struct stat status;
    int error = fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ? EINVAL
                : (uint64_t)status.st_size > most_bytes             ? EFBIG
                                                                    : 0;
    char *contents = error ? NULL : must_calloc((size_t)status.st_size + 1, 1);
    if (contents)
        *bytes = fread(contents, 1, (size_t)status.st_size, file);
    fclose(file);
    errno = error;
    return contents;
}
