/* Preloaded, it makes the files of a made-up sysfs behave as a driver's can.
 *
 * Each opening of a file under VKLAP_SYSFS is logged in the file `opened` there, with the process's
 * name. A file that begins with "steps" has a line for each opening, of which the last repeats:
 * a value, "error ERRNO", "slow MILLISECONDS VALUE" or "hang". */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define LINE_BYTES (PATH_MAX + 64)

/* Returns how often it was opened before. */
static int log_opening(const char *root, const char *name)
{
    char path[PATH_MAX], process[16] = "", entry[LINE_BYTES], line[LINE_BYTES];
    prctl(PR_GET_NAME, process);
    snprintf(entry, sizeof entry, "%d %s %s\n", (int)getpid(), process, name);
    snprintf(path, sizeof path, "%s/opened", root);
    FILE *log = fopen(path, "a+e");
    if (!log)
        abort();
    int before = 0;
    while (fgets(line, sizeof line, log))
        before += strcmp(line, entry) == 0;
    fputs(entry, log);
    fclose(log);
    return before;
}

static int take_step(char *step)
{
    if (strncmp(step, "error ", strlen("error ")) == 0) {
        errno = (int)strtol(step + strlen("error "), NULL, 10);
        return -1;
    }
    while (strcmp(step, "hang\n") == 0)
        pause();
    if (strncmp(step, "slow ", strlen("slow ")) == 0) {
        usleep((useconds_t)(1000 * strtol(step + strlen("slow "), &step, 10)));
        step++;
    }
    int fd = memfd_create("value", MFD_CLOEXEC);
    if (pwrite(fd, step, strlen(step), 0) < 0)
        abort();
    return fd;
}

static int open_scripted(const char *path, int flags, mode_t mode)
{
    const char *root = getenv("VKLAP_SYSFS");
    if (!root || strncmp(path, root, strlen(root)) != 0)
        return openat(AT_FDCWD, path, flags, mode);
    /* Like a wait in the kernel, an opening outlasts a signal that asks the process to end. A test
     * may send that as soon as the opening is logged. */
    sigset_t ending, mask;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    sigprocmask(SIG_BLOCK, &ending, &mask);
    int before = log_opening(root, path + strlen(root));
    char step[LINE_BYTES] = "";
    FILE *file = fopen(path, "re");
    int is_scripted = file && fgets(step, sizeof step, file) && strcmp(step, "steps\n") == 0;
    while (is_scripted && before >= 0 && fgets(step, sizeof step, file))
        before--;
    if (file)
        fclose(file);
    int fd = is_scripted ? take_step(step) : openat(AT_FDCWD, path, flags, mode);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return fd;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,clang-analyzer-valist.*) */
int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return open_scripted(path, flags | O_LARGEFILE, mode);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,clang-analyzer-valist.*) */
