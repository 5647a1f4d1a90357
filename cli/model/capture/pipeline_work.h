/* What each pipeline of a capture did, over all of its places in the tree, and which pipeline of a
 * run's timed capture is which of its counted one. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_PIPELINE_WORK_H
#define VKLAP_CLI_MODEL_CAPTURE_PIPELINE_WORK_H

#include "cli/model/capture/capture.h"

#define NO_PIPELINE SIZE_MAX

/* A sum is blank unless every place has all of its part. */
struct pipeline_work {
    size_t places;
    uint64_t calls, draws, dispatches, gpu_ns;
    uint64_t statistics[STATISTIC_COUNT];
};

/* The index among the capture's pipelines, or NO_PIPELINE. */
size_t pipeline_index(const struct capture *capture, uint64_t id);

/* One for each of the capture's pipelines, in their order. The caller frees the array. */
struct pipeline_work *pipeline_work_gather(const struct capture *capture);

/* Whether every draw, dispatch and trace of rays is under a timer of its pipeline. */
bool pipeline_timers_are_whole(const struct capture *capture);

/* For each pipeline of `from`, the index of the same one in `to`, or NO_PIPELINE. They are matched
 * by hash, and by name where several have one hash. The caller frees the array. */
size_t *pipelines_match(const struct capture *from, const struct capture *to);

/* NULL if the two did the same work, as far as is known. Else a phrase, which the caller frees. */
char *pipeline_work_difference(const struct pipeline_work *timed,
                               const struct pipeline_work *counted);

#endif
