/* The calls that are open on a queue form a stack: the queue at the bottom, then labels, a pass,
 * a pipeline and a command. Time comes in laps, each between two timestamps, and a lap is
 * charged to one open call.
 *
 * A call adds up its time and counts in a segment. The segment ends with the call, the batch or
 * the frame. It then goes to the sink as a row of the trace, and is added to its timer, its
 * frame and its parent's segment. */
#include "core/measure/calls.h"

#include <string.h>

#define NOT_INHERITED ((note_set)1 << NOTE_INDIRECT | (note_set)1 << NOTE_CONDITIONAL)

void calls_note(struct open_calls *calls, struct timer_call *call, enum note note)
{
    note_set bit = note_bit(note);
    if (bit & ~call->own_notes)
        calls->measurements->unmeasured[note]++;
    call->own_notes |= bit;
    call->segment.notes |= bit;
    call->segment.in_use = true;
}

void calls_shed(struct open_calls *calls, enum note why)
{
    calls_note(calls, calls->open, why);
    timer_tree_note(&calls->measurements->tree, &calls->open[0].timer->short_notes, note_bit(why));
    if (calls->frame)
        calls->frame->shed_notes |= note_bit(why);
}

__attribute__((cold)) static void lose_time(struct open_calls *calls, struct timer_call *call)
{
    enum note why = calls->lap_note == NOTE_NONE ? NOTE_NO_LEGAL_TIMESTAMP : calls->lap_note;
    calls_note(calls, call, why);
    call->segment.time_lost |= note_bit(why);
    call->partial = true;
}

static void clear_segment(const struct open_calls *calls, struct segment *segment)
{
    memset(segment, 0, offsetof(struct segment, statistics));
    segment->start_ns = calls->lap_start_ns;
}

static inline struct frame_entry *entry_of(struct open_calls *calls, struct timer_call *call)
{
    struct frame_entry *entry =
        calls->frame ? frame_entry(&calls->measurements->frames, calls->frame, call->timer) : NULL;
    if (calls->frame && !entry)
        calls_note(calls, call, NOTE_OUT_OF_RESOURCES);
    if (entry)
        entry->ran = true;
    return entry;
}

__attribute__((always_inline)) static inline void begin_call(struct open_calls *calls,
                                                             struct timer_call *call)
{
    call->touched = call->partial = call->continued = false;
    call->own_notes = 0;
    call->gpu_ns = 0;
    call->cpu_begin = calls->cpu_now;
    clear_segment(calls, &call->segment);
    call->segment.in_use = true;
    /* Between batches the queue is open only to hold its labels. */
    if (call->stands_in || (call == calls->open && !calls->submit))
        return;
    call->timer->count++;
    struct frame_entry *entry = entry_of(calls, call);
    if (entry)
        entry->count++;
}

__attribute__((always_inline)) static inline void
push(struct open_calls *calls, struct measured_timer *timer, enum note why_not)
{
    if (!timer && calls->depth == 0) {
        calls->measurements->unmeasured[why_not]++;
        return;
    }
    struct timer_call *call = &calls->open[calls->depth++];
    call->stands_in = !timer;
    call->timer = timer ? timer : call[-1].timer;
    begin_call(calls, call);
    if (why_not != NOTE_NONE)
        calls_note(calls, call, why_not);
}

/* A call that got no timer of its own is charged to an ancestor's. Its children get no timers
 * either, as they would be mistaken for the ancestor's own children. */
static bool is_under_stand_in(struct open_calls *calls)
{
    return calls->depth > 0 && calls_top(calls)->stands_in;
}

static struct measured_timer *parent_timer(struct open_calls *calls)
{
    return calls->depth > 0 ? calls_top(calls)->timer : &calls->measurements->tree.root;
}

void calls_open_named(struct open_calls *calls, enum timer_kind kind, const char *name,
                      size_t name_bytes)
{
    struct measured_timer *timer = NULL;
    enum note why_not = NOTE_NONE;
    if (!is_under_stand_in(calls))
        timer = timer_by_name(&calls->measurements->tree, parent_timer(calls), kind, name,
                              name_bytes, &why_not);
    push(calls, timer, why_not);
}

void calls_open_numbered(struct open_calls *calls, enum timer_kind kind, uint32_t number,
                         const char *name)
{
    struct measured_timer *timer = NULL;
    enum note why_not = NOTE_NONE;
    if (!is_under_stand_in(calls))
        timer = timer_by_number(&calls->measurements->tree, parent_timer(calls), kind, number, name,
                                &why_not);
    push(calls, timer, why_not);
}

/* Adding all of them, zeros included, is quicker than picking out the valid ones. */
static inline void add_statistics(uint64_t *restrict totals, const uint64_t *restrict values)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < STATISTIC_COUNT; i++)
        totals[i] += values[i];
}

static inline void add_to_timers_statistics(struct measured_timer *timer,
                                            const struct segment *segment)
{
    timer->statistics_valid |= segment->statistics_valid;
    add_statistics(timer->statistics, segment->statistics);
}

static inline void add_to_parents_statistics(struct segment *parent, const struct segment *segment)
{
    if (parent->statistics_valid)
        add_statistics(parent->statistics, segment->statistics);
    else
        memcpy(parent->statistics, segment->statistics, sizeof parent->statistics);
    parent->statistics_valid |= segment->statistics_valid;
}

void calls_add_statistics(struct open_calls *calls, const uint64_t *values, statistic_set counters)
{
    struct segment *segment = &calls_top(calls)->segment;
    if (!segment->statistics_valid) {
        /* A memset of this size becomes an instruction that is slow to start. */
#pragma GCC unroll 16
        for (size_t i = 0; i < STATISTIC_COUNT; i++)
            segment->statistics[i] = 0;
    }
    for (unsigned left = counters; left; left &= left - 1)
        segment->statistics[__builtin_ctz(left)] += *values++;
    segment->statistics_valid |= counters;
    segment->in_use = true;
}

static inline void add_to_parent(struct segment *parent, const struct segment *segment)
{
    parent->in_use = true;
    parent->gpu_ns += segment->gpu_ns;
    parent->draws += segment->draws;
    parent->dispatches += segment->dispatches;
    parent->notes |= segment->notes & ~NOT_INHERITED;
    parent->statistics_partial |= segment->statistics_partial;
    parent->counts_partial |= segment->counts_partial;
    if (segment->statistics_valid)
        add_to_parents_statistics(parent, segment);
}

__attribute__((always_inline)) static inline void add_to_timer(struct open_calls *calls,
                                                               struct timer_call *call)
{
    const struct segment *segment = &call->segment;
    struct frame_entry *entry = calls->submit ? entry_of(calls, call) : NULL;
    if (entry) {
        entry->gpu_ns += segment->gpu_ns;
        entry->gpu_partial |= segment->time_lost != 0;
    }
    struct measured_timer *timer = call->timer;
    timer->gpu_total_ns += segment->gpu_ns;
    timer->draws += segment->draws;
    timer->dispatches += segment->dispatches;
    timer_tree_note(&calls->measurements->tree, &timer->notes, segment->notes);
    timer->counts_partial |= segment->counts_partial;
    if (segment->statistics_valid)
        add_to_timers_statistics(timer, segment);
    if (calls->submit) {
        calls->measurements->sink.add_trace(calls->measurements->sink.context, calls->frame_number,
                                            calls->submit, call);
        call->continued = true;
    }
}

__attribute__((noinline)) static void add_to_device(struct open_calls *calls,
                                                    const struct timer_call *queue)
{
    struct measurements *measurements = calls->measurements;
    const struct segment *segment = &queue->segment;
    struct frame *frame = calls->frame;
    calls->batch_gpu_ns += segment->gpu_ns;
    calls->batch_time_lost |= segment->time_lost;
    if (frame) {
        frame->draws += segment->draws;
        frame->dispatches += segment->dispatches;
        frame->counts_partial |= segment->counts_partial;
        frame->busy.notes |= segment->time_lost;
    }
    if (segment->time_lost || segment->start_ns == TIME_UNKNOWN)
        return;
    struct interval interval = {segment->start_ns, segment->start_ns + segment->gpu_ns};
    bool calibrated = measurements->clock.calibrated;
    if (overlap_is_possible(&measurements->overlap))
        overlap_add_busy(&calls->queue->overlap, interval);
    busy_time_add(&measurements->busy, interval, queue->timer->id, calibrated);
    if (frame)
        busy_time_add(&frame->busy, interval, queue->timer->id, calibrated);
}

__attribute__((always_inline)) static inline void end_segment(struct open_calls *calls,
                                                              struct timer_call *call)
{
    if (!call->segment.in_use)
        return;
    if (!call->stands_in)
        add_to_timer(calls, call);
    if (call != calls->open)
        add_to_parent(&call[-1].segment, &call->segment);
    else if (calls->submit)
        add_to_device(calls, call);
    call->gpu_ns += call->segment.gpu_ns;
}

__attribute__((always_inline)) static inline void end_call(struct open_calls *calls,
                                                           struct timer_call *call)
{
    if (call->stands_in || (call == calls->open && !calls->submit))
        return;
    uint64_t *shortages = &calls->measurements->unmeasured[NOTE_OUT_OF_RESOURCES];
    if (!call->partial)
        *shortages +=
            !follower_add_to_leader(&call->timer->gpu_in_frame, &call->timer->gpu, call->gpu_ns);

    struct cpu_mark begin = call->cpu_begin, end = calls->cpu_now;
    if (!call->timer->cpu || begin.clock == CPU_CLOCK_NONE || begin.clock != end.clock ||
        begin.secondary != end.secondary || end.ns <= begin.ns)
        return;
    *shortages += !distribution_add(call->timer->cpu, end.ns - begin.ns);
    struct frame_entry *entry =
        calls->frame ? frame_entry(&calls->measurements->frames, calls->frame, call->timer) : NULL;
    if (entry)
        entry->cpu_ns += end.ns - begin.ns;
}

void calls_close_top(struct open_calls *calls)
{
    struct timer_call *call = calls_top(calls);
    if (call->touched) {
        lose_time(calls, call);
        if (call != calls->open)
            call[-1].touched = true;
    }
    end_segment(calls, call);
    end_call(calls, call);
    if (calls->lap_floor > --calls->depth)
        calls->lap_floor = calls->depth;
}

void calls_abandon(struct open_calls *calls, size_t depth)
{
    for (size_t i = depth; i < calls->depth; i++) {
        calls->open[i].partial = true;
        calls->open[i].cpu_begin.clock = CPU_CLOCK_NONE;
    }
    calls_close_to(calls, depth);
}

/* The current lap cannot be charged to the calls from `first` up. Marks as not timed in full each
 * of them that did work in the lap, itself or through a child. */
static void lose_lap_from(struct open_calls *calls, size_t first)
{
    bool touched = false;
    for (size_t i = calls->depth; i-- > first;) {
        struct timer_call *call = &calls->open[i];
        touched |= call->touched;
        if (touched)
            lose_time(calls, call);
    }
}

void calls_split(struct open_calls *calls)
{
    if (calls->lap_floor)
        lose_lap_from(calls, 0);
    for (size_t i = calls->depth; i-- > 0;) {
        end_segment(calls, &calls->open[i]);
        clear_segment(calls, &calls->open[i].segment);
    }
    if (calls->lap_floor)
        calls->lap_start_ns = TIME_UNKNOWN; /* the rest of this lap cannot be told from its start */
}

void calls_miss_cut(struct open_calls *calls, enum note why)
{
    calls_touch(calls);
    /* A lap with no start is lost whole, and the reason for that is the one to give. */
    if (calls->lap_start_ns != TIME_UNKNOWN || calls->lap_note == NOTE_NONE)
        calls->lap_note = why;
}

void calls_start_lap(struct open_calls *calls, uint64_t now_ns)
{
    for (size_t i = 0; i < calls->depth; i++) {
        calls->open[i].touched = false;
        if (calls->open[i].segment.gpu_ns == 0)
            calls->open[i].segment.start_ns = now_ns;
    }
    calls->lap_start_ns = now_ns;
    calls->lap_floor = 0;
    calls->lap_note = NOTE_NONE;
}

void calls_end_lap(struct open_calls *calls, uint64_t now_ns)
{
    if (calls->lap_start_ns == TIME_UNKNOWN) {
        if (!calls->lap_floor)
            calls_touch(calls);
        lose_lap_from(calls, 0);
        calls_start_lap(calls, now_ns);
        return;
    }

    size_t floor = calls->lap_floor ? calls->lap_floor : calls->depth;
    struct timer_call *charged = &calls->open[floor - 1];
    charged->timer->gpu_self_ns += now_ns - calls->lap_start_ns;
    charged->segment.gpu_ns += now_ns - calls->lap_start_ns;
    charged->segment.in_use = true;
    if (overlap_is_possible(&calls->measurements->overlap))
        overlap_add_lap(&calls->queue->overlap, charged->timer,
                        (struct interval){calls->lap_start_ns, now_ns});
    charged->touched = false;
    lose_lap_from(calls, floor);
    for (size_t i = floor; i < calls->depth; i++) {
        calls->open[i].touched = false;
        calls->open[i].segment.start_ns = now_ns;
    }
    calls->lap_start_ns = now_ns;
    calls->lap_floor = 0;
    calls->lap_note = NOTE_NONE;
}

static void add_series_statistics(struct open_calls *calls, const struct draw_series *series)
{
    /* The first draw's are in the segment already. */
    for (size_t i = 1; i < series->count; i++)
        calls_add_statistics(calls, draw_series_statistics(series, i), series->counters);
    struct timer_call *call = calls_top(calls);
    add_to_timers_statistics(call->timer, &call->segment);
    add_to_parents_statistics(&call[-1].segment, &call->segment);
    call->segment.statistics_valid = 0;
}

static void add_series_overlap(struct open_calls *calls, const struct draw_series *series)
{
    struct interval lap = {.end_ns = series->start_ns};
    for (size_t i = 0; i < series->count; i++) {
        lap = (struct interval){lap.end_ns, lap.end_ns + series->laps_ns[i]};
        overlap_add_lap(&calls->queue->overlap, calls_top(calls)->timer, lap);
    }
}

void calls_repeat(struct open_calls *calls, const struct draw_series *series)
{
    struct measurements *measurements = calls->measurements;
    struct timer_call *call = calls_top(calls);
    struct segment *segment = &call->segment, *parent = &call[-1].segment;
    struct measured_timer *timer = call->timer;
    uint64_t gpu_ns = series->end_ns - series->start_ns;
    timer->gpu_self_ns += gpu_ns;
    timer->gpu_total_ns += gpu_ns;
    timer->draws += series->count;
    timer->count += series->count;
    parent->gpu_ns += gpu_ns;
    parent->draws += series->count;
    parent->launch_dimensions = 0;
    if (calls->frame) {
        struct frame_entry *entry = &calls->frame->entries.items[timer->entry_number - 1];
        entry->gpu_ns += gpu_ns;
        entry->count += (uint32_t)series->count;
    }
    measurements->unmeasured[NOTE_OUT_OF_RESOURCES] +=
        !follower_part(&timer->gpu_in_frame, &timer->gpu);
    measurements->unmeasured[NOTE_OUT_OF_RESOURCES] +=
        !distribution_add_all(&timer->gpu, series->laps_ns, series->count);
    if (overlap_is_possible(&measurements->overlap))
        add_series_overlap(calls, series);
    measurements->sink.add_draws(measurements->sink.context, calls->frame_number, calls->submit,
                                 call, series);
    if (series->counters)
        add_series_statistics(calls, series);
    memcpy(segment->launch, series->events[series->count].work.launch, sizeof segment->launch);
    segment->start_ns = calls->lap_start_ns = series->end_ns;
}

void calls_begin_batch(struct open_calls *calls)
{
    if (calls->depth == 0)
        return;
    timer_tree_note(&calls->measurements->tree, &calls->open[0].timer->notes,
                    calls->open[0].segment.notes);
    begin_call(calls, calls->open);
    for (size_t i = 1; i < calls->depth; i++)
        calls->open[i].segment.in_use = true;
}

void calls_end_batch(struct open_calls *calls)
{
    calls_split(calls);
    if (calls->depth > 0)
        end_call(calls, calls->open);
    calls_start_lap(calls, TIME_UNKNOWN);
    calls->submit = 0;
}
