#include "core/base/os/folder_record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ATTRIBUTE_NAME "user.vklap.usage"
#define FILE_NAME ".vklap-usage"

/* The lock's holder may be stopped in a debugger, so after 50 ms we go on without it. */
#define LOCK_TRIES 100
#define LOCK_PAUSE_US 500

/* -1 unless it is a plain file with one name: any other may be some other file of the user's. */
static int open_stand_in(int folder_fd)
{
    char name[64];
    snprintf(name, sizeof name, FILE_NAME "-%u", (unsigned)geteuid());
    int fd = openat(folder_fd, name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1))
        return fd;
    close(fd);
    return -1;
}

/* In a sticky folder, Linux lets only the owner set attributes. */
static bool forbids_attributes(int folder_fd)
{
    struct stat status;
    return fstat(folder_fd, &status) == 0 && (status.st_mode & S_ISVTX) &&
           status.st_uid != geteuid();
}

/* False if another process still holds the lock. */
static bool wait_for_lock(int folder_fd, int tries)
{
    while (flock(folder_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (--tries == 0)
            return false;
        usleep(LOCK_PAUSE_US);
    }
    return true;
}

bool os_folder_record_begin(struct os_folder_record *record, const char *folder, void *contents,
                            size_t size)
{
    int fd = record->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    record->file_fd = -1;
    if (fd < 0)
        return false;
    record->lock_is_stuck = !wait_for_lock(fd, record->lock_is_stuck ? 1 : LOCK_TRIES);
    ssize_t bytes = fgetxattr(fd, ATTRIBUTE_NAME, contents, size);
    if (((bytes < 0 && errno == ENOTSUP) || forbids_attributes(fd)) &&
        (record->file_fd = open_stand_in(fd)) >= 0)
        bytes = pread(record->file_fd, contents, size, 0);
    return bytes == (ssize_t)size;
}

bool os_folder_record_end(struct os_folder_record *record, const void *contents, size_t size)
{
    bool is_stored =
        contents && (record->file_fd >= 0
                         ? pwrite(record->file_fd, contents, size, 0) == (ssize_t)size
                         : fsetxattr(record->folder_fd, ATTRIBUTE_NAME, contents, size, 0) == 0);
    if (record->file_fd >= 0)
        close(record->file_fd);
    if (record->folder_fd >= 0) {
        flock(record->folder_fd, LOCK_UN); /* a child may have inherited the descriptor */
        close(record->folder_fd);
    }
    return is_stored;
}
