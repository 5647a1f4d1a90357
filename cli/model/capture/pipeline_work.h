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
    uint64_t least_gpu_ns; /* of the calls that were timed */
    uint64_t launched; /* workgroups, rays or vertices; blank until pipeline_work_add_launches */
};

/* The index among the capture's pipelines, or NO_PIPELINE. */
size_t pipeline_index(const struct capture *capture, uint64_t id);

/* The index of the pipeline that ran at this timer, or NO_PIPELINE if it is no such place. */
size_t pipeline_at_place(const struct capture *capture, const struct timer *timer);

/* One for each of the capture's pipelines, in their order. The caller frees the array. */
struct pipeline_work *pipeline_work_gather(const struct capture *capture);

/* Reads the trace for the sizes of the launches. A fault in it is printed, and leaves them blank.
 */
void pipeline_work_add_launches(struct pipeline_work *work, const struct capture *capture);

/* Whether every draw, dispatch and trace of rays is under a timer of its pipeline. */
bool pipeline_timers_are_whole(const struct capture *capture);

/* For each pipeline of `from`, the index of the same one in `to`, or NO_PIPELINE. They are matched
 * by hash, and by name where several have one hash. The caller frees the array. */
size_t *pipelines_match(const struct capture *from, const struct capture *to);

/* Whether both have statistics or launch sizes. Equal numbers of commands can be any work. */
bool pipeline_work_is_comparable(const struct pipeline_work *timed,
                                 const struct pipeline_work *counted);

/* Whether both are known to have shaded as many fragments. */
bool pipeline_work_has_same_fragments(const struct pipeline_work *timed,
                                      const struct pipeline_work *counted);

/* NULL if no difference is seen. Else a phrase, which the caller frees. */
char *pipeline_work_difference(const struct pipeline_work *timed,
                               const struct pipeline_work *counted);

#endif
