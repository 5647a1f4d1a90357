/* Any bytes as a Kanata log. */
#include "cli/foreign/import/kanata.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[64];
    int fd = memfd_create("log", 0);
    if (fd < 0 || write(fd, data, size) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    struct kanata_log log;
    kanata_is_log(path);
    kanata_read(&log, path);
    for (size_t i = 0; i < log.ops.count; i++)
        for (size_t j = 0; j < log.ops.items[i].stages.count; j++)
            if (log.ops.items[i].stages.items[j].end < log.ops.items[i].stages.items[j].start)
                abort();
    kanata_free(&log);
    close(fd);
    return 0;
}
