#include "tests/sim/driver/query.h"

#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/memory.h"
#include "tests/sim/driver/profiles.h"
#include "tests/sim/driver/queue.h"

#include <inttypes.h>
#include <string.h>

/* What a draw adds to the counter of a stage that its pipeline lacks, which is undefined. */
#define GARBAGE 0xBADBAD

/* A counter advances by `multiplier / divisor` for each vertex or workgroup. */
static const struct {
    VkShaderStageFlags stage;
    uint32_t multiplier, divisor;
} counters[STATISTIC_COUNT] = {
    [STATISTIC_IA_VERTICES] = {VK_SHADER_STAGE_VERTEX_BIT, 1, 1},
    [STATISTIC_IA_PRIMITIVES] = {VK_SHADER_STAGE_VERTEX_BIT, 1, 3},
    [STATISTIC_VS_INVOCATIONS] = {VK_SHADER_STAGE_VERTEX_BIT, 1, 1},
    [STATISTIC_GS_INVOCATIONS] = {VK_SHADER_STAGE_GEOMETRY_BIT, 1, 3},
    [STATISTIC_GS_PRIMITIVES] = {VK_SHADER_STAGE_GEOMETRY_BIT, 2, 3},
    [STATISTIC_CLIP_INVOCATIONS] = {VK_SHADER_STAGE_VERTEX_BIT, 1, 3},
    [STATISTIC_CLIP_PRIMITIVES] = {VK_SHADER_STAGE_VERTEX_BIT, 1, 6},
    [STATISTIC_FS_INVOCATIONS] = {VK_SHADER_STAGE_FRAGMENT_BIT, 10, 1},
    [STATISTIC_TCS_PATCHES] = {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, 1, 3},
    [STATISTIC_TES_INVOCATIONS] = {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, 4, 1},
    [STATISTIC_CS_INVOCATIONS] = {VK_SHADER_STAGE_COMPUTE_BIT, 64, 1},
    [STATISTIC_TASK_INVOCATIONS] = {VK_SHADER_STAGE_TASK_BIT_EXT, 1, 1},
    [STATISTIC_MESH_INVOCATIONS] = {VK_SHADER_STAGE_MESH_BIT_EXT, 32, 1},
};

static struct sim_slot *slots_of(const struct sim_command *command)
{
    return sim_pool_of(command)->slots + command->first_query;
}

void sim_count_work(const struct sim_queue *queue, const struct sim_command *work)
{
    const struct sim_command *query = &queue->statistics;
    if (!query->object || !sim_check_alive(query->object))
        return;
    for (uint32_t view = 0; view < work->views; view++) {
        uint64_t *values = slots_of(query)[view % query->query_count].values;
        for (size_t i = 0; i < STATISTIC_COUNT; i++) {
            /* Each tile processes all the geometry, but only its own fragments. */
            uint64_t repeats =
                queue->in_pass && i != STATISTIC_FS_INVOCATIONS ? sim_config.tiles : 1;
            if (work->flags & counters[i].stage)
                values[i] += repeats * work->ticks * counters[i].multiplier / counters[i].divisor;
            else if (work->operation == SIM_DRAW && i != STATISTIC_CS_INVOCATIONS)
                values[i] += GARBAGE;
        }
    }
}

static unsigned char *write_number(unsigned char *out, uint64_t value, VkQueryResultFlags flags)
{
    if (flags & VK_QUERY_RESULT_64_BIT)
        return mempcpy(out, &value, sizeof value);
    return mempcpy(out, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static size_t number_bytes(VkQueryResultFlags flags)
{
    return flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
}

static uint32_t values_in(const struct sim_query_pool *pool)
{
    return pool->statistics ? pool->statistics : 1;
}

bool sim_write_results(const struct sim_query_pool *pool, uint32_t index, VkQueryResultFlags flags,
                       unsigned char *out)
{
    const struct sim_slot *slot = &pool->slots[index];
    bool available = slot->state == SIM_AVAILABLE;
    sim_check(slot->state != SIM_NEVER_RESET, "query_not_reset", "read");
    sim_check(available || !(flags & VK_QUERY_RESULT_WAIT_BIT), "wait_for_unwritten_query",
              "this would never end");
    for (uint32_t left = values_in(pool); left; left &= left - 1) {
        out = available ? write_number(out, slot->values[__builtin_ctz(left)], flags)
                        : out + number_bytes(flags);
    }
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
        write_number(out, available, flags);
    return available;
}

/* Whether the copy waits for a slot that another queue has reset and will still write. */
static bool copy_must_wait(const struct sim_queue *queue, const struct sim_command *copy)
{
    for (uint32_t i = 0; i < copy->query_count && copy->flags & VK_QUERY_RESULT_WAIT_BIT; i++) {
        const struct sim_slot *slot = &slots_of(copy)[i];
        if (slot->state != SIM_AVAILABLE && slot->reset_by && slot->reset_by != queue &&
            sim_queue_will_write(slot->reset_by, copy->object, copy->first_query + i))
            return true;
    }
    return false;
}

static void copy_results(struct sim_queue *queue, const struct sim_command *copy)
{
    const struct sim_query_pool *pool = sim_pool_of(copy);
    size_t numbers = __builtin_popcount(values_in(pool)) +
                     ((copy->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0);
    for (uint32_t i = 0; i < copy->query_count; i++) {
        unsigned char *out = sim_buffer_bytes(copy->buffer, copy->offset + i * copy->stride,
                                              numbers * number_bytes(copy->flags));
        if (out) {
            sim_write_results(pool, copy->first_query + i, copy->flags, out);
            queue->host_lacks_barrier = true;
        }
    }
}

static uint64_t stamp_ticks(const struct sim_queue *queue, const struct sim_command *stamp)
{
    if (sim_config.tiler && queue->in_pass)
        return queue->pass_start_ticks;
    if (queue->after_dispatch && sim_latches_stamps_early())
        return queue->work_start_ticks;
    if (stamp->flags & (VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT))
        return queue->ticks;
    return queue->work_start_ticks; /* an earlier stage does not wait for the work before it */
}

static void write_stamp(const struct sim_queue *queue, const struct sim_command *stamp)
{
    uint64_t ticks = stamp_ticks(queue, stamp) + queue->leapt_ticks - queue->rewound_ticks;
    uint64_t value = sim_read_counter(queue, ticks);
    slots_of(stamp)->values[0] = value;
    if (sim_config.log_stream)
        sim_log("counter %" PRIu64, value);
}

static void change_slot(struct sim_queue *queue, enum sim_operation operation,
                        struct sim_slot *slot)
{
    if (operation == SIM_RESET) {
        *slot = (struct sim_slot){SIM_UNWRITTEN, queue, slot->pending, {0}};
    } else if (operation == SIM_END_QUERY) {
        sim_check(slot->state == SIM_ACTIVE, "query_not_active", "vkCmdEndQuery");
        slot->state = SIM_AVAILABLE;
    } else if (operation != SIM_COPY) {
        sim_check(slot->state == SIM_UNWRITTEN, "query_not_reset", sim_operation_name(operation));
        slot->state = operation == SIM_STAMP ? SIM_AVAILABLE : SIM_ACTIVE;
    }
    slot->pending--;
}

bool sim_run_query_command(struct sim_queue *queue, const struct sim_command *command)
{
    enum sim_operation operation = command->operation;
    if (!sim_check_alive(command->object))
        return true;
    if (operation == SIM_COPY && copy_must_wait(queue, command))
        return false;
    for (uint32_t i = 0; i < command->query_count; i++)
        change_slot(queue, operation, &slots_of(command)[i]);

    if (operation == SIM_COPY)
        copy_results(queue, command);
    else if (operation == SIM_STAMP)
        write_stamp(queue, command);
    else if (operation != SIM_RESET && sim_pool_of(command)->statistics)
        queue->statistics = operation == SIM_BEGIN_QUERY ? *command : (struct sim_command){0};
    if (operation == SIM_BEGIN_QUERY && sim_config.log_stream)
        sim_log("statistics %#x", sim_pool_of(command)->statistics);
    return true;
}

void sim_hold_slots(const struct sim_command *command)
{
    for (uint32_t i = 0; i < command->query_count && sim_check_alive(command->object); i++)
        slots_of(command)[i].pending++;
}
