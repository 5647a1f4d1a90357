/* A small scene of a fixed size, whose results and counts follow from arithmetic. Each batch has a
 * direct dispatch, an indirect one and, if the device can draw, a pass with two draws. */
#ifndef VKLAP_CLI_JOBS_VERIFY_SCENE_H
#define VKLAP_CLI_JOBS_VERIFY_SCENE_H

#include "cli/jobs/verify/workshop.h"

#define SCENE_BATCHES 3
#define SCENE_STEPS 5
#define SCENE_DISPATCHES 2 /* in a batch */
#define SCENE_ROW_GROUPS 4 /* along x */
#define SCENE_ROWS 3       /* along y */
#define SCENE_DRAWS 2
#define SCENE_INSTANCES 2
#define SCENE_SIDE_PIXELS 64

struct scene_outcome {
    uint64_t values, wrong_values; /* numbers and pixels that were compared with the host's */
};

/* The job's data is a `struct scene_outcome` of zeros. */
job_task scene_run;

bool scene_has_draws(const struct job *job);

#endif
