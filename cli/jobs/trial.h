/* Runs a job in a child process, so that a crash or a hang can be reported. Call child_hold_signals
 * first. */
#ifndef VKLAP_CLI_JOBS_TRIAL_H
#define VKLAP_CLI_JOBS_TRIAL_H

#include "cli/jobs/job.h"

#define TRIAL_DEFAULT_TIMEOUT_S 30

/* In a failure, this comes before what the job printed, which may hold anything. */
#define TRIAL_SAID ", after printing "

/* Fills in `job` as far as it came. Returns NULL, or what went wrong, which the caller frees. A job
 * that makes no progress for `timeout_s` has hung. The layer gets the default settings, but for the
 * job's own. If the user interrupts, it removes the job's output and ends the command. */
char *trial_run(uint64_t timeout_s, job_task *task, struct job *job);

/* A new folder for a job's output. False, with errno set, if none can be made. */
bool trial_make_output(char folder[PATH_MAX]);
void trial_empty_output(const char *folder);
void trial_remove_output(const char *folder);

#endif
