#include "tests/sim/driver/drains.h"

#include "tests/sim/driver/query.h"

/* A barrier from other stages, such as the transfer of query results, leaves shaders running. */
#define SHADER_STAGES                                                                              \
    (VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT |                   \
     VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT |                   \
     VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT)

static void drain(struct sim_queue *queue, const struct sim_command *command, const char *cause,
                  uint64_t ticks)
{
    /* A tiler replays the commands of a pass for each tile. */
    for (uint64_t left = queue->in_pass ? sim_config.tiles : 1; left; left--) {
        queue->ticks += ticks;
        if (*sim_config.drains)
            sim_log("drain %u.%u %s%s", queue->family, queue->index, command->added ? "+" : "",
                    cause);
    }
    queue->can_overlap = false;
    queue->running_stages = 0;
}

static void drain_if_listed(struct sim_queue *queue, const struct sim_command *command,
                            const char *cause)
{
    if (sim_listed(sim_config.drains, cause))
        drain(queue, command, cause, sim_config.drain_ticks);
}

void sim_drain_before(struct sim_queue *queue, const struct sim_command *command)
{
    switch (command->operation) {
    case SIM_BEGIN_QUERY:
    case SIM_END_QUERY:
        if (sim_pool_of(command)->statistics)
            drain_if_listed(queue, command, "query");
        if (sim_pool_of(command)->statistics & STATISTIC_BIT(GS_PRIMITIVES))
            drain_if_listed(queue, command, "geometry_query");
        break;
    case SIM_STAMP:
    case SIM_RESET:
    case SIM_COPY:
        drain_if_listed(queue, command, sim_operation_name(command->operation));
        break;
    case SIM_BARRIER:
        if (queue->running_stages && command->flags & SHADER_STAGES)
            drain(queue, command, "barrier", 0);
        break;
    default:
        break;
    }
}

void sim_drain_after(struct sim_queue *queue, const struct sim_command *command)
{
    if (command->operation == SIM_STAMP)
        drain_if_listed(queue, command, "after_stamp");
}
