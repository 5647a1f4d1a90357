/* Times a stretch of a command buffer by the device's own clock. */
#ifndef VKLAP_CLI_JOBS_STOPWATCH_H
#define VKLAP_CLI_JOBS_STOPWATCH_H

#include "cli/jobs/commands.h"

struct stopwatch {
    const struct job_commands *commands;
    VkQueryPool pool;
};

/* The first family that has all of `flags` and gives timestamps. The job fails if there is none. */
uint32_t stopwatch_find_family(const struct vulkan *vk, VkQueueFlags flags);

struct stopwatch stopwatch_open(const struct job_commands *commands);
void stopwatch_close(const struct stopwatch *stopwatch);

/* Record each once. No work overlaps the start. */
void stopwatch_start(const struct stopwatch *stopwatch);
void stopwatch_stop(const struct stopwatch *stopwatch);

/* After the commands have run. */
double stopwatch_read_ns(const struct stopwatch *stopwatch);

#endif
