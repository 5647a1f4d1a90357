/* One command buffer on one family's queue, which is recorded, run and waited for in turn. */
#ifndef VKLAP_CLI_JOBS_COMMANDS_H
#define VKLAP_CLI_JOBS_COMMANDS_H

#include "cli/jobs/vulkan.h"

struct job_commands {
    const struct vulkan *vk;
    uint32_t family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer buffer;
};

struct job_commands job_commands_open(const struct vulkan *vk, uint32_t family);
void job_commands_close(const struct job_commands *commands);

void job_commands_begin(const struct job_commands *commands);

/* What follows waits for all before it. It sees what shaders and transfers wrote. */
void job_commands_barrier(const struct job_commands *commands);

/* Ends the buffer and submits it, with any semaphores of `batch`. Returns the host's time just
 * before the submit. */
uint64_t job_commands_submit(const struct job_commands *commands, VkSubmitInfo batch,
                             VkFence fence);

/* Ends the buffer, submits it and waits. Returns how long the last two took by the host's clock. */
uint64_t job_commands_run(const struct job_commands *commands);

#define RECORD(commands, name, ...) CALL((commands)->vk, name, (commands)->buffer, __VA_ARGS__)

#endif
