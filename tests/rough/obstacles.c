#include "tests/rough/obstacles.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <semaphore.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#define REPLACEMENT __attribute__((visibility("default")))
#define PAUSE_US 200

struct obstacles obstacles;

static atomic_uint collector_sleeps;
static atomic_bool collector_is_held;
static _Atomic(sem_t *) collector_alarm;

static bool is_on_thread(const char *wanted)
{
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    return strcmp(name, wanted) == 0;
}

/* The first sleep may be of a round that began before the call. */
void obstacles_await_collector(void)
{
    for (unsigned before = collector_sleeps; collector_sleeps < before + 2; usleep(PAUSE_US))
        if (collector_alarm)
            sem_post(collector_alarm);
}

void obstacles_hold_collector(void)
{
    for (obstacles.holds_collector = true; !collector_is_held; usleep(PAUSE_US))
        if (collector_alarm)
            sem_post(collector_alarm);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
REPLACEMENT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    if (is_on_thread("vklap-collector")) {
        collector_alarm = semaphore;
        collector_sleeps++;
        for (; obstacles.holds_collector; usleep(PAUSE_US))
            collector_is_held = true;
        collector_is_held = false;
    }
    __typeof__(sem_clockwait) *real = (__typeof__(real))dlsym(RTLD_NEXT, "sem_clockwait");
    return real(semaphore, clock, deadline);
}

REPLACEMENT ssize_t write(int fd, const void *bytes, size_t size)
{
    if (is_on_thread("vklap")) {
        while (obstacles.holds_disk)
            usleep(PAUSE_US);
        if (obstacles.disk_mb_per_s)
            usleep((useconds_t)(size / obstacles.disk_mb_per_s));
    }
    return syscall(SYS_write, fd, bytes, size);
}

REPLACEMENT int close_range(unsigned first, unsigned last, int flags)
{
    errno = ENOSYS;
    return obstacles.refuses_close_range ? -1 : (int)syscall(SYS_close_range, first, last, flags);
}

REPLACEMENT ssize_t fgetxattr(int fd, const char *name, void *value, size_t size)
{
    errno = ENOTSUP;
    return obstacles.refuses_attributes ? -1 : syscall(SYS_fgetxattr, fd, name, value, size);
}

REPLACEMENT DIR *fdopendir(int fd)
{
    obstacles.folders_listed += is_on_thread("vklap");
    __typeof__(fdopendir) *real = (__typeof__(real))dlsym(RTLD_NEXT, "fdopendir");
    return real(fd);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
