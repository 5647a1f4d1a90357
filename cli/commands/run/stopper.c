/* The first signal goes to the process that was measured, so that a wrapper around it, such as
 * xvfb-run, sees it end and cleans up. Each later step follows a time of grace. */
#include "cli/commands/run/stopper.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define GRACE_MS 3000
#define GRACE_POLLS (GRACE_MS / CHILD_POLL_MS)
#define MAX_GENERATIONS 256

/* 0 if there is no such process. */
static pid_t parent_of(pid_t pid)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/status", (int)pid);
    FILE *file = fopen(text, "re");
    if (!file)
        return 0;
    pid_t parent = 0;
    while (!parent && fgets(text, sizeof text, file)) {
        if (strncmp(text, "PPid:", strlen("PPid:")) == 0)
            parent = (pid_t)strtol(text + strlen("PPid:"), NULL, 10);
    }
    fclose(file);
    return parent;
}

/* An id from inside a sandbox names some other process here, so only the child's own descendants
 * count. The descriptor keeps the id from being given to another. */
static int open_descendant(pid_t pid, pid_t child)
{
    pid_t ancestor = pid;
    for (int i = 0; i < MAX_GENERATIONS && ancestor > 0; i++) {
        ancestor = parent_of(ancestor);
        if (ancestor == child)
            return (int)syscall(SYS_pidfd_open, pid, 0);
    }
    return -1;
}

static bool signal_measured(const struct stopper *stopper, int number)
{
    return stopper->measured >= 0 &&
           syscall(SYS_pidfd_send_signal, stopper->measured, number, NULL, 0) == 0;
}

void stopper_watch(void *context, pid_t child)
{
    struct stopper *stopper = context;
    pid_t pid = 0;
    if (stopper->stopping) {
        stopper->polls++;
        if (stopper->polls == GRACE_POLLS && !signal_measured(stopper, SIGKILL))
            kill(child, stopper->measured >= 0 ? SIGTERM : SIGKILL);
        else if (stopper->polls >= 2 * GRACE_POLLS)
            kill(child, SIGKILL);
    } else if (milestones_window_is_done(stopper->milestones, &pid) ||
               milestones_capture_failed(stopper->milestones, &pid)) {
        stopper->stopping = true;
        stopper->measured = open_descendant(pid, child);
        if (!signal_measured(stopper, SIGTERM))
            kill(child, SIGTERM);
    }
}

bool stopper_finish(struct stopper *stopper)
{
    if (stopper->stopping && stopper->measured >= 0) {
        /* If it outlived its wrapper, it would compete with the next run. */
        if (poll(&(struct pollfd){.fd = stopper->measured, .events = POLLIN}, 1, GRACE_MS) == 0)
            signal_measured(stopper, SIGKILL);
        close(stopper->measured);
    }
    return stopper->stopping;
}
