/* Gathers each frame's work, which queues finish in any order, and completes frames in turn.
 * It belongs to the collector's thread. All zeros is the start of a capture. */
#ifndef VKLAP_CORE_MEASURE_FRAMES_H
#define VKLAP_CORE_MEASURE_FRAMES_H

#include "core/format/bound.h"
#include "core/format/schema.h"
#include "core/measure/busy_time.h"
#include "core/measure/frame_entries.h"
#include "core/measure/gpu_clock.h"
#include "core/measure/hitch_finder.h"
#include "core/measure/timer_tree.h"

#define RECENT_MAX_ENTRIES 163840 /* past this the oldest frames go, but never the last */
#define MAX_PENDING_FRAMES 32768

struct heap_use {
    uint64_t used_bytes, budget_bytes;
};

typedef ARRAY(struct frame_entry) entry_list;

struct frame {
    uint64_t number;
    uint64_t start_ns, end_ns; /* or TIME_UNKNOWN */
    uint64_t submits, draws, dispatches;
    bool counts_partial, batches_lost;
    note_set shed_notes;    /* why its entries lack some calls of the timers under a queue */
    struct busy_time busy;  /* with its own work, which may run long after its end */
    uint64_t active_ns;     /* from its start to its end, with any work */
    note_set doubt_notes;   /* why that is not known, though its own work is */
    struct idle_blame idle; /* before its batches */
    enum bound bound;
    struct interval batches; /* from the start of the first that was timed to the end of the last */
    uint32_t last_thread;    /* that submitted one */
    entry_list entries;      /* until it is complete */
    uint8_t *packed; /* from then on: those of the timers that ran, unless they miss calls */
    size_t packed_bytes, packed_count;
    bool heaps_known;
    struct heap_use heaps[MAX_HEAPS];
};

struct frames {
    ARRAY(struct frame *) pending; /* from `completed_slots` on; NULL where there was no memory */
    size_t completed_slots, pending_entries;
    uint64_t next_number; /* of the first pending one */
    uint64_t next_start_ns;
    uint64_t ended_before;  /* each frame below this number has ended */
    uint64_t short_through; /* frames below this may have missed work, for want of memory */
    bool begun;

    bool heaps_known; /* the owner keeps these fresh; a frame takes them as it ends */
    struct heap_use heaps[MAX_HEAPS];

    /* The owner adds to these: when batches ran, and when some with no time may have. */
    struct busy_time activity, doubt;
    note_set doubt_notes; /* the latest */

    struct frame *recent[RECENT_FRAMES]; /* a ring, in which `count` is the next place */
    size_t recent_entries;
    struct frame *spare;
    entry_list spare_entries;
    uint64_t count, shed_count, lost;
    struct distribution durations;
    uint64_t busy_frames, busy_frames_duration_ns, busy_ns, active_ns;
    uint64_t bound_by[BOUND_COUNT];
};

/* Says where measuring begins. Only the first call counts. */
void frames_begin(struct frames *frames, uint64_t number, uint64_t start_ns);

/* NULL if the frame is already complete, or there is no memory for it. */
struct frame *frames_find(struct frames *frames, uint64_t number);

/* For frame_entry alone. */
struct frame_entry *frame_add_entry(struct frames *frames, struct frame *frame,
                                    struct measured_timer *timer);

/* The timer's entry, made if need be. NULL if there is no memory. It lasts until the next call. */
static inline struct frame_entry *frame_entry(struct frames *frames, struct frame *frame,
                                              struct measured_timer *timer)
{
    /* A timer is on one queue, whose frames come in order, so only its latest entry can match. */
    if (timer->entry_number && timer->entry_frame == frame->number)
        return &frame->entries.items[timer->entry_number - 1];
    return frame_add_entry(frames, frame, timer);
}

void frames_end(struct frames *frames, uint64_t number, uint64_t end_ns);

/* Completes the oldest frame and returns it, if it has ended and no unfinished work belongs to a
 * frame below `working_from`. Else NULL. */
const struct frame *frames_complete(struct frames *frames, uint64_t working_from);

/* The memory of the frames that wait for unfinished work. */
size_t frames_pending_bytes(const struct frames *frames);

/* The last complete frames, the oldest first. Returns how many there are. */
size_t frames_list_recent(const struct frames *frames, const struct frame *list[RECENT_FRAMES]);

struct frame_row frame_as_row(const struct frame *frame, bool commands_counted);

/* For a frame whose start and end are known. */
static inline struct paced_frame paced_frame_of(const struct frame *frame)
{
    return (struct paced_frame){frame->number, frame->start_ns, frame->end_ns - frame->start_ns,
                                number_if(!frame->busy.notes, frame->busy.busy_ns), 0};
}

/* For a complete frame. */
static inline struct entry_reader frame_read_entries(const struct frame *frame)
{
    return (struct entry_reader){.next = frame->packed,
                                 .end = frame->packed ? frame->packed + frame->packed_bytes : NULL};
}

void frames_free(struct frames *frames);

#endif
