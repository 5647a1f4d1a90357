/* Times a stretch of a command buffer by the device's own clock. */
#ifndef VKLAP_CLI_JOBS_STOPWATCH_H
#define VKLAP_CLI_JOBS_STOPWATCH_H

#include "cli/jobs/commands.h"

struct job_stopwatch {
    const struct job_commands *commands;
    VkQueryPool pool;
};

/* The first family that has all of `flags` and gives timestamps. The job fails if there is none. */
uint32_t job_stopwatch_find_family(const struct vulkan *vk, VkQueueFlags flags);

struct job_stopwatch job_stopwatch_open(const struct job_commands *commands);
void job_stopwatch_close(const struct job_stopwatch *stopwatch);

/* Record each once. No work overlaps the start. */
void job_stopwatch_start(const struct job_stopwatch *stopwatch);
void job_stopwatch_stop(const struct job_stopwatch *stopwatch);

/* After the commands have run. */
double job_stopwatch_read_ns(const struct job_stopwatch *stopwatch);

#endif
