/* Times a stretch of a command buffer by the device's own clock. */
#ifndef VKLAP_CLI_JOBS_STOPWATCH_H
#define VKLAP_CLI_JOBS_STOPWATCH_H

#include "cli/jobs/commands.h"

#define STOPWATCH_MARKS 8

/* Precautions that some drivers need for a timestamp to fall between two pieces of work. */
enum stamp_care {
    STAMP_TWICE = 1,          /* lavapipe writes one only when the next command arrives */
    STAMP_AFTER_BARRIER = 2,  /* it may be written before a dispatch ahead of it has ended */
    STAMP_BEFORE_BARRIER = 4, /* the next work may begin before it is written */
    STAMP_WITH_ALL_CARE = 7,
};

struct job_stopwatch {
    const struct job_commands *commands;
    VkQueryPool pool;
};

/* Whether the family gives timestamps. */
bool job_stopwatch_works(const struct job *job, uint32_t family);

/* The first family that has all of `flags` and gives timestamps. The job fails if there is none. */
uint32_t job_stopwatch_find_family(const struct vulkan *vk, VkQueueFlags flags);

struct job_stopwatch job_stopwatch_open(const struct job_commands *commands);
void job_stopwatch_close(const struct job_stopwatch *stopwatch);

/* Record each once. No work overlaps the start. */
void job_stopwatch_start(const struct job_stopwatch *stopwatch);
void job_stopwatch_stop(const struct job_stopwatch *stopwatch);

/* After the commands have run. */
double job_stopwatch_read_ns(const struct job_stopwatch *stopwatch);

/* For several stretches in a row: record a reset, and then marks that are numbered from 0. `care`
 * is a set of enum stamp_care, and no barrier may be in a render pass. */
void job_stopwatch_reset(const struct job_stopwatch *stopwatch);
void job_stopwatch_mark(const struct job_stopwatch *stopwatch, uint32_t mark, unsigned care);

/* From that mark to the next, after the commands have run. */
double job_stopwatch_lap_ns(const struct job_stopwatch *stopwatch, uint32_t mark);

#endif
