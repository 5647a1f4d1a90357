/* What the jobs of vklap verify work with, on one queue family: dispatches and draws of any length,
 * whose results are known (shaders/churn.h). */
#ifndef VKLAP_CLI_JOBS_VERIFY_WORKSHOP_H
#define VKLAP_CLI_JOBS_VERIFY_WORKSHOP_H

#include "cli/jobs/canvas.h"
#include "cli/jobs/shaders/churn.h"

#define WORKSHOP_PIPELINES 2 /* of each kind. Pipeline N has N + 1 as its first seed */
#define WORKSHOP_MAX_ROW_GROUPS 64

struct workshop {
    struct vulkan *vk;
    struct job_commands commands;

    /* Each part is made when it is first used, as a driver may be slow to compile. */
    struct kernels kernels;
    struct job_buffer results;
    VkPipeline compute[WORKSHOP_PIPELINES];
    uint32_t canvas_side_pixels;
    struct canvas canvas;
    VkPipeline graphics[WORKSHOP_PIPELINES];
};

/* The first family that can draw and dispatch, or else the first that can dispatch. */
uint32_t workshop_main_family(const struct job *job);

/* Opens the job's device. The workshop must not be moved. */
void workshop_open(struct workshop *shop, struct job *job, uint32_t family,
                   uint32_t canvas_side_pixels);
void workshop_close(struct workshop *shop);

/* These record in `commands`, which may be any of the family's.
 *
 * The first binds all that a dispatch needs. If `keeps_results`, the workgroups whose y and z are 0
 * fill `results`. Otherwise nothing is written, so that dispatches may overlap. */
void workshop_bind_compute(struct workshop *shop, const struct job_commands *commands,
                           uint32_t pipeline, uint32_t steps, bool keeps_results);
void workshop_begin_pass(struct workshop *shop, const struct job_commands *commands);
void workshop_draw(struct workshop *shop, const struct job_commands *commands, uint32_t pipeline,
                   uint32_t steps, uint32_t instances);

/* A job that makes one compute pipeline, and runs nothing. */
job_task workshop_only_compile;

/* Runs an amount of work, or none for 0, and returns how long that took by the host's clock. The
 * time must not grow faster than the amount. */
typedef uint64_t workshop_trial(void *context, uint64_t amount);

/* The amount, from 1 to `most`, that takes about `target_ns`. It is approached from below, so that
 * no batch nears a watchdog, and the device is kept busy until its clocks have had time to rise. */
uint64_t workshop_find_amount(const struct workshop *shop, workshop_trial *trial, void *context,
                              double target_ns, uint64_t most);

/* Tells trial.h that the job has not hung. */
void workshop_show_life(const struct workshop *shop);

#endif
