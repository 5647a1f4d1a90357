/* Frames as a program makes them: each is recorded anew while the one before it runs. */
#ifndef VKLAP_CLI_JOBS_VERIFY_FRAMES_H
#define VKLAP_CLI_JOBS_VERIFY_FRAMES_H

#include "cli/jobs/job.h"

enum workload {
    WORKLOAD_GAME,       /* 1,000 draws in four passes, each after a change of pipeline */
    WORKLOAD_DISPATCHES, /* 1,000 small ones with no barrier between */
    WORKLOAD_SUBMITS,    /* 100, of one dispatch each */
    WORKLOAD_COUNT,
};

struct frame_work {
    bool is_wanted[WORKLOAD_COUNT];

    /* How much work a frame has. A job sizes any that is 0, and later jobs repeat that work. */
    uint64_t amounts[WORKLOAD_COUNT];

    double frame_ns[WORKLOAD_COUNT]; /* found: the mean, by the host's clock */
};

/* The job's data is a `struct frame_work`. If the job `presents`, each frame ends with a present.
 */
job_task frames_run;

#endif
