#include "layer/recording/statistics_query.h"

#include "layer/recording/recorder.h"

statistic_set statistics_valid_for(enum query_kind kind, uint32_t stages)
{
    static const struct {
        uint32_t stage;
        statistic_set counters;
    } stage_counters[] = {
        {STAGE_VERTEX, STATISTIC_BIT(IA_VERTICES) | STATISTIC_BIT(IA_PRIMITIVES) |
                           STATISTIC_BIT(VS_INVOCATIONS) | STATISTIC_BIT(CLIP_INVOCATIONS) |
                           STATISTIC_BIT(CLIP_PRIMITIVES)},
        {STAGE_TESS_CONTROL, STATISTIC_BIT(TCS_PATCHES)},
        {STAGE_TESS_EVALUATION, STATISTIC_BIT(TES_INVOCATIONS)},
        {STAGE_GEOMETRY, STATISTIC_BIT(GS_INVOCATIONS) | STATISTIC_BIT(GS_PRIMITIVES)},
        {STAGE_FRAGMENT, STATISTIC_BIT(FS_INVOCATIONS)},
        {STAGE_COMPUTE, STATISTIC_BIT(CS_INVOCATIONS)},
        {STAGE_TASK, STATISTIC_BIT(TASK_INVOCATIONS)},
        {STAGE_MESH, STATISTIC_BIT(MESH_INVOCATIONS)},
    };
    if (kind == QUERY_NONE)
        return 0;
    statistic_set valid = 0;
    for (size_t i = 0; i < COUNT_OF(stage_counters); i++)
        if (stages & stage_counters[i].stage)
            valid |= stage_counters[i].counters;
    return valid & query_statistics(kind);
}

/* 0 unless it can stand in for a query that this driver is better off without. */
static uint32_t group_size_for(const struct command_buffer *cb, const struct command *command)
{
    bool is_certain = command->query == QUERY_COMPUTE && command->launch_dimensions == 3 &&
                      !cb->state.conditional;
    return is_certain && (cb->device->quirks & QUIRK_EARLY_STATE)
               ? cb->state.bound[BIND_COMPUTE].workgroup_size
               : 0;
}

/* On that driver, a secondary runs on in whatever state its primary left. */
static bool would_harm(const struct command_buffer *cb, const struct command *command)
{
    return (cb->device->quirks & QUIRK_EARLY_STATE) && command->query == QUERY_COMPUTE &&
           (cb->state.has_graphics_state || cb->secondary) && !group_size_for(cb, command);
}

static enum note obstacle_for(const struct command_buffer *cb, const struct command *command,
                              statistic_set valid)
{
    if (command->kind == TIMER_GENERATED)
        return NOTE_GENERATED_COMMANDS;
    if (command->query == QUERY_NONE || !(cb->pool->family->query_kinds >> command->query & 1))
        return NOTE_NO_STATISTICS;
    if (cb->state.program_queries)
        return NOTE_PROGRAM_QUERY;
    if (!valid)
        return NOTE_UNKNOWN_PIPELINE;
    if (would_harm(cb, command))
        return NOTE_DRIVER_QUIRK;
    return recorder_query_obstacle(cb);
}

void statistics_cover(struct command_buffer *cb, const struct command *command, statistic_set valid,
                      struct event *event)
{
    struct recorder *state = &cb->state;
    bool has_counters = command->kind == TIMER_DRAW || command->kind == TIMER_DISPATCH ||
                        command->kind == TIMER_GENERATED;
    bool wanted =
        has_counters && cb->device->settings.statistics && state->statistics.kind == QUERY_NONE;
    if (!wanted && !state->newer)
        return;

    struct query_slot slot;
    enum note obstacle = state->newer ? NOTE_NEWER_VULKAN : obstacle_for(cb, command, valid);
    uint32_t group_size = obstacle == NOTE_NONE ? group_size_for(cb, command) : 0;
    if (group_size) {
        event->flags |= EVENT_HAS_GROUP_SIZE;
        event->work.queries.statistics = group_size;
        return;
    }
    if (obstacle == NOTE_NONE && !query_set_take(&cb->recording->queries, cb->pool->family,
                                                 command->query, state->pass.views, &slot))
        obstacle = NOTE_OUT_OF_RESOURCES;
    if (obstacle != NOTE_NONE) {
        event->flags |= EVENT_LACKS_STATISTICS;
        event->work.queries.statistics = obstacle;
        return;
    }
    state->statistics = (struct open_statistics){command->query, valid, slot};
    cb->next->CmdBeginQuery(cb->handle, slot.pool, slot.query, 0);
    event->flags |= EVENT_HAS_STATISTICS;
    event->work.queries = (struct work_queries){
        .statistics = slot.number, .valid = valid, .views = state->pass.views};
}

/* A pool of which we have no record is taken to be one for statistics. */
static bool counts_statistics(const struct command_buffer *cb, VkQueryPool pool)
{
    return !handle_map_get(&cb->device->objects.other_query_pools, HANDLE_KEY(pool));
}

void statistics_yield(struct command_buffer *cb, VkQueryPool pool)
{
    if (!counts_statistics(cb, pool))
        return;
    statistics_end(cb);
    cb->state.program_queries++;
    series_end(cb);
}

void statistics_reclaim(struct command_buffer *cb, VkQueryPool pool)
{
    if (!counts_statistics(cb, pool) || cb->state.program_queries == 0)
        return;
    cb->state.program_queries--;
    series_end(cb);
}
