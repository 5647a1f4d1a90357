#include "cli/jobs/stopwatch.h"

#include <math.h>

#define QUERIES_PER_MARK 2
#define QUERY_COUNT (STOPWATCH_MARKS * QUERIES_PER_MARK)

bool job_stopwatch_works(const struct job *job, uint32_t family)
{
    float period_ns = job->device.limits.timestampPeriod;
    return isfinite(period_ns) && period_ns > 0 && job->families[family].timestampValidBits;
}

uint32_t job_stopwatch_find_family(const struct vulkan *vk, VkQueueFlags flags)
{
    const struct job *job = vk->job;
    for (uint32_t i = 0; i < job->family_count; i++)
        if ((job->families[i].queueFlags & flags) == flags && job_stopwatch_works(job, i))
            return i;
    job_fail(vk->job, "it gives no timestamps on a queue that can run this work");
}

struct job_stopwatch job_stopwatch_open(const struct job_commands *commands)
{
    struct job_stopwatch stopwatch = {.commands = commands};
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = QUERY_COUNT};
    REQUIRE(commands->vk, vkCreateQueryPool, commands->vk->device, &info, NULL, &stopwatch.pool);
    return stopwatch;
}

void job_stopwatch_close(const struct job_stopwatch *stopwatch)
{
    const struct vulkan *vk = stopwatch->commands->vk;
    CALL(vk, vkDestroyQueryPool, vk->device, stopwatch->pool, NULL);
}

void job_stopwatch_reset(const struct job_stopwatch *stopwatch)
{
    RECORD(stopwatch->commands, vkCmdResetQueryPool, stopwatch->pool, 0, QUERY_COUNT);
}

void job_stopwatch_mark(const struct job_stopwatch *stopwatch, uint32_t mark, unsigned care)
{
    if (care & STAMP_AFTER_BARRIER)
        job_commands_barrier(stopwatch->commands);
    for (uint32_t i = 0; i < (care & STAMP_TWICE ? QUERIES_PER_MARK : 1); i++)
        RECORD(stopwatch->commands, vkCmdWriteTimestamp, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
               stopwatch->pool, mark * QUERIES_PER_MARK + i);
    if (care & STAMP_BEFORE_BARRIER)
        job_commands_barrier(stopwatch->commands);
}

static uint64_t read_ticks(const struct job_stopwatch *stopwatch, uint32_t mark)
{
    const struct vulkan *vk = stopwatch->commands->vk;
    uint64_t ticks;
    REQUIRE(vk, vkGetQueryPoolResults, vk->device, stopwatch->pool, mark * QUERIES_PER_MARK, 1,
            sizeof ticks, &ticks, sizeof ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    return ticks;
}

double job_stopwatch_lap_ns(const struct job_stopwatch *stopwatch, uint32_t mark)
{
    const struct job *job = stopwatch->commands->vk->job;
    uint32_t bits = job->families[stopwatch->commands->family].timestampValidBits;
    uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    return (double)((read_ticks(stopwatch, mark + 1) - read_ticks(stopwatch, mark)) & mask) *
           job->device.limits.timestampPeriod;
}

void job_stopwatch_start(const struct job_stopwatch *stopwatch)
{
    job_stopwatch_reset(stopwatch);
    job_stopwatch_mark(stopwatch, 0, STAMP_TWICE | STAMP_BEFORE_BARRIER);
}

void job_stopwatch_stop(const struct job_stopwatch *stopwatch)
{
    job_stopwatch_mark(stopwatch, 1, STAMP_TWICE | STAMP_AFTER_BARRIER);
}

double job_stopwatch_read_ns(const struct job_stopwatch *stopwatch)
{
    return job_stopwatch_lap_ns(stopwatch, 0);
}
