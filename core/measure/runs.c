#include "core/measure/runs.h"

#include <string.h>

#define NOT_INHERITED ((note_set)1 << NOTE_INDIRECT | (note_set)1 << NOTE_CONDITIONAL)

void runs_note(struct runs *runs, struct run *run, enum note note)
{
    note_set bit = note_bit(note);
    if (bit & ~run->own_notes)
        runs->measurements->unmeasured[note]++;
    run->own_notes |= bit;
    run->segment.notes |= bit;
    run->segment.in_use = true;
}

void runs_shed(struct runs *runs, enum note why)
{
    runs_note(runs, runs->open, why);
    runs->open[0].timer->short_notes |= note_bit(why);
    if (runs->frame)
        runs->frame->shed_notes |= note_bit(why);
}

static void lose_time(struct runs *runs, struct run *run)
{
    enum note why = runs->lap_note == NOTE_NONE ? NOTE_NO_LEGAL_TIMESTAMP : runs->lap_note;
    runs_note(runs, run, why);
    run->segment.time_lost |= note_bit(why);
    run->partial = true;
}

static void clear_segment(const struct runs *runs, struct segment *segment)
{
    memset(segment, 0, offsetof(struct segment, statistics));
    segment->start_ns = runs->lap_start_ns;
}

static struct frame_entry *entry_of(struct runs *runs, struct run *run)
{
    struct frame_entry *entry =
        runs->frame ? frame_entry(&runs->measurements->frames, runs->frame, run->timer) : NULL;
    if (runs->frame && !entry)
        runs_note(runs, run, NOTE_OUT_OF_RESOURCES);
    if (entry)
        entry->ran = true;
    return entry;
}

static void begin_run(struct runs *runs, struct run *run)
{
    run->touched = run->partial = run->continued = false;
    run->own_notes = 0;
    run->gpu_ns = 0;
    run->cpu_begin = runs->cpu_now;
    clear_segment(runs, &run->segment);
    run->segment.in_use = true;
    /* Between batches the queue is open only to hold its labels. */
    if (run->stands_in || (run == runs->open && !runs->submit))
        return;
    run->timer->count++;
    struct frame_entry *entry = entry_of(runs, run);
    if (entry)
        entry->count++;
}

static void push(struct runs *runs, struct measured_timer *timer, enum note why_not)
{
    if (!timer && runs->depth == 0) {
        runs->measurements->unmeasured[why_not]++;
        return;
    }
    struct run *run = &runs->open[runs->depth++];
    run->stands_in = !timer;
    run->timer = timer ? timer : run[-1].timer;
    begin_run(runs, run);
    if (why_not != NOTE_NONE)
        runs_note(runs, run, why_not);
}

/* A stand-in's children must not be mixed with its ancestor's, so they get no timers. */
static bool is_under_stand_in(struct runs *runs)
{
    return runs->depth > 0 && runs_top(runs)->stands_in;
}

static struct measured_timer *parent_timer(struct runs *runs)
{
    return runs->depth > 0 ? runs_top(runs)->timer : &runs->measurements->tree.root;
}

void runs_open_named(struct runs *runs, enum timer_kind kind, const char *name, size_t name_bytes)
{
    struct measured_timer *timer = NULL;
    enum note why_not = NOTE_NONE;
    if (!is_under_stand_in(runs))
        timer = timer_by_name(&runs->measurements->tree, parent_timer(runs), kind, name, name_bytes,
                              &why_not);
    push(runs, timer, why_not);
}

void runs_open_numbered(struct runs *runs, enum timer_kind kind, uint32_t number, const char *name)
{
    struct measured_timer *timer = NULL;
    enum note why_not = NOTE_NONE;
    if (!is_under_stand_in(runs))
        timer = timer_by_number(&runs->measurements->tree, parent_timer(runs), kind, number, name,
                                &why_not);
    push(runs, timer, why_not);
}

static void add_statistics(uint64_t *totals, statistic_set *totals_valid, const uint64_t *values,
                           statistic_set valid)
{
    for (unsigned left = valid; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        totals[i] = values[i] + (*totals_valid >> i & 1 ? totals[i] : 0);
    }
    *totals_valid |= valid;
}

void runs_add_statistics(struct runs *runs, const uint64_t *values, statistic_set counters)
{
    struct segment *segment = &runs_top(runs)->segment;
    for (unsigned left = counters; left; left &= left - 1, values++) {
        int i = __builtin_ctz(left);
        segment->statistics[i] =
            *values + (segment->statistics_valid >> i & 1 ? segment->statistics[i] : 0);
    }
    segment->statistics_valid |= counters;
    segment->in_use = true;
}

static void add_to_parent(struct segment *parent, const struct segment *segment)
{
    parent->in_use = true;
    parent->gpu_ns += segment->gpu_ns;
    parent->draws += segment->draws;
    parent->dispatches += segment->dispatches;
    parent->notes |= segment->notes & ~NOT_INHERITED;
    parent->statistics_partial |= segment->statistics_partial;
    parent->counts_partial |= segment->counts_partial;
    if (segment->statistics_valid)
        add_statistics(parent->statistics, &parent->statistics_valid, segment->statistics,
                       segment->statistics_valid);
}

static void add_to_timer(struct runs *runs, struct run *run)
{
    const struct segment *segment = &run->segment;
    struct frame_entry *entry = runs->submit ? entry_of(runs, run) : NULL;
    if (entry) {
        entry->gpu_ns += segment->gpu_ns;
        entry->gpu_partial |= segment->time_lost != 0;
    }
    struct measured_timer *timer = run->timer;
    timer->gpu_total_ns += segment->gpu_ns;
    timer->draws += segment->draws;
    timer->dispatches += segment->dispatches;
    timer->notes |= segment->notes;
    timer->counts_partial |= segment->counts_partial;
    if (segment->statistics_valid)
        add_statistics(timer->statistics, &timer->statistics_valid, segment->statistics,
                       segment->statistics_valid);
    if (runs->submit) {
        runs->measurements->sink.add_trace(runs->measurements->sink.context, runs->frame_number,
                                           runs->submit, run);
        run->continued = true;
    }
}

static void add_to_device(struct runs *runs, const struct run *queue)
{
    struct measurements *measurements = runs->measurements;
    const struct segment *segment = &queue->segment;
    struct frame *frame = runs->frame;
    runs->batch_gpu_ns += segment->gpu_ns;
    runs->batch_time_lost |= segment->time_lost;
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
        overlap_add_busy(&runs->queue->overlap, interval);
    busy_time_add(&measurements->busy, interval, queue->timer->id, calibrated);
    if (frame)
        busy_time_add(&frame->busy, interval, queue->timer->id, calibrated);
}

static void end_segment(struct runs *runs, struct run *run)
{
    if (!run->segment.in_use)
        return;
    if (!run->stands_in)
        add_to_timer(runs, run);
    if (run != runs->open)
        add_to_parent(&run[-1].segment, &run->segment);
    else if (runs->submit)
        add_to_device(runs, run);
    run->gpu_ns += run->segment.gpu_ns;
}

static void end_run(struct runs *runs, struct run *run)
{
    if (run->stands_in || (run == runs->open && !runs->submit))
        return;
    uint64_t *shortages = &runs->measurements->unmeasured[NOTE_OUT_OF_RESOURCES];
    if (!run->partial)
        *shortages += !distribution_add(&run->timer->gpu, run->gpu_ns);

    struct cpu_mark begin = run->cpu_begin, end = runs->cpu_now;
    if (run->timer->key.kind > TIMER_PASS || begin.clock == CPU_CLOCK_NONE ||
        begin.clock != end.clock || begin.secondary != end.secondary || end.ns <= begin.ns)
        return;
    *shortages += !distribution_add(&run->timer->cpu, end.ns - begin.ns);
    struct frame_entry *entry =
        runs->frame ? frame_entry(&runs->measurements->frames, runs->frame, run->timer) : NULL;
    if (entry)
        entry->cpu_ns += end.ns - begin.ns;
}

void runs_close_to(struct runs *runs, size_t depth)
{
    for (; runs->depth > depth; runs->depth--) {
        struct run *run = runs_top(runs);
        if (run->touched) {
            lose_time(runs, run);
            if (run != runs->open)
                run[-1].touched = true;
        }
        end_segment(runs, run);
        end_run(runs, run);
    }
    if (runs->lap_floor > runs->depth)
        runs->lap_floor = runs->depth;
}

void runs_abandon(struct runs *runs, size_t depth)
{
    for (size_t i = depth; i < runs->depth; i++) {
        runs->open[i].partial = true;
        runs->open[i].cpu_begin.clock = CPU_CLOCK_NONE;
    }
    runs_close_to(runs, depth);
}

/* Notes each run from `first` up that has work in this lap, or has such a run above it. */
static void lose_lap_from(struct runs *runs, size_t first)
{
    bool touched = false;
    for (size_t i = runs->depth; i-- > first;) {
        struct run *run = &runs->open[i];
        touched |= run->touched;
        if (touched)
            lose_time(runs, run);
    }
}

void runs_split(struct runs *runs)
{
    if (runs->lap_floor)
        lose_lap_from(runs, 0);
    for (size_t i = runs->depth; i-- > 0;) {
        end_segment(runs, &runs->open[i]);
        clear_segment(runs, &runs->open[i].segment);
    }
    if (runs->lap_floor)
        runs->lap_start_ns = TIME_UNKNOWN; /* the rest of this lap cannot be told from its start */
}

void runs_touch(struct runs *runs)
{
    runs_top(runs)->touched = true;
    if (!runs->lap_floor)
        runs->lap_floor = runs->depth;
}

void runs_miss_cut(struct runs *runs, enum note why)
{
    runs_touch(runs);
    /* A lap with no start is lost whole, and the reason for that is the one to give. */
    if (runs->lap_start_ns != TIME_UNKNOWN || runs->lap_note == NOTE_NONE)
        runs->lap_note = why;
}

void runs_start_lap(struct runs *runs, uint64_t now_ns)
{
    for (size_t i = 0; i < runs->depth; i++) {
        runs->open[i].touched = false;
        if (runs->open[i].segment.gpu_ns == 0)
            runs->open[i].segment.start_ns = now_ns;
    }
    runs->lap_start_ns = now_ns;
    runs->lap_floor = 0;
    runs->lap_note = NOTE_NONE;
}

void runs_end_lap(struct runs *runs, uint64_t now_ns)
{
    if (runs->lap_start_ns == TIME_UNKNOWN) {
        if (!runs->lap_floor)
            runs_touch(runs);
        lose_lap_from(runs, 0);
        runs_start_lap(runs, now_ns);
        return;
    }

    size_t floor = runs->lap_floor ? runs->lap_floor : runs->depth;
    struct run *charged = &runs->open[floor - 1];
    charged->timer->gpu_self_ns += now_ns - runs->lap_start_ns;
    charged->segment.gpu_ns += now_ns - runs->lap_start_ns;
    charged->segment.in_use = true;
    if (overlap_is_possible(&runs->measurements->overlap))
        overlap_add_lap(&runs->queue->overlap, charged->timer,
                        (struct interval){runs->lap_start_ns, now_ns});
    charged->touched = false;
    lose_lap_from(runs, floor);
    for (size_t i = floor; i < runs->depth; i++) {
        runs->open[i].touched = false;
        runs->open[i].segment.start_ns = now_ns;
    }
    runs->lap_start_ns = now_ns;
    runs->lap_floor = 0;
    runs->lap_note = NOTE_NONE;
}

void runs_repeat(struct runs *runs, uint64_t now_ns, const uint32_t launch[3])
{
    struct run *run = runs_top(runs);
    struct segment *segment = &run->segment, *parent = &run[-1].segment;
    struct measured_timer *timer = run->timer;
    uint64_t lap_ns = segment->gpu_ns = now_ns - runs->lap_start_ns;
    timer->gpu_self_ns += lap_ns;
    timer->gpu_total_ns += lap_ns;
    timer->draws++;
    timer->count++;
    parent->gpu_ns += lap_ns;
    parent->draws++;
    parent->launch_dimensions = 0;
    if (runs->frame) {
        struct frame_entry *entry = &runs->frame->entries.items[timer->entry_number - 1];
        entry->gpu_ns += lap_ns;
        entry->count++;
    }
    if (overlap_is_possible(&runs->measurements->overlap))
        overlap_add_lap(&runs->queue->overlap, timer,
                        (struct interval){runs->lap_start_ns, now_ns});
    distribution_add(&timer->gpu, lap_ns);
    runs->measurements->sink.add_trace(runs->measurements->sink.context, runs->frame_number,
                                       runs->submit, run);
    if (segment->statistics_valid) {
        add_statistics(timer->statistics, &timer->statistics_valid, segment->statistics,
                       segment->statistics_valid);
        add_statistics(parent->statistics, &parent->statistics_valid, segment->statistics,
                       segment->statistics_valid);
        segment->statistics_valid = 0;
    }
    memcpy(segment->launch, launch, sizeof segment->launch);
    segment->gpu_ns = 0;
    segment->start_ns = runs->lap_start_ns = now_ns;
}

void runs_begin_batch(struct runs *runs)
{
    if (runs->depth == 0)
        return;
    runs->open[0].timer->notes |= runs->open[0].segment.notes;
    begin_run(runs, runs->open);
    for (size_t i = 1; i < runs->depth; i++)
        runs->open[i].segment.in_use = true;
}

void runs_end_batch(struct runs *runs)
{
    runs_split(runs);
    if (runs->depth > 0)
        end_run(runs, runs->open);
    runs_start_lap(runs, TIME_UNKNOWN);
    runs->submit = 0;
}
