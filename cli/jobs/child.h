/* Runs a program so that, to whoever started vklap, vklap behaves as the program itself would.
 * For a process with one thread. */
#ifndef VKLAP_CLI_JOBS_CHILD_H
#define VKLAP_CLI_JOBS_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

struct child_end {
    bool started; /* if not, the reason has been printed */
    int status;   /* as a shell would give it */
    int signal;   /* what killed the program, or 0 */
};

/* Call this first. From then on, signals are the program's and do not end vklap. */
void child_hold_signals(void);

#define CHILD_POLL_MS 20

typedef void child_watcher(void *context, pid_t child);

/* Searches PATH as a shell does, and waits for the program's end. Meanwhile it calls `watch`,
 * unless that is NULL, about every CHILD_POLL_MS. */
struct child_end child_run(char **argv, child_watcher *watch, void *context);

/* The signal with which someone has asked the run to end, even if the program took it well,
 * or 0. */
int child_interruption(void);

struct child_end child_killed_by(int number);

/* Dies of the program's signal, if there was one. Otherwise returns its status. */
int child_end_likewise(const struct child_end *end);

#endif
