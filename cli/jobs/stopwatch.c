#include "cli/jobs/stopwatch.h"

#include <math.h>

/* lavapipe takes a timestamp late, unless a second, which is never read, follows at once. */
enum query {
    QUERY_START,
    QUERY_AFTER_START,
    QUERY_STOP,
    QUERY_AFTER_STOP,
    QUERY_COUNT,
};

uint32_t job_stopwatch_find_family(const struct vulkan *vk, VkQueueFlags flags)
{
    const struct job *job = vk->job;
    float period_ns = job->device.limits.timestampPeriod;
    for (uint32_t i = 0; i < job->family_count && isfinite(period_ns) && period_ns > 0; i++)
        if ((job->families[i].queueFlags & flags) == flags && job->families[i].timestampValidBits)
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

static void stamp(const struct job_stopwatch *stopwatch, enum query query)
{
    RECORD(stopwatch->commands, vkCmdWriteTimestamp, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
           stopwatch->pool, query);
}

void job_stopwatch_start(const struct job_stopwatch *stopwatch)
{
    RECORD(stopwatch->commands, vkCmdResetQueryPool, stopwatch->pool, 0, QUERY_COUNT);
    stamp(stopwatch, QUERY_START);
    stamp(stopwatch, QUERY_AFTER_START);
    job_commands_barrier(stopwatch->commands);
}

void job_stopwatch_stop(const struct job_stopwatch *stopwatch)
{
    stamp(stopwatch, QUERY_STOP);
    stamp(stopwatch, QUERY_AFTER_STOP);
}

double job_stopwatch_read_ns(const struct job_stopwatch *stopwatch)
{
    const struct vulkan *vk = stopwatch->commands->vk;
    uint64_t ticks[QUERY_COUNT];
    REQUIRE(vk, vkGetQueryPoolResults, vk->device, stopwatch->pool, 0, QUERY_COUNT, sizeof ticks,
            ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    uint32_t bits = vk->job->families[stopwatch->commands->family].timestampValidBits;
    uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    return (double)((ticks[QUERY_STOP] - ticks[QUERY_START]) & mask) *
           vk->job->device.limits.timestampPeriod;
}
