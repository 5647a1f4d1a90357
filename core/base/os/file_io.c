#include "core/base/os/file_io.h"

#include "core/base/quantity.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FULL_PIPE_WAIT_MS 40

int file_write_all(int fd, const void *bytes, size_t size)
{
    const char *next = bytes;
    while (size > 0) {
        ssize_t written = write(fd, next, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written < 0 ? errno : EIO;
        next += written;
        size -= (size_t)written;
    }
    return 0;
}

/* For a thread of the profiled program, where SIGPIPE or SIGXFSZ would end the process. */
static int file_write_unsignalled(int fd, const void *bytes, size_t size)
{
    sigset_t blocked, before, pending;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    sigpending(&pending);

    int error = file_write_all(fd, bytes, size);

    int raised = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised)) {
        sigset_t ours;
        sigemptyset(&ours);
        sigaddset(&ours, raised);
        sigtimedwait(&ours, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

enum path_kind path_kind_of(const char *path, uint64_t *bytes)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return PATH_ABSENT;
    if (bytes)
        *bytes = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) ? PATH_FILE : S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_OTHER;
}

bool path_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

uint64_t path_changed_ns(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (uint64_t)status.st_mtim.tv_sec * SECOND_NS + (uint64_t)status.st_mtim.tv_nsec;
}

int file_read(const char *path, char *buffer, size_t size, size_t *bytes)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return errno;
    ssize_t got = 0;
    *bytes = 0;
    do {
        got = read(fd, buffer + *bytes, size - *bytes);
        *bytes += got > 0 ? (size_t)got : 0;
    } while (*bytes < size && (got > 0 || (got < 0 && errno == EINTR)));
    int error = got < 0 ? errno : 0;
    close(fd);
    return error;
}

void file_append_quietly(const char *path, const char *text, size_t bytes)
{
    int saved_errno = errno;
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd >= 0) {
        file_write_unsignalled(fd, text, bytes);
        close(fd);
    }
    errno = saved_errno;
}

void file_add_name_quietly(const char *path, const char *second_name)
{
    int saved_errno = errno;
    (void)!link(path, second_name);
    errno = saved_errno;
}

static bool is_pinned;
static struct stat pinned; /* zeros if stderr was closed */

void stderr_pin(void)
{
    int saved_errno = errno;
    is_pinned = true;
    if (fstat(STDERR_FILENO, &pinned) != 0)
        pinned = (struct stat){0};
    errno = saved_errno;
}

static bool has_stderr(void)
{
    /* If it closes on exec, it is some other file, which took the place of a closed stderr. */
    if (fcntl(STDERR_FILENO, F_GETFD) != 0)
        return false;
    struct pollfd room = {.fd = STDERR_FILENO, .events = POLLOUT};
    struct stat now;
    return !is_pinned ||
           (poll(&room, 1, FULL_PIPE_WAIT_MS) > 0 && fstat(STDERR_FILENO, &now) == 0 &&
            now.st_dev == pinned.st_dev && now.st_ino == pinned.st_ino);
}

void stderr_write(const char *text, size_t bytes)
{
    if (has_stderr())
        file_write_unsignalled(STDERR_FILENO, text, bytes);
}
