#include "layer/recording/statistics_query.h"

#include "layer/recording/recorder.h"

/* The size of the dispatch's workgroups, if its invocations follow from that. Else 0. */
static uint32_t group_size_for(const struct command_buffer *cb, const struct command *command)
{
    bool is_certain = command->query == QUERY_COMPUTE && command->launch_dimensions == 3 &&
                      !cb->state.conditional;
    return is_certain ? cb->state.bound[BIND_COMPUTE].workgroup_size : 0;
}

/* On that driver, a secondary runs on in whatever state its primary left. */
static bool would_harm(const struct command_buffer *cb, const struct command *command)
{
    return (cb->device->quirks & QUIRK_EARLY_STATE) && command->query == QUERY_COMPUTE &&
           (cb->state.has_graphics_state || cb->secondary) && !group_size_for(cb, command);
}

static bool would_stall(const struct command_buffer *cb, enum query_kind kind)
{
    unsigned quirks = cb->device->quirks;
    statistic_set emulated = STATISTIC_BIT(GS_PRIMITIVES) | STATISTIC_BIT(MESH_INVOCATIONS);
    return (quirks & QUIRK_STALLING_QUERIES) || ((quirks & QUIRK_TILER) && cb->state.pass.inside) ||
           ((quirks & QUIRK_STALLING_GEOMETRY) && (query_statistics(kind) & emulated));
}

static enum note obstacle_for(const struct command_buffer *cb, const struct command *command,
                              enum query_kind kind)
{
    if (command->kind == TIMER_GENERATED)
        return NOTE_GENERATED_COMMANDS;
    if (command->query == QUERY_NONE || !(cb->pool->family->query_kinds >> command->query & 1))
        return NOTE_NO_STATISTICS;
    if (cb->state.program_queries)
        return NOTE_PROGRAM_QUERY;
    if (kind == QUERY_NONE)
        return NOTE_UNKNOWN_PIPELINE;
    if (would_harm(cb, command))
        return NOTE_DRIVER_QUIRK;
    enum note obstacle = recorder_query_obstacle(cb);
    bool spares_gpu = cb->device->settings.statistics == STATISTICS_AUTO;
    return obstacle == NOTE_NONE && spares_gpu && would_stall(cb, kind) ? NOTE_QUERY_WOULD_STALL
                                                                        : obstacle;
}

/* With `on`, the user wants the driver's own counts, so arithmetic only replaces a harmful query.
 */
static bool counts_from_launch(const struct command_buffer *cb, enum note obstacle)
{
    return cb->device->settings.statistics == STATISTICS_AUTO ||
           (obstacle == NOTE_NONE && (cb->device->quirks & QUIRK_EARLY_STATE));
}

void statistics_cover(struct command_buffer *cb, const struct command *command,
                      enum query_kind kind, struct event *event)
{
    struct recorder *state = &cb->state;
    bool has_counters = command->kind == TIMER_DRAW || command->kind == TIMER_DISPATCH ||
                        command->kind == TIMER_GENERATED;
    bool wanted = has_counters && cb->device->settings.statistics != STATISTICS_OFF &&
                  state->statistics.kind == QUERY_NONE;
    bool is_newer = event->command == COMMAND_NEWER;
    if (!wanted && !is_newer)
        return;

    struct query_slot slot;
    enum note obstacle = is_newer ? NOTE_NEWER_VULKAN : obstacle_for(cb, command, kind);
    uint32_t group_size = counts_from_launch(cb, obstacle) ? group_size_for(cb, command) : 0;
    if (group_size) {
        event->flags |= EVENT_HAS_GROUP_SIZE;
        event->work.queries.statistics = group_size;
        return;
    }
    if (obstacle == NOTE_NONE && !query_set_take(&cb->recording->queries, cb->pool->family, kind, 1,
                                                 state->pass.views, &slot))
        obstacle = NOTE_OUT_OF_RESOURCES;
    if (obstacle != NOTE_NONE) {
        event->flags |= EVENT_LACKS_STATISTICS;
        event->work.queries.statistics = obstacle;
        return;
    }
    state->statistics = (struct open_statistics){kind, slot};
    cb->next->CmdBeginQuery(cb->handle, slot.pool, slot.query, 0);
    event->flags |= EVENT_HAS_STATISTICS;
    event->work.queries =
        (struct work_queries){.statistics = slot.number, .kind = kind, .views = state->pass.views};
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
