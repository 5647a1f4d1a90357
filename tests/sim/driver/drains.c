#include "tests/sim/driver/drains.h"

#include "tests/sim/driver/profiles.h"
#include "tests/sim/driver/query.h"

/* A barrier from other stages, such as the transfer of query results, leaves shaders running. */
#define SHADER_STAGES                                                                              \
    (VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT |                   \
     VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT |                   \
     VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT)

static void log_drain(const struct sim_queue *queue, bool added, const char *cause)
{
    if (*sim_config.drains)
        sim_log("drain %u.%u %s%s", queue->family, queue->index, added ? "+" : "", cause);
}

static void drain(struct sim_queue *queue, bool added, const char *cause)
{
    /* A tiler replays the commands of a pass for each tile. */
    for (uint64_t left = queue->in_pass ? sim_config.tiles : 1; left; left--) {
        queue->ticks += sim_config.drain_ticks;
        log_drain(queue, added, cause);
    }
    queue->can_overlap = queue->work_running = queue->after_dispatch = false;
}

static void drain_if_listed(struct sim_queue *queue, bool added, const char *cause)
{
    if (sim_listed(sim_config.drains, cause))
        drain(queue, added, cause);
}

static bool stamp_drains(const struct sim_queue *queue, const struct sim_command *stamp)
{
    VkQueueFlags family = sim_config.families[queue->family].queueFlags;
    return stamp->flags != VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT &&
           (sim_listed(sim_config.drains, "stamp") ||
            sim_stalls_at_stamp(family, queue->after_dispatch));
}

static void run_barrier(struct sim_queue *queue, const struct sim_command *barrier)
{
    if (!(barrier->flags & SHADER_STAGES))
        return;
    if (queue->work_running)
        log_drain(queue, barrier->added, "barrier");
    queue->work_running = false;
    if (barrier->guards_indirect || sim_stalls_at_any_barrier())
        queue->after_dispatch = false;
}

void sim_drain_before(struct sim_queue *queue, const struct sim_command *command)
{
    switch (command->operation) {
    case SIM_BEGIN_QUERY:
    case SIM_END_QUERY:
        if (sim_pool_of(command)->statistics)
            drain_if_listed(queue, command->added, "query");
        if (sim_pool_of(command)->statistics & STATISTIC_BIT(GS_PRIMITIVES))
            drain_if_listed(queue, command->added, "geometry_query");
        break;
    case SIM_STAMP:
        if (stamp_drains(queue, command))
            drain(queue, command->added, "stamp");
        break;
    case SIM_RESET:
    case SIM_COPY:
        drain_if_listed(queue, command->added, sim_operation_name(command->operation));
        break;
    case SIM_BARRIER:
        run_barrier(queue, command);
        break;
    case SIM_LEAVE:
        if (queue->last_query != SIM_NO_QUERY)
            drain_if_listed(queue, queue->last_query == SIM_ADDED_QUERY, "buffer_end");
        queue->last_query = SIM_NO_QUERY;
        break;
    default:
        break;
    }
}

void sim_drain_after(struct sim_queue *queue, const struct sim_command *command)
{
    if (command->operation == SIM_STAMP || command->operation == SIM_END_QUERY)
        queue->last_query = command->added ? SIM_ADDED_QUERY : SIM_PROGRAMS_QUERY;
    if (command->operation == SIM_STAMP)
        drain_if_listed(queue, command->added, "after_stamp");
}
