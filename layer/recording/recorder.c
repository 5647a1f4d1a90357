/* A cut ends one lap and starts the next. Where Vulkan allows, it is a timestamp. Elsewhere it
 * is only an event with the reason, and the replay lets the lap run on. The recorder tracks what
 * has happened since the last cut, so that a lap with nothing in it costs no query. */
#include "layer/recording/recorder.h"

#include "layer/recording/passes.h"
#include "layer/recording/statistics_query.h"
#include "layer/submission/frame_ends.h"
#include "layer/support/chain.h"

/* So that their array can double, and a position still fits. */
#define MAX_EVENTS (UINT32_MAX / 4)

static enum note why_no_queries(const struct command_buffer *cb)
{
    struct device *device = cb->device;
    const struct family *family = cb->pool->family;
    if (family->void_note != NOTE_NONE)
        return family->void_note;
    if (cb->pool->is_protected)
        return NOTE_PROTECTED;
    if (device->has_performance_queries)
        return NOTE_PERFORMANCE_QUERY;
    if (cb->secondary && family->on_host)
        return NOTE_NO_LEGAL_TIMESTAMP;
    /* Its queries could not be reset between two executions. */
    if (cb->state.simultaneous && (cb->secondary || family->queue_count > 1 || family->on_host))
        return NOTE_SIMULTANEOUS_USE;
    return cb->state.idle ? NOTE_RECORDED_EARLY : NOTE_NONE;
}

/* A buffer that can be reused may still be submitted once the window opens. */
static void watch_window(struct command_buffer *cb, VkCommandBufferUsageFlags usage)
{
    struct timeline *timeline = &cb->device->timeline;
    bool over = timeline_is_over(timeline);
    cb->state.idle = over || ((usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) &&
                              !timeline_is_open(timeline) &&
                              !timeline_is_near(timeline, device_now_ns(cb->device)));
    cb->recording->broken = over; /* not even its labels matter */
}

static void inherit(struct command_buffer *cb, const VkCommandBufferBeginInfo *info)
{
    const VkCommandBufferInheritanceInfo *inherited = info->pInheritanceInfo;
    const VkCommandBufferInheritanceConditionalRenderingInfoEXT *conditional =
        chain_find(inherited->pNext,
                   VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_CONDITIONAL_RENDERING_INFO_EXT);
    cb->state.conditional = conditional && conditional->conditionalRenderingEnable;
    const VkCommandBufferInheritanceDescriptorHeapInfoEXT *heaps = chain_find(
        inherited->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_DESCRIPTOR_HEAP_INFO_EXT);
    if (heaps)
        cb->state.inherited_heaps = (heaps->pSamplerHeapBindInfo ? SAMPLER_HEAP : 0) |
                                    (heaps->pResourceHeapBindInfo ? RESOURCE_HEAP : 0);
    cb->state.program_queries = inherited->pipelineStatistics != 0;
    if (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
        pass_continue(cb, inherited);
}

static void find_room(struct command_buffer *cb)
{
    const struct event_list *list = &cb->recording->list;
    if (cb->recording->broken || !list->events.items)
        return;
    cb->state.next_event = list->events.items + list->events.count;
    cb->state.events_end = list->events.items + list->events.capacity;
}

void recorder_begin(struct command_buffer *cb, const VkCommandBufferBeginInfo *info)
{
    command_buffer_reset(cb);
    cb->is_reset = false;
    const struct settings *settings = &cb->device->settings;
    cb->state.detail = settings->detail;
    cb->state.wants_statistics = settings->statistics != STATISTICS_OFF;
    cb->state.labels_end_frames = settings->frame == FRAME_LABEL;
    cb->state.simultaneous = info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    if ((cb->recording = recording_create(cb->pool->family))) {
        watch_window(cb, info->flags);
        cb->state.no_queries = why_no_queries(cb);
        find_room(cb);
    }
    if (atomic_load_explicit(&cb->device->out_of_thunks, memory_order_relaxed)) {
        cb->state.shapeless = true;
        recorder_give_up(cb);
    }
    /* A primary's pointer may be garbage. */
    if (cb->secondary && info->pInheritanceInfo)
        inherit(cb, info);
    /* Inheriting a pass is no command, and must not start the watch. */
    if (cb->recording)
        cb->recording->stopwatch = (struct stopwatch){.in_pass = cb->state.continues_pass};
}

/* A newer command may have ended the pass, whose timer must then not take in the work of later
 * buffers. It may also have suspended one, and then nothing of ours may follow the buffer. */
static void end_lost_scope(struct command_buffer *cb)
{
    if (!cb->state.suspended) {
        cb->state.pass.suspends = false;
        pass_after_end(cb);
    }
    cb->state.suspended = true;
}

void recorder_end(struct command_buffer *cb)
{
    series_end(cb);
    statistics_end(cb);
    recorder_cut(cb);
    if (cb->state.lost_scope && !cb->state.continues_pass)
        end_lost_scope(cb);
    if (!cb->recording)
        return;
    recorder_count_events(cb);
    query_set_finish(&cb->recording->queries, cb->device);
}

void recorder_give_up(struct command_buffer *cb)
{
    series_end(cb);
    if (cb->recording) {
        recorder_count_events(cb);
        cb->recording->broken = true;
    }
    cb->state.next_event = cb->state.events_end = &cb->idle_event + 1;
    cb->state.idle = true;
    cb->state.no_queries = NOTE_OUT_OF_RESOURCES;
}

uint32_t recorder_count_events(struct command_buffer *cb)
{
    struct event_list *list = &cb->recording->list;
    if (cb->state.next_event && !cb->recording->broken)
        list->events.count = (size_t)(cb->state.next_event - list->events.items);
    return (uint32_t)list->events.count;
}

struct event *recorder_grow(struct command_buffer *cb)
{
    struct recording *recording = cb->recording;
    if (!recording || recording->broken || recorder_count_events(cb) > MAX_EVENTS ||
        !ARRAY_RESERVE(recording->list.events, 1)) {
        recorder_give_up(cb);
        return NULL;
    }
    find_room(cb);
    return cb->state.next_event;
}

void recorder_read_watch(struct command_buffer *cb)
{
    stopwatch_read(&cb->recording->stopwatch, recorder_now_ns(cb));
}

__attribute__((always_inline)) static inline struct event *
append_scope(struct command_buffer *cb, enum event_type type, unsigned flags, const char *name)
{
    struct event *event = recorder_append(cb, type, flags);
    if (!event)
        return NULL;
    struct recording *recording = cb->recording;
    bool has_name = type == EVENT_LABEL_BEGIN || type == EVENT_PASS_BEGIN;
    if (has_name && !event_list_name(&recording->list, event, name)) {
        recorder_give_up(cb);
        return NULL;
    }
    struct stopwatch *watch = &recording->stopwatch;
    event->scope.cpu_ns = stopwatch_read(watch, recorder_now_ns(cb));
    stopwatch_enter(watch, cb->state.pass.inside,
                    watch->open_labels + (type == EVENT_LABEL_BEGIN) -
                        (type == EVENT_LABEL_END && watch->open_labels > 0));
    return event;
}

struct event *recorder_append_scope(struct command_buffer *cb, enum event_type type, unsigned flags,
                                    const char *name)
{
    series_end(cb);
    return append_scope(cb, type, flags, name);
}

void recorder_open_by_resuming(struct command_buffer *cb)
{
    cb->state.opening = OPENS_BY_RESUMING;
    /* A simultaneous-use buffer that resumes a pass could run twice in one chain of suspended
     * passes. Its queries could not be reset in between, so it gets none. */
    if (cb->state.simultaneous && cb->state.no_queries == NOTE_NONE)
        cb->state.no_queries = NOTE_SIMULTANEOUS_USE;
}

void recorder_lose_scope(struct command_buffer *cb)
{
    cb->state.lost_scope = true;
    if (cb->state.no_queries == NOTE_NONE)
        cb->state.no_queries = NOTE_NO_LEGAL_TIMESTAMP;
    if (cb->state.opening == OPENS_WITH_NOTHING)
        recorder_open_by_resuming(cb);
}

enum note recorder_query_obstacle(const struct command_buffer *cb)
{
    const struct recorder *state = &cb->state;
    if (state->no_queries != NOTE_NONE)
        return state->no_queries;
    if (state->pass.unknown)
        return NOTE_OUT_OF_RESOURCES;
    if (state->opening == OPENS_WITH_NOTHING || state->suspended || state->after_event ||
        state->pass.takes_only_secondaries || state->pass.per_tile)
        return NOTE_NO_LEGAL_TIMESTAMP;
    return NOTE_NONE;
}

static inline enum note stamp_obstacle(const struct command_buffer *cb)
{
    if ((cb->device->quirks & QUIRK_TILER) && cb->state.no_queries == NOTE_NONE &&
        recorder_is_in_pass(cb))
        return NOTE_TILER;
    return recorder_query_obstacle(cb);
}

bool recorder_can_stamp(const struct command_buffer *cb)
{
    return recorder_wants_cuts(cb) && stamp_obstacle(cb) == NOTE_NONE;
}

/* Returns why it could not, or NOTE_NONE. */
__attribute__((always_inline)) static inline enum note write_stamp(struct command_buffer *cb,
                                                                   unsigned flags)
{
    struct recorder *state = &cb->state;
    enum note obstacle = stamp_obstacle(cb);
    if (obstacle != NOTE_NONE)
        return obstacle;
    struct query_slot slot;
    uint32_t repeats = cb->device->stamp_repeats, views = state->pass.views;
    if (!query_set_take(&cb->recording->queries, cb->pool->family, QUERY_STAMP, repeats, views,
                        &slot))
        return state->no_queries = NOTE_OUT_OF_RESOURCES;
    struct event *event = recorder_append(cb, EVENT_STAMP, flags);
    if (event)
        event->query = slot.number;
    bool has_barriers = !state->pass.inside && stamps_need_barriers(cb->device);
    if (has_barriers && !state->pass.just_ended)
        stamp_await_dispatches(cb->pool->family, cb->handle);
    stamp_write(cb->next, cb->handle, slot.pool, slot.query, repeats, views);
    if (has_barriers)
        stamp_isolate(cb->device, cb->handle);
    return NOTE_NONE;
}

__attribute__((always_inline)) static inline void end_lap(struct command_buffer *cb, unsigned flags)
{
    struct recorder *state = &cb->state;
    series_end(cb);
    statistics_end(cb);
    state->in_stretch = false;
    if (state->pending == PENDING_NOTHING)
        return;
    enum note missing = write_stamp(cb, flags);
    struct event *event;
    if (missing == NOTE_NONE)
        state->pending = PENDING_NOTHING;
    else if (state->uncut && (event = recorder_append(cb, EVENT_NO_STAMP, flags)))
        event->note = missing;
    state->uncut = false;
}

void recorder_end_lap(struct command_buffer *cb, unsigned flags)
{
    end_lap(cb, flags);
}

void recorder_begin_label(struct command_buffer *cb, const char *name)
{
    if (cb->state.pending != PENDING_NOTHING)
        recorder_cut(cb);
    series_end(cb);
    unsigned flags = 0;
    if (cb->state.labels_end_frames) {
        flags = label_ends_frame(&cb->device->settings, name) ? EVENT_ENDS_FRAME : 0;
        frame_labels_follow(&cb->state.labels,
                            &(struct event){.type = EVENT_LABEL_BEGIN, .flags = flags});
    }
    append_scope(cb, EVENT_LABEL_BEGIN, flags, name);
}

void recorder_end_label(struct command_buffer *cb)
{
    /* A frame's end is a cut at any detail, and a label from an earlier buffer may be one. */
    bool may_end_frame =
        cb->state.labels_end_frames &&
        (cb->state.labels.depth == 0 ||
         frame_labels_follow(&cb->state.labels, &(struct event){.type = EVENT_LABEL_END}));
    if (may_end_frame || recorder_wants_cuts(cb))
        end_lap(cb, 0);
    else
        series_end(cb);
    append_scope(cb, EVENT_LABEL_END, 0, NULL);
}

void recorder_insert_label(struct command_buffer *cb, const char *name)
{
    if (!label_ends_frame(&cb->device->settings, name))
        return;
    recorder_end_lap(cb, 0);
    recorder_append_scope(cb, EVENT_FRAME_MARK, 0, NULL);
}

void recorder_signal(struct command_buffer *cb)
{
    recorder_act(cb);
    recorder_cut(cb);
    cb->state.after_event = cb->state.sets_events = true;
}

void recorder_chore(struct command_buffer *cb)
{
    recorder_act(cb);
    series_end(cb);
    statistics_end(cb); /* the driver may use a shader for it */
    recorder_mark(cb, PENDING_WORK);
}
