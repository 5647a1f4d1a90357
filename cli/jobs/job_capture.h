/* What the layer wrote of a job. */
#ifndef VKLAP_CLI_JOBS_JOB_CAPTURE_H
#define VKLAP_CLI_JOBS_JOB_CAPTURE_H

#include "cli/model/capture/capture.h"

/* The capture in a job's output folder, which the caller frees, or NULL. */
const struct capture *job_capture_load(const char *output);

/* The first of the notes that has that cost, in words. */
const char *job_capture_reason(note_set notes, enum note_cost cost);

#endif
