/* Cuts a command buffer into laps, where a timestamp is legal, and notes down events. Every
 * function is called on the thread that is recording, and none can fail the program's call. */
#ifndef VKLAP_LAYER_RECORDING_RECORDER_H
#define VKLAP_LAYER_RECORDING_RECORDER_H

#include "layer/recording/recording.h"
#include "layer/recording/series.h"

void recorder_begin(struct command_buffer *cb, const VkCommandBufferBeginInfo *info);
void recorder_end(struct command_buffer *cb);

/* Stops noting: the recording will be timed as a whole. */
void recorder_give_up(struct command_buffer *cb);

/* Returns room for one more event, or gives the recording up and returns NULL. */
struct event *recorder_grow(struct command_buffer *cb);

/* Adds an event, which lasts until the next one. Any series must have been ended. NULL if the
 * recording has been given up. */
static inline struct event *recorder_append(struct command_buffer *cb, enum event_type type,
                                            unsigned flags)
{
    struct event *event = cb->state.next_event;
    if (__builtin_expect(event == cb->state.events_end, 0) && !(event = recorder_grow(cb)))
        return NULL;
    cb->state.next_event = event + 1;
    return event_start(event, type, flags);
}

/* Brings the count of the recording's list up to date, and returns it. */
uint32_t recorder_count_events(struct command_buffer *cb);

/* Ends any series, and adds an event for a label or pass, with the time. Only a begin has a `name`.
 */
struct event *recorder_append_scope(struct command_buffer *cb, enum event_type type, unsigned flags,
                                    const char *name);

/* On the capture's clock, to within about 1 us. */
static inline uint64_t recorder_now_ns(struct command_buffer *cb)
{
    return quick_clock_ns(&cb->pool->clock) - cb->device->origin_ns;
}

void recorder_read_watch(struct command_buffer *cb);

/* Tells the recording's stopwatch of a command. */
static inline void recorder_watch(struct command_buffer *cb)
{
    if (!stopwatch_passes(&cb->recording->stopwatch))
        recorder_read_watch(cb);
}

/* Says that the program is about to record a command that cannot be between suspended passes. */
static inline void recorder_act(struct command_buffer *cb)
{
    if (cb->state.opening == OPENS_WITH_NOTHING)
        cb->state.opening = OPENS_AFRESH;
    cb->state.after_event = false;
    if (!cb->state.idle && cb->recording)
        recorder_watch(cb);
}

static inline void recorder_mark(struct command_buffer *cb, enum pending pending)
{
    if (pending > cb->state.pending)
        cb->state.pending = pending;
    cb->state.uncut = true;
}

/* Says that the first action resumes a pass. */
void recorder_open_by_resuming(struct command_buffer *cb);

/* Says that from here on we cannot tell whether a pass is open or suspended. The rest of the buffer
 * gets no query. None may be open. */
void recorder_lose_scope(struct command_buffer *cb);

static inline bool recorder_is_in_pass(const struct command_buffer *cb)
{
    return cb->state.pass.inside || cb->state.suspended;
}

static inline bool recorder_wants_cuts(const struct command_buffer *cb)
{
    return cb->state.detail >= DETAIL_PIPELINE || !recorder_is_in_pass(cb);
}

/* Ends the lap, at any detail. With EVENT_KEEPS_PIPELINE, the stretch of draws goes on. */
void recorder_end_lap(struct command_buffer *cb, unsigned flags);

/* Ends the lap, if there is anything in it. A statistics query or a stretch of draws is something.
 */
static inline void recorder_cut(struct command_buffer *cb)
{
    if (cb->state.pending == PENDING_NOTHING)
        series_end(cb);
    else if (recorder_wants_cuts(cb))
        recorder_end_lap(cb, 0);
}

/* Why no query may be recorded here, or NOTE_NONE. */
enum note recorder_query_obstacle(const struct command_buffer *cb);

/* Whether a cut here would get a timestamp. */
bool recorder_can_stamp(const struct command_buffer *cb);

void recorder_begin_label(struct command_buffer *cb, const char *name);
void recorder_end_label(struct command_buffer *cb);
void recorder_insert_label(struct command_buffer *cb, const char *name);

/* Before a command that sets or resets an event. */
void recorder_signal(struct command_buffer *cb);

/* Before a command that takes time and belongs in no timer of its own. */
void recorder_chore(struct command_buffer *cb);

#endif
