/* Query pools: recording their commands (query.c), and running them (query_slots.c). */
#ifndef VKLAP_TESTS_SIM_DRIVER_QUERY_H
#define VKLAP_TESTS_SIM_DRIVER_QUERY_H

#include "core/format/statistics.h"
#include "tests/sim/driver/command_buffer.h"

/* The counters that a mesh draw forbids. */
#define SIM_CLASSIC_STATISTICS                                                                     \
    (STATISTIC_BIT(IA_VERTICES) | STATISTIC_BIT(IA_PRIMITIVES) | STATISTIC_BIT(VS_INVOCATIONS) |   \
     STATISTIC_BIT(GS_INVOCATIONS) | STATISTIC_BIT(GS_PRIMITIVES) |                                \
     STATISTIC_BIT(CLIP_INVOCATIONS) | STATISTIC_BIT(CLIP_PRIMITIVES) |                            \
     STATISTIC_BIT(TCS_PATCHES) | STATISTIC_BIT(TES_INVOCATIONS))

struct sim_slot {
    enum {
        SIM_NEVER_RESET,
        SIM_UNWRITTEN,
        SIM_ACTIVE,
        SIM_AVAILABLE,
    } state;
    const struct sim_queue *reset_by; /* NULL for the host */
    uint32_t pending;                 /* commands in flight that use it */
    uint64_t values[STATISTIC_COUNT]; /* by statistic; a timestamp is the first */
};

struct sim_query_pool {
    struct sim_object object;
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;
    uint32_t count;
    struct sim_slot *slots;
};

static inline struct sim_query_pool *sim_pool_of(const struct sim_command *command)
{
    return (struct sim_query_pool *)command->object;
}

/* The rest need the device's lock. */

/* Marks the slots of a submitted command, if it has any, as in use until it has run. */
void sim_hold_slots(const struct sim_command *command);

/* Runs a command that has slots. False if it has to wait for another queue. */
bool sim_run_query_command(struct sim_queue *queue, const struct sim_command *command);

/* Adds a draw or dispatch to the queue's active statistics query. */
void sim_count_work(const struct sim_queue *queue, const struct sim_command *work);

/* Writes one slot's results as vkGetQueryPoolResults does, and returns whether it had any. */
bool sim_write_results(const struct sim_query_pool *pool, uint32_t index, VkQueryResultFlags flags,
                       unsigned char *out);

#endif
