#include "core/format/run_link.h"

#include "core/base/os/file_io.h"
#include "core/base/os/user_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void run_progress(const char *milestone, const char *detail)
{
    const char *path = user_variable(RUN_PROGRESS_VARIABLE);
    if (!path)
        return;
    int saved_errno = errno;
    char line[2 * PATH_MAX];
    int length = snprintf(line, sizeof line, "%s %d%s%.*s\n", milestone, (int)getpid(),
                          detail ? " " : "", PATH_MAX + 256, detail ? detail : "");
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd >= 0) {
        file_write_unsignalled(fd, line, (size_t)length);
        close(fd);
    }
    errno = saved_errno;
}

void run_progress_work(void)
{
    const char *path = user_variable(RUN_PROGRESS_VARIABLE);
    if (!path)
        return;
    int saved_errno = errno;
    char second[PATH_MAX];
    if (snprintf(second, sizeof second, "%s" RUN_PROGRESS_WORK_ENDING, path) < PATH_MAX)
        (void)!link(path, second);
    errno = saved_errno;
}
