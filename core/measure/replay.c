/* While a command buffer was recorded, the layer noted events: work, cuts, and the begins and
 * ends of labels and passes. Once a batch has run, this walks its events in the order of
 * execution, with the results of its queries at hand.
 *
 *     work           opens a pipeline's or a command's call
 *     cut            reads a timestamp, and ends the lap (calls.c)
 *     label, pass    opens or closes a scope (scopes.c), and may end a frame
 *
 * A batch is given as slices: ranges of one execution's events, with the secondaries' slices in
 * their places between those of their primary. */
#include "core/measure/replay.h"

#include "core/base/order.h"
#include "core/base/prefetch.h"
#include "core/measure/scopes.h"

#include <string.h>

struct walk_clock {
    uint64_t last_ticks, elapsed_ticks, max_lap_ticks, tick_mask;
    uint64_t start_ns, now_ns;
};

/* The walk through one batch. */
struct walk {
    struct replay *replay;
    struct open_calls *calls;
    const struct batch *batch;
    const struct execution *executions;
    const struct slice *slice, *end_slice;
    const struct execution *execution;
    uint64_t seen_ns;

    bool started;
    bool next_stamp_used; /* the next timestamp has ended a lap already: see end_lap_ahead */
    struct walk_clock clock;

    /* The layer's own commands. The two timestamps are NULL until they have been met. */
    const uint64_t *after_copies, *before_resets;
    uint64_t first_ticks, inside_ns;
};

void replay_init(struct replay *replay, struct measurements *measurements, uint32_t queue_number,
                 const char *queue_name, unsigned timestamp_bits)
{
    replay->queue.number = queue_number;
    name_shorten(replay->queue.name, queue_name);
    replay->calls.queue = &replay->queue;
    replay->clock.tick_mask =
        timestamp_bits < 64 ? (UINT64_C(1) << timestamp_bits) - 1 : UINT64_MAX;
    replay->calls.measurements = measurements;
    calls_start_lap(&replay->calls, TIME_UNKNOWN);
}

__attribute__((noinline)) static void start_clock(struct walk *walk, uint64_t ticks)
{
    struct gpu_clock *clock = &walk->calls->measurements->clock;
    struct queue_clock *queue = &walk->replay->clock;
    walk->started = true;
    walk->clock.tick_mask = queue->tick_mask;
    walk->first_ticks = walk->clock.last_ticks = ticks;
    walk->clock.start_ns =
        gpu_clock_start(clock, queue, ticks, walk->batch->submit_ns, walk->seen_ns);
    walk->clock.max_lap_ticks =
        gpu_clock_possible_ticks(clock, walk->seen_ns - walk->batch->submit_ns);
    if (walk->clock.max_lap_ticks > queue->tick_mask / 2)
        walk->clock.max_lap_ticks = queue->tick_mask / 2;
}

/* Moves the clock of a walk that has started. False if the timestamp is missing or cannot be right.
 */
static inline bool move_clock(struct walk_clock *clock, const struct gpu_clock *gpu,
                              const uint64_t *result)
{
    uint64_t ticks = (result[0] - clock->last_ticks) & clock->tick_mask;
    if (!result[1] || ticks > clock->max_lap_ticks)
        return false;
    clock->last_ticks = result[0];
    /* Scaling the sum keeps rounding errors from adding up over the laps. */
    clock->elapsed_ticks += ticks;
    clock->now_ns = clock->start_ns + gpu_clock_ns(gpu, clock->elapsed_ticks);
    return true;
}

/* Moves the walk's clock to a timestamp. Returns why it cannot, or NOTE_NONE. */
static inline enum note read_stamp(struct walk *walk, uint32_t query)
{
    if (walk->execution->void_note != NOTE_NONE)
        return walk->execution->void_note;
    const uint64_t *result = walk->execution->results + 2 * (size_t)query;
    prefetch_ahead(result);
    if (!walk->started && result[1])
        start_clock(walk, result[0]);
    return move_clock(&walk->clock, &walk->calls->measurements->clock, result) ? NOTE_NONE
                                                                               : NOTE_BAD_TIMESTAMP;
}

static void replay_start(struct walk *walk, const struct event *event)
{
    struct open_calls *calls = walk->calls;
    if (walk->started)
        calls_split(calls);
    bool follows_stamp = walk->started && !calls->lap_floor && calls->lap_start_ns != TIME_UNKNOWN;
    enum note missing = read_stamp(walk, event->query);
    if (follows_stamp && missing == NOTE_NONE)
        walk->inside_ns += walk->clock.now_ns - calls->lap_start_ns;
    calls_start_lap(calls, missing == NOTE_NONE ? walk->clock.now_ns : TIME_UNKNOWN);
    calls->lap_note = missing;
}

/* Remembers a timestamp around the layer's own commands, if it comes before the batch's first work.
 * replay_start measures the layer's time inside a batch. */
static void replay_own_stamp(struct walk *walk, const struct event *event)
{
    if (walk->started || walk->execution->void_note != NOTE_NONE)
        return;
    const uint64_t *result = walk->execution->results + 2 * (size_t)event->query;
    if (result[1])
        *(event->type == EVENT_AFTER_COPIES ? &walk->after_copies : &walk->before_resets) = result;
}

static uint64_t own_lap_ns(const struct walk *walk, uint64_t from_ticks, uint64_t to_ticks)
{
    uint64_t ticks = (to_ticks - from_ticks) & walk->replay->clock.tick_mask;
    return ticks > walk->clock.max_lap_ticks
               ? 0
               : gpu_clock_ns(&walk->calls->measurements->clock, ticks);
}

static void find_own_times(const struct walk *walk, struct batch_times *times)
{
    struct replay *replay = walk->replay;
    if (walk->started && walk->after_copies && replay->has_end_ticks)
        times->earlier_copies_ns = own_lap_ns(walk, replay->end_ticks, *walk->after_copies);
    if (walk->started && walk->before_resets)
        times->resets_ns = own_lap_ns(walk, *walk->before_resets, walk->first_ticks);
    times->inside_ns = walk->inside_ns;
    replay->has_end_ticks = walk->started && !times->notes && replay->measuring;
    replay->end_ticks = walk->clock.last_ticks;
}

/* `missing` is why the cut has no time, or NOTE_NONE. */
static void replay_cut(struct walk *walk, bool keeps_pipeline, enum note missing)
{
    struct open_calls *calls = walk->calls;
    if (walk->next_stamp_used) {
        walk->next_stamp_used = false;
        return;
    }
    if (calls->depth == 0) {
        calls_start_lap(calls, missing == NOTE_NONE ? walk->clock.now_ns : TIME_UNKNOWN);
        calls->lap_note = missing;
        return;
    }
    if (missing == NOTE_NONE)
        calls_end_lap(calls, walk->clock.now_ns);
    else
        calls_miss_cut(calls, missing);
    calls_close_to(calls, walk->replay->scope_depth + keeps_pipeline);
}

static inline void describe_launch(struct open_calls *calls, struct timer_call *call,
                                   bool newly_opened, const struct command *command,
                                   const struct event *event)
{
    bool conditional = event->flags & EVENT_CONDITIONAL;
    if (command->indirect)
        calls_note(calls, call, NOTE_INDIRECT);
    if (conditional)
        calls_note(calls, call, NOTE_CONDITIONAL);
    bool single = newly_opened && event->work.count == 1 && !conditional;
    call->segment.launch_dimensions = single ? command->launch_dimensions : 0;
    memcpy(call->segment.launch, event->work.launch, sizeof call->segment.launch);
}

static void replay_work(struct replay *replay, uint32_t thread, const struct event *event)
{
    struct open_calls *calls = &replay->calls;
    enum detail detail = replay->shedding ? DETAIL_SUBMIT : calls->measurements->detail;
    const struct command *command = &calls->measurements->commands[event->command];
    bool has_pipeline = kind_uses_pipeline(command->kind);

    if (detail >= DETAIL_PIPELINE && has_pipeline) {
        uint32_t pipeline_id =
            pipeline_table_id(calls->measurements->pipelines, event->pipeline_id);
        bool first = calls->depth == replay->scope_depth;
        if (first)
            calls_open_numbered(calls, TIMER_PIPELINE, pipeline_id, "");
        struct timer_call *pipeline = &calls->open[replay->scope_depth];
        if (!pipeline_id)
            calls_note(calls, pipeline, NOTE_UNKNOWN_PIPELINE);
        describe_launch(calls, pipeline, first, command, event);
        if (command->kind == TIMER_DISPATCH)
            launches_add(&calls->measurements->launches, thread, pipeline_id,
                         command->launch_dimensions == 3 ? event->work.launch : NULL);
    }
    if (detail == DETAIL_DRAW || (detail == DETAIL_PIPELINE && !has_pipeline)) {
        calls_close_to(calls, replay->scope_depth + has_pipeline);
        calls_open_numbered(calls, command->kind, event->command, command->name);
        describe_launch(calls, calls_top(calls), true, command, event);
    }

    struct segment *segment = &calls_top(calls)->segment;
    segment->in_use = true;
    if (command->kind == TIMER_DRAW)
        segment->draws += event->work.count;
    else if (command->kind == TIMER_DISPATCH)
        segment->dispatches += event->work.count;
    calls_touch(calls);
}

static void lose_statistics(struct open_calls *calls, enum note why)
{
    calls_note(calls, calls_top(calls), why);
    calls_top(calls)->segment.statistics_partial = true;
}

static inline const uint64_t *statistics_of(const struct execution *execution,
                                            struct work_queries queries)
{
    return execution->results + execution->offsets_words[queries.kind] +
           query_words(queries.kind) * queries.statistics;
}

static void replay_statistics(struct walk *walk, const struct event *event)
{
    if (walk->execution->void_note != NOTE_NONE) {
        lose_statistics(walk->calls, walk->execution->void_note);
        return;
    }
    struct work_queries queries = event->work.queries;
    enum query_kind kind = queries.kind;
    size_t words = query_words(kind);
    const uint64_t *result = statistics_of(walk->execution, queries);
    prefetch_ahead(result);
    if (!result[words - 1]) {
        lose_statistics(walk->calls, NOTE_NO_STATISTICS);
        return;
    }
    /* A driver may put the counts of all views in the first query, and never write the others. */
    for (unsigned view = 0; view < queries.views; view++, result += words)
        if (result[words - 1])
            calls_add_statistics(walk->calls, result, query_statistics(kind));
}

static void replay_invocations(struct walk *walk, const struct event *event)
{
    const uint32_t *groups = event->work.launch;
    uint64_t count = (uint64_t)event->work.queries.statistics * groups[0] * groups[1] * groups[2];
    /* Work that was lost with the device, or never finished, may not have run. */
    if (walk->execution->void_note != NOTE_NONE)
        lose_statistics(walk->calls, walk->execution->void_note);
    else
        calls_add_statistics(walk->calls, &count, STATISTIC_BIT(CS_INVOCATIONS));
}

/* Moves a copy of the walk to the event after this one. NULL at the end of the batch. */
static const struct event *look_ahead(struct walk *ahead, const struct event *event)
{
    if (event + 1 < ahead->execution->list->events.items + ahead->slice->end_event)
        return event + 1;
    if (++ahead->slice == ahead->end_slice)
        return NULL;
    ahead->execution = &ahead->executions[ahead->slice->execution];
    return ahead->execution->list->events.items + ahead->slice->first_event;
}

/* How many of the open labels are still open when the pass that begins at `event` ends. */
static uint64_t lasting_labels(const struct walk *walk, const struct event *event)
{
    struct walk ahead = *walk;
    uint64_t depth = walk->replay->labels.depth, least = depth;
    while (least > 0 && (event = look_ahead(&ahead, event)) && event->type != EVENT_PASS_END) {
        if (event->type == EVENT_LABEL_BEGIN)
            depth++;
        else if (event->type == EVENT_LABEL_END && --depth < least)
            least = depth;
    }
    return least;
}

/* A frame can end at a place that has no timestamp. The lap would then span two frames, and be lost
 * to both. So if only labels come before the next timestamp, that timestamp ends the lap here. */
static void end_lap_ahead(struct walk *walk, const struct event *event)
{
    struct walk ahead = *walk;
    while (walk->calls->lap_floor && (event = look_ahead(&ahead, event))) {
        if (event->type == EVENT_STAMP && read_stamp(&ahead, event->query) == NOTE_NONE) {
            calls_end_lap(walk->calls, ahead.clock.now_ns);
            ahead.slice = walk->slice;
            ahead.execution = walk->execution;
            ahead.next_stamp_used = true;
            *walk = ahead;
        } else if (event->type != EVENT_LABEL_BEGIN && event->type != EVENT_LABEL_END &&
                   event->type != EVENT_FRAME_MARK) {
            return;
        }
    }
}

static bool is_measured(const struct batch *batch, uint64_t frame)
{
    return frame >= batch->measured_from && frame < batch->measured_until;
}

static void end_frame(struct walk *walk)
{
    struct open_calls *calls = walk->calls;
    struct frames *frames = &calls->measurements->frames;
    uint64_t number = calls->frame_number;
    if (number == walk->batch->last_frame)
        return;
    uint64_t end_ns = walk->started ? walk->clock.now_ns : walk->batch->submit_ns;
    calls_split(calls);
    if (is_measured(walk->batch, number))
        frames_end(frames, number, end_ns);
    else if (number + 1 == frames->next_number)
        frames->next_start_ns = end_ns;
    scopes_enter_frame(walk->replay, number + 1, is_measured(walk->batch, number + 1));
    if (calls->frame)
        calls->frame->shed_notes |= note_bit(walk->batch->shed_note);
}

static void replay_scope(struct walk *walk, const struct event *event)
{
    struct replay *replay = walk->replay;
    const struct execution *execution = walk->execution;
    struct cpu_mark *now = &walk->calls->cpu_now;
    now->clock = execution->primary ? CPU_CLOCK_PRIMARIES : CPU_CLOCK_SECONDARY;
    now->secondary = execution->primary ? 0 : walk->slice->execution;
    now->ns = execution->cpu_base_ns + event->scope.cpu_ns;
    if (!execution->newly_recorded)
        now->clock = CPU_CLOCK_NONE;

    switch (event->type) {
    case EVENT_PASS_BEGIN:
        if (!replay->shedding && (!replay->in_pass || !(event->flags & EVENT_RESUMES)))
            scopes_begin_pass(replay, execution->list, event, lasting_labels(walk, event));
        break;
    case EVENT_PASS_ENDING:
        scopes_return_to_pass(replay);
        break;
    case EVENT_PASS_END:
        scopes_end_pass(replay);
        break;
    case EVENT_LABEL_BEGIN:
        scopes_begin_label(replay, &replay->labels, execution->list, event);
        break;
    case EVENT_LABEL_END:
        if (!scopes_end_label(replay, &replay->labels))
            break;
        /* fall through */
    default:
        end_lap_ahead(walk, event);
        end_frame(walk);
    }
}

static void replay_unseen(struct walk *walk, const struct event *event)
{
    if (!(event->flags & EVENT_KEEPS_LABELS))
        scopes_forget(walk->replay);
    if (walk->calls->depth == 0)
        return;
    walk->calls->measurements->batches_unseen += event->note == NOTE_OUT_OF_RESOURCES;
    calls_miss_cut(walk->calls, event->note);
    lose_statistics(walk->calls, event->note);
    calls_top(walk->calls)->segment.counts_partial = true;
}

static void replay_command(struct walk *walk, const struct event *event)
{
    replay_work(walk->replay, walk->batch->thread, event);
    if (event->flags & EVENT_HAS_STATISTICS)
        replay_statistics(walk, event);
    else if (event->flags & EVENT_HAS_GROUP_SIZE)
        replay_invocations(walk, event);
    else if (event->flags & EVENT_LACKS_STATISTICS)
        lose_statistics(walk->calls, event->work.queries.statistics);
}

static inline bool is_measuring(struct walk *walk)
{
    return walk->calls->depth > 0 || scopes_resume(walk->replay);
}

static inline void replay_event(struct walk *walk, const struct event *event)
{
    bool measuring = is_measuring(walk);
    switch (event->type) {
    case EVENT_WORK:
        if (measuring)
            replay_command(walk, event);
        break;
    case EVENT_STAMP:
        replay_cut(walk, event->flags & EVENT_KEEPS_PIPELINE, read_stamp(walk, event->query));
        break;
    case EVENT_NO_STAMP:
        replay_cut(walk, event->flags & EVENT_KEEPS_PIPELINE, event->note);
        break;
    case EVENT_START:
        replay_start(walk, event);
        break;
    case EVENT_AFTER_COPIES:
    case EVENT_BEFORE_RESETS:
        replay_own_stamp(walk, event);
        break;
    case EVENT_UNSEEN:
        replay_unseen(walk, event);
        break;
    default:
        replay_scope(walk, event);
    }
}

static bool repeats(const struct event *next, const struct event *draw)
{
    return next->type == EVENT_NEXT_DRAW && next->pipeline_id == draw->pipeline_id &&
           next->command == draw->command;
}

/* The short way. `draw` is the open one, with its own queries, and `event` its place in the list.
 * Ends as many draws as are followed by one like them and have all of their results. Returns how
 * many that is, which may be none. */
static size_t end_like_draws(struct walk *walk, const struct event *draw, const struct event *event,
                             const struct event *end)
{
    struct work_queries queries = draw->work.queries;
    bool counted = draw->flags & EVENT_HAS_STATISTICS;
    if (!repeats(event + 1, draw) || !calls_can_repeat(walk->calls) ||
        walk->execution->void_note != NOTE_NONE || (counted && queries.views != 1))
        return 0;

    struct draw_series series;
    series.events = event;
    series.counters = counted ? query_statistics(queries.kind) : 0;
    series.statistics = counted ? statistics_of(walk->execution, queries) : NULL;
    series.statistics_step = counted ? query_words(queries.kind) : 0;
    series.start_ns = walk->calls->lap_start_ns;

    /* Copies, which can stay in registers. */
    struct walk_clock clock = walk->clock;
    const struct gpu_clock gpu = {.period_ns = walk->calls->measurements->clock.period_ns};
    const struct event like = *draw;
    const uint64_t *stamp = walk->execution->results + 2 * (size_t)queries.next_stamp;
    uint64_t lap_start_ns = series.start_ns;
    size_t count = 0, most = LESSER((size_t)(end - event - 1), SERIES_MAX_DRAWS);
    for (; count < most && repeats(&event[count + 1], &like);
         stamp += 2 * (size_t)queries.stamp_step) {
        if ((counted && !series.statistics[(count + 1) * series.statistics_step - 1]) ||
            !move_clock(&clock, &gpu, stamp))
            break;
        series.laps_ns[count++] = clock.now_ns - lap_start_ns;
        lap_start_ns = clock.now_ns;
    }
    series.count = count;
    series.end_ns = lap_start_ns;
    walk->clock = clock;
    if (count > 0)
        calls_repeat(walk->calls, &series);
    return count;
}

/* Replays the EVENT_NEXT_DRAWs after a draw, and returns the last. */
static const struct event *replay_series(struct walk *walk, const struct event *event,
                                         const struct event *end)
{
    struct event draw = *event;
    struct work_queries *queries = &draw.work.queries;
    bool counted = draw.flags & EVENT_HAS_STATISTICS;
    while (event + 1 < end && event[1].type == EVENT_NEXT_DRAW) {
        size_t ended = end_like_draws(walk, &draw, event, end), steps = ended ? ended : 1;
        event += steps;
        if (!ended)
            replay_cut(walk, event->pipeline_id == draw.pipeline_id,
                       read_stamp(walk, queries->next_stamp));
        queries->next_stamp += steps * queries->stamp_step;
        queries->statistics += counted ? steps : 0;
        draw.command = event->command;
        draw.pipeline_id = event->pipeline_id;
        draw.work.count = event->work.count;
        memcpy(draw.work.launch, event->work.launch, sizeof draw.work.launch);
        if (!ended && is_measuring(walk))
            replay_command(walk, &draw);
        else if (ended && counted)
            replay_statistics(walk, &draw);
    }
    return event;
}

static void mark_cpu_between_recordings(struct replay *replay)
{
    replay->calls.cpu_now = (struct cpu_mark){.clock = CPU_CLOCK_PRIMARIES, .ns = replay->cpu_ns};
}

static void walk_batch(struct walk *walk, struct execution *executions)
{
    struct replay *replay = walk->replay;
    struct open_calls *calls = walk->calls;
    const struct batch *batch = walk->batch;

    mark_cpu_between_recordings(replay);
    for (uint32_t i = batch->first_execution; i < batch->end_execution; i++) {
        executions[i].cpu_base_ns = replay->cpu_ns;
        if (executions[i].primary && executions[i].newly_recorded)
            replay->cpu_ns += executions[i].record_ns;
    }
    /* Timers close before the batch begins and open after, so that none gets a call of no work. */
    if (batch->shed_note != NOTE_NONE)
        scopes_begin_shedding(replay);
    calls->submit = batch->submit;
    calls_begin_batch(calls);
    if (batch->shed_note == NOTE_NONE)
        scopes_end_shedding(replay);
    else if (scopes_resume(replay))
        calls_shed(calls, batch->shed_note);
    if (scopes_resume(replay) && batch->void_note != NOTE_NONE)
        calls_miss_cut(calls, batch->void_note);

    for (; walk->slice < walk->end_slice; walk->slice++) {
        walk->execution = &executions[walk->slice->execution];
        const struct event *events = walk->execution->list->events.items;
        const struct event *end = events + walk->slice->end_event;
        for (const struct event *event = events + walk->slice->first_event; event < end; event++) {
            prefetch_ahead(event);
            if (event->type == EVENT_NEXT_DRAW)
                event = replay_series(walk, event - 1, end);
            else
                replay_event(walk, event);
        }
    }

    mark_cpu_between_recordings(replay);
    calls_close_to(calls, replay->scope_depth);
    scopes_end_pass(replay);
    while (calls->frame_number < batch->last_frame)
        end_frame(walk);
    calls_end_batch(calls);
    if (walk->started)
        gpu_clock_end(&calls->measurements->clock, &replay->clock, walk->clock.now_ns,
                      walk->seen_ns);
}

void replay_batch(struct replay *replay, const struct batch *batch, struct execution *executions,
                  const struct slice *slices, uint64_t seen_ns)
{
    struct open_calls *calls = &replay->calls;
    struct measurements *measurements = calls->measurements;
    bool measured = is_measured(batch, batch->first_frame);
    scopes_enter_frame(replay, batch->first_frame, measured);
    if (calls->frame)
        calls->frame->submits++;

    calls->batch_gpu_ns = 0;
    calls->batch_time_lost = 0;
    struct batch_times times = {
        .start_ns = TIME_UNKNOWN, .end_ns = TIME_UNKNOWN, .gpu_ns = TIME_UNKNOWN};
    if (batch->command_buffers > 0) {
        struct walk walk = {
            .replay = replay,
            .calls = calls,
            .batch = batch,
            .executions = executions,
            .slice = slices + batch->first_slice,
            .end_slice = slices + batch->end_slice,
            .seen_ns = seen_ns,
        };
        walk_batch(&walk, executions);
        times.notes = calls->batch_time_lost;
        find_own_times(&walk, &times);
        if (walk.started)
            measurements_add_activity(measurements, &replay->queue, batch->submit_ns,
                                      (struct interval){walk.clock.start_ns, walk.clock.now_ns});
        else
            replay->queue.untimed_notes |=
                batch->void_note == NOTE_NONE ? times.notes : note_bit(batch->void_note);
        if (walk.started && !times.notes && (measured || calls->batch_gpu_ns > 0)) {
            times.start_ns = walk.clock.start_ns;
            times.end_ns = walk.clock.now_ns;
            times.gpu_ns = calls->batch_gpu_ns;
        }
    }
    measurements_end_batch(measurements, &replay->queue, batch, &times,
                           measured || calls->batch_gpu_ns > 0);
    calls->frame = NULL;
}

void replay_queue_label(struct replay *replay, const struct event_list *list, uint64_t frame,
                        bool measured)
{
    const struct event *event = list->events.items;
    scopes_enter_frame(replay, frame, measured);
    mark_cpu_between_recordings(replay);
    scopes_resume(replay);
    if (event->type == EVENT_QUEUE_LABEL_BEGIN)
        scopes_begin_label(replay, &replay->queue_labels, list, event);
    else
        scopes_end_label(replay, &replay->queue_labels);
    replay->calls.frame = NULL;
}

void replay_gap(struct replay *replay)
{
    replay->queue_labels.depth = 0;
    scopes_forget(replay);
}

void replay_finish(struct replay *replay)
{
    scopes_enter_frame(replay, replay->calls.frame_number, false);
}
