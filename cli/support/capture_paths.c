#include "cli/support/capture_paths.h"

#include "cli/support/memory.h"
#include "core/format/stream_files.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

char *existing_file(const char *folder, const char *name)
{
    char *path = must_format("%s/%s", folder, name);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

bool is_capture(const char *folder)
{
    char *path = existing_file(folder, "capture.csv");
    bool found = path != NULL;
    free(path);
    return found;
}

bool is_growing_file(const char *name)
{
    for (enum stream_id id = 0; id < STREAM_COUNT; id++)
        if (strcmp(name, stream_file_name(id)) == 0)
            return true;
    return false;
}

bool is_capture_csv(const char *name)
{
    for (const struct file_schema *const *schema = file_schemas; *schema; schema++)
        if (strcmp(name, (*schema)->name) == 0)
            return true;
    return strcmp(name, "capture.csv") == 0;
}

char *capture_around(const char *path)
{
    const char *slash = strrchr(path, '/');
    char *copy = must_strdup(path);
    const char *folder = dirname(copy);
    bool is_ours = is_capture_csv(slash ? slash + 1 : path) && is_capture(folder);
    char *found = is_ours ? must_strdup(folder) : NULL;
    free(copy);
    return found;
}
