#include "layer/recording/work.h"

#include "layer/recording/statistics_query.h"

/* The kind in that family for a pipeline with those stages. QUERY_NONE if there is no family, or
 * the stages lack the one that the family needs. */
static inline enum query_kind query_kind_for(enum query_kind family, uint32_t stages)
{
    unsigned kind = family + (stages & STAGE_FRAGMENT ? WITH_FRAGMENT : 0);
    if (family == QUERY_CLASSIC && (stages & STAGE_VERTEX))
        return kind + (stages & STAGE_TESS_EVALUATION ? WITH_TESSELLATION : 0) +
               (stages & STAGE_GEOMETRY ? WITH_GEOMETRY : 0);
    if (family == QUERY_MESH && (stages & STAGE_MESH))
        return kind + (stages & STAGE_TASK ? WITH_TASK : 0);
    return family == QUERY_COMPUTE && (stages & STAGE_COMPUTE) ? QUERY_COMPUTE : QUERY_NONE;
}

static inline struct binding binding_for(struct command_buffer *cb, enum timer_kind kind)
{
    struct recorder *state = &cb->state;
    if (!kind_uses_pipeline(kind))
        return (struct binding){0};
    if (kind != TIMER_DRAW)
        return state->bound[kind == TIMER_DISPATCH ? BIND_COMPUTE : BIND_RAY_TRACING];
    if (state->shaders_changed) {
        state->bound[BIND_GRAPHICS] = pipelines_shader_set(cb->device, state->shaders);
        state->shaders_changed = false;
    }
    return state->bound[BIND_GRAPHICS];
}

static inline void cut_before(struct command_buffer *cb, enum timer_kind kind, uint32_t pipeline_id)
{
    const struct recorder *state = &cb->state;
    if (kind == TIMER_DRAW && state->in_stretch && state->stretch_pipeline_id == pipeline_id) {
        if (cb->state.detail == DETAIL_DRAW)
            recorder_end_lap(cb, EVENT_KEEPS_PIPELINE);
    } else if (state->pending == PENDING_WORK || (state->pending && state->pass.inside)) {
        recorder_cut(cb);
    }
}

/* Only says that the lap holds work, in case the buffer is submitted inside the window. Later draws
 * are counted into that event, where nothing reads them. */
static void pass_over(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    series_end(cb);
    statistics_end(cb); /* a shortage can leave one open, which this work may not allow */
    bool is_noted =
        state->unseen_count && cb->recording && state->unseen_count == recorder_count_events(cb);
    struct event *event = is_noted ? NULL : recorder_append(cb, EVENT_UNSEEN, EVENT_KEEPS_LABELS);
    if (event) {
        event->note = NOTE_RECORDED_EARLY;
        state->unseen_count = recorder_count_events(cb);
    }
    recorder_mark(cb, PENDING_WORK);
    state->series.joining = UINT16_MAX;
}

/* A draw that is alone in its label would pay for laps that never come. */
static inline void begin_series(struct command_buffer *cb, const struct command *command,
                                struct event *event, bool follows_draw)
{
    const struct recorder *state = &cb->state;
    uint16_t class = draw_class(command->query, command->indirect);
    series_begin(cb, class);
    /* The replay takes this event as the pattern, so it must tell of the open query. */
    bool is_pattern = state->statistics.kind == QUERY_NONE || (event->flags & EVENT_HAS_STATISTICS);
    if (follows_draw && is_pattern && state->pass.inside && state->pass.views == 1 &&
        recorder_can_stamp(cb))
        series_allow_laps(cb, class);
}

/* Inlined twice, so that draws get a copy without the questions that are for other work. */
__attribute__((always_inline)) static inline bool
begin(struct command_buffer *cb, enum command_id id, enum timer_kind kind, const uint32_t launch[3])
{
    const struct command *command = &work_commands[id];
    struct recorder *state = &cb->state;
    enum detail detail = cb->state.detail;
    recorder_act(cb);
    if (state->idle) {
        pass_over(cb);
        return false;
    }
    if (kind == TIMER_BARRIER && detail < DETAIL_DRAW) {
        recorder_mark(cb, PENDING_BARRIER);
        return false;
    }

    series_end(cb);
    bool follows_draw = state->in_stretch;
    struct binding bound = binding_for(cb, kind);
    if (detail >= DETAIL_PIPELINE)
        cut_before(cb, kind, bound.id);
    enum query_kind query =
        state->wants_statistics ? query_kind_for(command->query, bound.stages) : QUERY_NONE;
    if (state->statistics.kind != query)
        statistics_end(cb);

    bool is_draw = kind == TIMER_DRAW;
    bool predicated = is_draw || kind == TIMER_DISPATCH || id == COMMAND_CmdClearAttachments;
    struct event *event =
        recorder_append(cb, EVENT_WORK, state->conditional && predicated ? EVENT_CONDITIONAL : 0);
    if (event) {
        event_describe_work(event, id, bound.id, launch[0], launch[1], launch[2]);
        event->work.queries = (struct work_queries){0};
        if (state->wants_statistics || id == COMMAND_NEWER)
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

bool work_begin(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y, uint32_t z)
{
    return begin(cb, id, work_commands[id].kind, (const uint32_t[]){x, y, z});
}

void work_begin_draw(struct command_buffer *cb, enum command_id id, uint32_t x, uint32_t y,
                     uint32_t z)
{
    begin(cb, id, TIMER_DRAW, (const uint32_t[]){x, y, z});
}

void work_end(struct command_buffer *cb)
{
    struct recorder *state = &cb->state;
    recorder_cut(cb);
    if (state->idle || state->pending != PENDING_NOTHING || state->pass.inside ||
        stamps_need_barriers(cb->device))
        return;
    /* The work has got its timestamp, and so will the next. */
    const struct event *work = state->next_event - 2;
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
        bool changes_timer =
            binding.id != state->bound[BIND_GRAPHICS].id && cb->state.detail >= DETAIL_PIPELINE;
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
