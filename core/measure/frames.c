#include "core/measure/frames.h"

#include "core/base/prefetch.h"

#include <string.h>

#define PREFETCHED_ENTRIES 32

void frames_begin(struct frames *frames, uint64_t number, uint64_t start_ns)
{
    if (frames->begun)
        return;
    frames->begun = true;
    frames->next_number = frames->ended_before = number;
    frames->next_start_ns = start_ns;
}

static void frame_free(struct frame *frame)
{
    if (!frame)
        return;
    busy_time_free(&frame->busy);
    ARRAY_FREE(frame->entries);
    free(frame->packed);
    free(frame);
}

static struct frame *frame_create(struct frames *frames, uint64_t number)
{
    struct frame *frame = frames->spare ? frames->spare : calloc(1, sizeof *frame);
    frames->spare = NULL;
    if (!frame)
        return NULL;
    busy_time_clear(&frame->busy);
    free(frame->packed);
    *frame = (struct frame){
        .number = number,
        .end_ns = TIME_UNKNOWN,
        .busy = frame->busy,
    };
    return frame;
}

struct frame *frames_find(struct frames *frames, uint64_t number)
{
    if (!frames->begun || number < frames->next_number)
        return NULL;
    uint64_t slot = frames->completed_slots + (number - frames->next_number);
    while (frames->pending.count <= slot) {
        uint64_t added = frames->next_number + (frames->pending.count - frames->completed_slots);
        if (!ARRAY_PUSH(frames->pending, NULL)) {
            frames->short_through = number + 1;
            return NULL;
        }
        if (added >= frames->short_through)
            frames->pending.items[frames->pending.count - 1] = frame_create(frames, added);
    }
    return frames->pending.items[slot];
}

struct frame_entry *frame_add_entry(struct frames *frames, struct frame *frame,
                                    struct measured_timer *timer)
{
    if (!frame->entries.items) {
        frame->entries = frames->spare_entries;
        frames->spare_entries = (entry_list){0};
    }
    if (!ARRAY_PUSH(frame->entries, (struct frame_entry){.timer = timer}))
        return NULL;
    prefetch_ahead(frame->entries.items + frame->entries.count);
    frames->pending_entries++;
    timer->entry_frame = frame->number;
    timer->entry_number = (uint32_t)frame->entries.count;
    return &frame->entries.items[timer->entry_number - 1];
}

void frames_end(struct frames *frames, uint64_t number, uint64_t end_ns)
{
    struct frame *frame = frames_find(frames, number);
    if (frame) {
        frame->end_ns = end_ns;
        frame->heaps_known = frames->heaps_known;
        memcpy(frame->heaps, frames->heaps, sizeof frame->heaps);
    }
    if (number >= frames->ended_before)
        frames->ended_before = number + 1;
}

static struct frame *take_oldest(struct frames *frames)
{
    frames->next_number++;
    if (frames->completed_slots == frames->pending.count)
        return NULL;
    struct frame *frame = frames->pending.items[frames->completed_slots++];
    size_t left = frames->pending.count - frames->completed_slots;
    if (left <= frames->completed_slots) {
        memmove(frames->pending.items, frames->pending.items + frames->completed_slots,
                left * sizeof frame);
        frames->pending.count = left;
        frames->completed_slots = 0;
    }
    return frame;
}

static void add_to_timer(struct frames *frames, const struct frame_entry *entry)
{
    struct measured_timer *timer = entry->timer;
    timer->frames += entry->ran;
    timer->frames_gpu_ns += entry->gpu_ns;
    timer->frames_cpu_ns += entry->cpu_ns;
    if (entry->ran && !entry->gpu_partial)
        frames->lost += !follower_add(&timer->gpu_in_frame, &timer->gpu, entry->gpu_ns);
}

/* Moves the packed entries to a block of their own size, so that the next frame can have the list.
 * With no memory for that they stay where they are. */
static void keep_packed(struct frames *frames, struct frame *frame)
{
    frame->packed = frame->packed_bytes ? malloc(frame->packed_bytes) : NULL;
    if (frame->packed) {
        memcpy(frame->packed, frame->entries.items, frame->packed_bytes);
        ARRAY_FREE(frames->spare_entries);
        frames->spare_entries = (entry_list){frame->entries.items, 0, frame->entries.capacity};
    } else {
        frame->packed = (uint8_t *)frame->entries.items;
    }
    frame->entries = (entry_list){0};
}

/* Adds the entries to their timers, and packs them in place. */
static void close_entries(struct frames *frames, struct frame *frame)
{
    const struct frame_entry *entries = frame->entries.items;
    size_t count = frame->entries.count;
    uint8_t *start = (uint8_t *)frame->entries.items, *out = start;
    uint32_t last_id = 0;
    for (size_t i = 0; i < count; i++) {
        struct frame_entry entry = entries[i];
        if (i + PREFETCHED_ENTRIES < count) {
            const struct frame_entry *later = &entries[i + PREFETCHED_ENTRIES];
            prefetch_ahead(later);
            prefetch(&later->timer->gpu.waiting_count,
                     offsetof(struct measured_timer, count) -
                         offsetof(struct measured_timer, gpu.waiting_count));
        }
        if (frame->shed_notes && entry.timer->key.kind != TIMER_QUEUE)
            continue;
        add_to_timer(frames, &entry);
        if (!entry.ran)
            continue;
        out = entry_pack(out, entry, last_id);
        last_id = entry.timer->id;
        frame->packed_count++;
    }
    frame->packed_bytes = (size_t)(out - start);
    frames->pending_entries -= count;
    keep_packed(frames, frame);
}

static void add_to_totals(struct frames *frames, struct frame *frame)
{
    frame->start_ns = frames->next_start_ns;
    bool bounded = frame->start_ns != TIME_UNKNOWN && frame->end_ns != TIME_UNKNOWN;
    /* Labels on two queues can end frames out of order. */
    if (bounded && frame->end_ns < frame->start_ns)
        frame->end_ns = frame->start_ns;
    frames->next_start_ns = frame->end_ns;
    if (!bounded)
        return;

    uint64_t duration_ns = frame->end_ns - frame->start_ns;
    frames->lost += !distribution_add(&frames->durations, duration_ns);
    if (frame->busy.notes)
        return;
    struct interval span = {frame->start_ns, frame->end_ns};
    uint64_t doubt_ns;
    busy_time_within(&frames->doubt, span, &doubt_ns);
    if (doubt_ns > 0) {
        frame->doubt_notes = frames->doubt_notes;
        return;
    }
    if (!busy_time_within(&frames->activity, span, &frame->active_ns))
        frame->active_ns = frame->busy.busy_ns < duration_ns ? frame->busy.busy_ns : duration_ns;
    frame->bound = bound_judge(frame->active_ns, duration_ns, &frame->idle);
    frames->bound_by[frame->bound]++;
    frames->busy_frames++;
    frames->busy_frames_duration_ns += duration_ns;
    frames->busy_ns += frame->busy.busy_ns;
    frames->active_ns += frame->active_ns;
}

static void forget_recent(struct frames *frames, uint64_t number)
{
    struct frame **place = &frames->recent[number % RECENT_FRAMES];
    if (!*place)
        return;
    frames->recent_entries -= (*place)->packed_count;
    frame_free(frames->spare);
    frames->spare = *place;
    *place = NULL;
}

static void keep_recent(struct frames *frames, struct frame *frame)
{
    forget_recent(frames, frames->count);
    frames->recent_entries += frame->packed_count;
    for (uint64_t age = 1; age < RECENT_FRAMES && frames->recent_entries > RECENT_MAX_ENTRIES;
         age++)
        forget_recent(frames, frames->count + age);
    frames->recent[frames->count++ % RECENT_FRAMES] = frame;
}

size_t frames_pending_bytes(const struct frames *frames)
{
    return frames->pending_entries * sizeof(struct frame_entry);
}

const struct frame *frames_complete(struct frames *frames, uint64_t working_from)
{
    while (frames->next_number < frames->ended_before) {
        bool unfinished = frames->next_number >= working_from;
        if (unfinished && frames->ended_before - frames->next_number < MAX_PENDING_FRAMES)
            break;
        struct frame *frame = take_oldest(frames);
        if (!frame) {
            frames->lost++;
            frames->next_start_ns = TIME_UNKNOWN;
            continue;
        }
        if (unfinished) {
            frame->busy.notes |= note_bit(NOTE_UNFINISHED);
            frame->batches_lost = true;
        }
        close_entries(frames, frame);
        add_to_totals(frames, frame);

        frames->shed_count += frame->shed_notes != 0;
        keep_recent(frames, frame);
        return frame;
    }
    return NULL;
}

size_t frames_list_recent(const struct frames *frames, const struct frame *list[RECENT_FRAMES])
{
    size_t count = 0;
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        if (frames->recent[(frames->count + i) % RECENT_FRAMES])
            list[count++] = frames->recent[(frames->count + i) % RECENT_FRAMES];
    return count;
}

struct frame_row frame_as_row(const struct frame *frame, bool commands_counted)
{
    bool bounded = frame->start_ns != TIME_UNKNOWN && frame->end_ns != TIME_UNKNOWN;
    commands_counted &= !frame->counts_partial && !frame->batches_lost;
    note_set notes =
        frame->busy.notes | frame->doubt_notes | (bounded ? 0 : note_bit(NOTE_OUT_OF_RESOURCES));
    struct frame_row row = {
        .frame = frame->number,
        .start_ns = frame->start_ns,
        .duration_ns = number_if(bounded, frame->end_ns - frame->start_ns),
        .gpu_busy_ns = number_if(!frame->busy.notes, frame->busy.busy_ns),
        .submits = number_if(!frame->batches_lost, frame->submits),
        .draws = number_if(commands_counted, frame->draws),
        .dispatches = number_if(commands_counted, frame->dispatches),
        .gpu_active_ns = number_if(!notes, frame->active_ns),
        .bound = notes ? "" : bound_name(frame->bound),
        .notes = notes | frame->shed_notes,
    };
    for (size_t i = 0; i < MAX_HEAPS; i++) {
        row.heap_used_bytes[i] = number_if(frame->heaps_known, frame->heaps[i].used_bytes);
        row.heap_budget_bytes[i] = number_if(frame->heaps_known, frame->heaps[i].budget_bytes);
    }
    return row;
}

void frames_free(struct frames *frames)
{
    for (size_t i = frames->completed_slots; i < frames->pending.count; i++)
        frame_free(frames->pending.items[i]);
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        frame_free(frames->recent[i]);
    frame_free(frames->spare);
    ARRAY_FREE(frames->spare_entries);
    ARRAY_FREE(frames->pending);
    busy_time_free(&frames->activity);
    busy_time_free(&frames->doubt);
    distribution_free(&frames->durations);
}
