/* The file in which the layer says how far one run got. core/format/run_link.h gives its lines. */
#ifndef VKLAP_CLI_COMMANDS_RUN_MILESTONES_H
#define VKLAP_CLI_COMMANDS_RUN_MILESTONES_H

#include "cli/jobs/child.h"

#include <limits.h>

struct milestones {
    char path[PATH_MAX]; /* empty if no file could be made, which does not stop the run */
};

/* Makes the file and names it in the environment. */
void milestones_begin(struct milestones *milestones);

/* Whether a process has measured its whole window. `pid` is then its id as it sees it, or 0. */
bool milestones_window_is_done(const struct milestones *milestones, pid_t *pid);

/* Whether the layer has tried to begin a capture, and has never succeeded. `pid` is then that of
 * the process that tried, as above. */
bool milestones_capture_failed(const struct milestones *milestones, pid_t *pid);

/* Prints one line if the run left no capture, and returns whether it did so. */
bool milestones_explain_missing_capture(const struct milestones *milestones,
                                        const struct child_end *end);

/* Prints one line if every capture ended before its window opened, and returns whether it did. */
bool milestones_explain_missed_window(const struct milestones *milestones);

/* Removes the file. */
void milestones_end(struct milestones *milestones);

#endif
