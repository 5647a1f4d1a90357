#include "core/base/os/folder.h"

#include "core/base/os/file_io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLACE_BYTES (PATH_MAX + NAME_MAX)

/* The new table starts empty. A copy of the program's would keep its pipes and sockets open. */
bool os_take_own_descriptor_table(void)
{
#ifdef __SANITIZE_THREAD__
    return false; /* ThreadSanitizer takes equal numbers for one descriptor */
#else
    return close_range(0, ~0U, CLOSE_RANGE_UNSHARE) == 0;
#endif
}

const char *os_error_text(int error, char buffer[OS_ERROR_TEXT_BYTES])
{
    return strerror_r(error, buffer, OS_ERROR_TEXT_BYTES);
}

/* The name by which the *at functions find a file of the folder. */
static const char *place_of(const struct os_folder *folder, const char *name,
                            char place[PLACE_BYTES])
{
    if (folder->fd != AT_FDCWD)
        return name;
    snprintf(place, PLACE_BYTES, "%s/%s", folder->path, name);
    return place;
}

static int open_to_write(const struct os_folder *folder, const char *name, int flags)
{
    char place[PLACE_BYTES];
    int fd = openat(folder->fd, place_of(folder, name, place),
                    flags | O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    /* Not as a standard stream, to which the program or a library may print. */
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (moved < 0 && folder->may_hold_descriptor)
        return fd;
    close(fd);
    return moved;
}

int os_make_folders(const char *path)
{
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(partial, 0777);
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

int os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

int os_folder_open(struct os_folder *folder)
{
    folder->fd = AT_FDCWD;
    if (!folder->may_hold_descriptor)
        return 0;
    folder->fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
    return folder->fd < 0 ? errno : 0;
}

void os_folder_close(struct os_folder *folder)
{
    if (folder->fd != AT_FDCWD)
        close(folder->fd);
}

uint64_t os_folder_file_bytes(const struct os_folder *folder, const char *name)
{
    char place[PLACE_BYTES];
    struct stat status;
    bool found =
        fstatat(folder->fd, place_of(folder, name, place), &status, AT_SYMLINK_NOFOLLOW) == 0;
    return found && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

bool os_folder_read_text(const struct os_folder *folder, const char *name, char *text, size_t size)
{
    char place[PLACE_BYTES];
    if (os_folder_file_bytes(folder, name) == 0)
        return false;
    int fd = openat(folder->fd, place_of(folder, name, place),
                    O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return false;
    ssize_t bytes = read(fd, text, size - 1);
    close(fd);
    text[bytes > 0 ? bytes : 0] = '\0';
    return bytes > 0;
}

void os_folder_make_inner(const struct os_folder *folder, const char *name)
{
    char place[PLACE_BYTES];
    mkdirat(folder->fd, place_of(folder, name, place), 0777);
}

bool os_folder_overwrite(const struct os_folder *folder, const char *name, const char *text,
                         size_t bytes)
{
    int fd = open_to_write(folder, name, 0);
    if (fd < 0)
        return false;
    /* Only if the blocks that it has will do, so that the write cannot stop halfway. */
    struct stat status;
    bool written = fstat(fd, &status) == 0 && status.st_nlink == 1 &&
                   fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, (off_t)bytes) == 0 &&
                   pwrite(fd, text, bytes, 0) == (ssize_t)bytes && ftruncate(fd, (off_t)bytes) == 0;
    close(fd);
    return written;
}

bool os_folder_remove(const struct os_folder *folder, const char *name)
{
    char place[PLACE_BYTES];
    if (unlinkat(folder->fd, place_of(folder, name, place), 0) == 0)
        return true;
    unlinkat(folder->fd, place_of(folder, name, place), AT_REMOVEDIR);
    return false;
}

int os_folder_rename(const struct os_folder *folder, const char *name, const char *new_name)
{
    char from[PLACE_BYTES], to[PLACE_BYTES];
    bool is_renamed = renameat(folder->fd, place_of(folder, name, from), folder->fd,
                               place_of(folder, new_name, to)) == 0;
    return is_renamed ? 0 : errno;
}

int os_folder_create_file(const struct os_folder *folder, const char *name)
{
    return open_to_write(folder, name, O_CREAT | O_EXCL);
}

int os_file_close(int fd)
{
    return close(fd) == 0 ? 0 : errno;
}

int os_folder_append(const struct os_folder *folder, const char *name, uint64_t old_bytes,
                     const char *text, size_t bytes, bool *is_spoilt)
{
    *is_spoilt = false;
    int fd = open_to_write(folder, name, old_bytes ? O_APPEND : O_CREAT | O_EXCL);
    if (fd < 0)
        return errno;
    int error = file_write_all(fd, text, bytes);
    *is_spoilt = error && (old_bytes == 0 || ftruncate(fd, (off_t)old_bytes) != 0);
    close(fd);
    return error;
}
