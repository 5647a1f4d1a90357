#include "core/base/os/folder_size.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW)

static bool is_dot_or_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

/* Takes the descriptor. */
static uint64_t folder_bytes(int fd, unsigned depth)
{
    DIR *folder = fdopendir(fd);
    if (!folder) {
        close(fd);
        return 0;
    }
    uint64_t bytes = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (is_dot_or_dots(entry->d_name) ||
            fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        if (S_ISREG(status.st_mode))
            bytes += (uint64_t)status.st_size;
        int inner =
            S_ISDIR(status.st_mode) && depth > 0 ? openat(fd, entry->d_name, FOLDER_FLAGS) : -1;
        if (inner >= 0)
            bytes += folder_bytes(inner, depth - 1);
    }
    closedir(folder);
    return bytes;
}

bool os_count_inner_folders(const char *path, const struct size_count *count, uint64_t *bytes)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    struct dirent *entry;
    for (size_t seen = 0; (entry = readdir(folder)); seen++) {
        if (count->should_stop && count->should_stop(count->context, seen))
            break;
        if (is_dot_or_dots(entry->d_name))
            continue;
        int fd = openat(dirfd(folder), entry->d_name, FOLDER_FLAGS);
        if (fd >= 0 && faccessat(fd, count->marker, F_OK, 0) == 0)
            *bytes += folder_bytes(fd, count->depth);
        else if (fd >= 0)
            close(fd);
    }
    bool is_whole = !entry;
    closedir(folder);
    return is_whole;
}
