/* Runs one round of one of the peaks' kernels, times it and checks it. */
#ifndef VKLAP_CLI_JOBS_PEAKS_RIG_H
#define VKLAP_CLI_JOBS_PEAKS_RIG_H

#include "cli/jobs/buffer.h"
#include "cli/jobs/peaks/variants.h"
#include "cli/jobs/stopwatch.h"

/* It must not be moved once it is open. */
struct rig {
    const struct vulkan *vk;
    struct job_commands commands;
    struct job_stopwatch stopwatch;
    struct kernels kernels;
    struct job_buffer tally, tally_on_host;

    /* Rounds go through this in turn, so none meets what another has left in a cache. */
    struct job_buffer blocks;
    uint64_t next_block;
};

struct rig_kernel {
    const struct variant *variant;
    VkPipeline pipeline;
    struct chain_inputs inputs;
};

struct round {
    bool is_right;
    double device_ns, host_ns;
};

void rig_open(struct rig *rig, const struct vulkan *vk);
void rig_close(const struct rig *rig);

struct rig_kernel rig_compile(const struct rig *rig, const struct variant *variant);

/* Makes the blocks, which the kernels of memory need, and gives them their pattern. */
void rig_fill_blocks(struct rig *rig, const struct rig_kernel *writer);

/* Whether `reader` finds the pattern in a wiped block, once `writer` has written or copied to it.
 */
bool rig_check_writer(struct rig *rig, const struct rig_kernel *writer,
                      const struct rig_kernel *reader);

uint64_t rig_max_groups(const struct rig *rig, const struct rig_kernel *kernel);
struct round rig_run(struct rig *rig, const struct rig_kernel *kernel, uint64_t groups);

#endif
