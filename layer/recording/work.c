#include "layer/recording/work.h"

#include "layer/recording/statistics_query.h"

static struct binding binding_for(struct command_buffer *cb, enum timer_kind kind)
{
    struct recorder *state = &cb->state;
    if (!kind_uses_pipeline(kind))
        return (struct binding){0};
    if (kind != TIMER_DRAW)
        return state->bound[kind == TIMER_DISPATCH ? BIND_COMPUTE : BIND_RAY_TRACING];
    if (state->shaders_changed)
        state->bound[BIND_GRAPHICS] = pipelines_shader_set(cb->device, state->shaders);
    state->shaders_changed = false;
    return state->bound[BIND_GRAPHICS];
}

static void cut_before(struct command_buffer *cb, enum timer_kind kind, uint32_t pipeline_id)
{
    const struct recorder *state = &cb->state;
    if (kind == TIMER_DRAW && state->in_stretch && state->stretch_pipeline_id == pipeline_id) {
        if (cb->device->settings.detail == DETAIL_DRAW)
            recorder_end_lap(cb, EVENT_KEEPS_PIPELINE);
    } else if (state->pass.inside || state->pending == PENDING_WORK) {
        recorder_cut(cb);
    }
}

/* Only says that the lap holds work, in case the buffer is submitted inside the window. */
static void pass_over(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    statistics_end(cb); /* a shortage can leave one open, which this work may not allow */
    struct event *event =
        state->unseen_noted ? NULL : recorder_append(cb, EVENT_UNSEEN, EVENT_KEEPS_LABELS);
    if (event)
        event->note = NOTE_RECORDED_EARLY;
    state->unseen_noted = true;
    recorder_mark(cb, PENDING_WORK);
    series_begin_idle(cb);
}

/* A draw that is alone in its label would pay for laps that never come. */
static void begin_series(struct command_buffer *cb, const struct command *command,
                         struct event *event, bool follows_draw)
{
    const struct recorder *state = &cb->state;
    uint16_t class = draw_class(command->query, command->indirect);
    series_begin(cb, class, event);
    /* The replay takes this event as the pattern, so it must tell of the open query. */
    bool is_pattern = state->statistics.kind == QUERY_NONE || (event->flags & EVENT_HAS_STATISTICS);
    if (follows_draw && is_pattern && state->pass.inside && state->pass.views == 1 &&
        recorder_can_stamp(cb))
        series_allow_laps(cb, class);
}

bool work_begin(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y, uint32_t z)
{
    const struct command *command = &work_commands[id];
    struct recorder *state = &cb->state;
    enum detail detail = cb->device->settings.detail;
    recorder_act(cb);
    if (state->idle) {
        pass_over(cb);
        return false;
    }
    if (command->kind == TIMER_BARRIER && detail < DETAIL_DRAW) {
        recorder_mark(cb, PENDING_BARRIER);
        return false;
    }

    series_end(cb);
    bool follows_draw = state->in_stretch;
    struct binding bound = binding_for(cb, command->kind);
    if (detail >= DETAIL_PIPELINE)
        cut_before(cb, command->kind, bound.id);
    enum query_kind query = query_kind_for(command->query, bound.stages);
    if (state->statistics.kind != query)
        statistics_end(cb);

    bool is_draw = command->kind == TIMER_DRAW;
    bool predicated =
        is_draw || command->kind == TIMER_DISPATCH || id == COMMAND_CmdClearAttachments;
    struct event *event =
        recorder_append(cb, EVENT_WORK, state->conditional && predicated ? EVENT_CONDITIONAL : 0);
    if (event) {
        event_describe_work(event, id, bound.id, x, y, z);
        if (cb->device->settings.statistics != STATISTICS_OFF || id == COMMAND_NEWER)
            statistics_cover(cb, command, query, event);
    }
    recorder_mark(cb, PENDING_WORK);

    if (!is_draw)
        return detail >= DETAIL_PIPELINE;
    state->in_stretch = true;
    state->stretch_pipeline_id = bound.id;
    if (event)
        begin_series(cb, command, event, follows_draw);
    return false;
}

void work_end(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    recorder_cut(cb);
    if (state->idle || state->pending != PENDING_NOTHING || state->pass.inside ||
        stamps_need_barriers(cb->device))
        return;
    /* The work has got its timestamp, and so will the next. */
    const struct event *work =
        cb->recording->list.events.items + cb->recording->list.events.count - 2;
    const struct command *command = &work_commands[work->command];
    if (command->kind == TIMER_DISPATCH && command->launch_dimensions == 3 &&
        !(work->flags & ~EVENT_HAS_GROUP_SIZE))
        series_begin_dispatches(cb, work->flags);
}

static void bind_compute(struct command_buffer *cb, struct binding binding)
{
    /* Its dispatches may need a query. */
    if (!binding.workgroup_size)
        series_end(cb);
    cb->state.bound[BIND_COMPUTE] = binding;
}

void work_bind(struct command_buffer *cb, VkPipelineBindPoint point, struct binding binding)
{
    struct recorder *state = &cb->state;
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        bool changes_timer = binding.id != state->bound[BIND_GRAPHICS].id &&
                             cb->device->settings.detail >= DETAIL_PIPELINE;
        if (changes_timer || binding.stages != state->bound[BIND_GRAPHICS].stages)
            series_end(cb);
        state->bound[BIND_GRAPHICS] = binding;
        state->has_graphics_state = true;
        if (state->has_shaders) {
            state->has_shaders = state->shaders_changed = false;
            memset(state->shaders, 0, sizeof state->shaders);
        }
    } else if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        bind_compute(cb, binding);
    } else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) {
        state->bound[BIND_RAY_TRACING] = binding;
    }
}

void work_bind_shaders(struct command_buffer *cb, uint32_t count,
                       const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders)
{
    struct recorder *state = &cb->state;
    for (uint32_t i = 0; !state->idle && i < count; i++) {
        uint64_t key = shaders ? HANDLE_KEY(shaders[i]) : 0;
        struct binding binding = binding_find(&cb->device->objects.shaders, key);
        binding.stages = key ? stages[i] : 0;
        if (stages[i] == VK_SHADER_STAGE_COMPUTE_BIT) {
            bind_compute(cb, binding);
        } else if (stages[i] && stages[i] < 1U << SHADER_SET_MAX_MEMBERS) {
            state->shaders[__builtin_ctz(stages[i])] = binding;
            state->has_shaders = state->shaders_changed = state->has_graphics_state = true;
            series_end(cb);
        }
    }
}

void work_forget_bindings(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    series_end(cb);
    memset(state->bound, 0, sizeof state->bound);
    memset(state->shaders, 0, sizeof state->shaders);
    state->has_shaders = state->shaders_changed = false;
    state->has_graphics_state = true;
}

void work_set_conditional(struct command_buffer *cb, bool conditional)
{
    cb->state.conditional = conditional;
    series_end(cb);
}
