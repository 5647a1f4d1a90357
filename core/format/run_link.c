#include "core/format/run_link.h"

#include "core/base/os/file_io.h"
#include "core/base/os/process.h"
#include "core/base/os/user_paths.h"

#include <stdio.h>

void run_progress(const char *milestone, const char *detail)
{
    const char *path = user_variable(RUN_PROGRESS_VARIABLE);
    if (!path)
        return;
    char line[2 * PATH_MAX];
    int length = snprintf(line, sizeof line, "%s %d%s%.*s\n", milestone, (int)os_process_id(),
                          detail ? " " : "", PATH_MAX + 256, detail ? detail : "");
    file_append_quietly(path, line, (size_t)length);
}

void run_progress_work(void)
{
    const char *path = user_variable(RUN_PROGRESS_VARIABLE);
    if (!path)
        return;
    char second[PATH_MAX];
    if (snprintf(second, sizeof second, "%s" RUN_PROGRESS_WORK_ENDING, path) < PATH_MAX)
        file_add_name_quietly(path, second);
}
