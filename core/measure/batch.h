/* Plain records of what the program submitted and called, as the layer hands them to the collector.
 * Times are on the capture's clock. */
#ifndef VKLAP_CORE_MEASURE_BATCH_H
#define VKLAP_CORE_MEASURE_BATCH_H

#include "core/format/bound.h"
#include "core/measure/events.h"
#include "core/measure/gpu_clock.h"

/* One execution of one recording. */
struct execution {
    const struct event_list *list;
    const uint64_t *results;       /* the timestamps first */
    const uint32_t *offsets_words; /* where each kind of query begins in them */
    enum note void_note;           /* why there are no results, or NOTE_NONE */
    bool primary;
    bool newly_recorded;
    uint64_t record_ns;   /* how long the recording took */
    uint64_t cpu_base_ns; /* the replay's own */
};

/* A stretch of one execution's events. A primary's are cut where it executes secondaries. */
struct slice {
    uint32_t execution;
    uint32_t first_event, end_event;
};

/* What signalled a semaphore. */
struct signaller {
    enum {
        SIGNALLED_UNSEEN,
        SIGNALLED_LONG_AGO, /* by the end of batch `submit` at the latest, unless that is 0 */
        SIGNALLED_BY_BATCH,
        SIGNALLED_BY_HOST,
        SIGNALLED_BY_SWAPCHAIN,
    } kind;
    uint32_t queue_number; /* a batch's */
    union {
        uint64_t submit;
        uint64_t host_ns;
    };
};

struct batch {
    uint64_t submit;
    uint32_t thread;
    uint32_t command_buffers, wait_semaphores, signal_semaphores;
    const struct signaller *waits;           /* one for each semaphore */
    uint64_t record_start_ns, record_end_ns; /* or TIME_UNKNOWN */
    uint64_t submit_ns, submit_end_ns;
    enum note void_note; /* why it has no timestamps around it, or NOTE_NONE */
    enum note shed_note; /* why only its queue's timer is to be measured, or NOTE_NONE */

    /* Labels in it can end frames. Its part of each frame from `measured_from` and below
     * `measured_until` is inside the measuring window. */
    uint64_t first_frame, last_frame;
    uint64_t measured_from, measured_until;
    uint32_t frames_before_work, frames_after_work; /* of those that it ends; 0 if unknown */

    uint32_t first_execution, end_execution;
    uint32_t first_slice, end_slice;
};

/* What the replay finds out about a batch. Any time may be TIME_UNKNOWN. */
struct batch_times {
    uint64_t free_ns, start_ns, end_ns, gpu_ns;
    uint64_t idle_ns; /* since the batch before it ended */

    /* The layer's own GPU time: for the queue's batch before, and for this one. 0 if unknown. */
    uint64_t earlier_copies_ns, resets_ns, inside_ns;

    enum idle_cause idle_cause;
    struct idle_blame blame;
    note_set notes; /* why it has no times */
};

enum host_kind {
    HOST_SUBMIT,
    HOST_PRESENT,
    HOST_ACQUIRE,
    HOST_WAIT,
    HOST_COMPILE,
    HOST_ALLOCATION,
    HOST_KIND_COUNT,
};

/* As host.csv has it. */
static inline const char *host_kind_name(enum host_kind kind)
{
    static const char *const names[] = {"submit", "present", "acquire",
                                        "wait",   "compile", "allocation"};
    return names[kind];
}

struct host_call {
    enum host_kind kind;
    uint32_t thread;
    const char *function; /* static */
    uint64_t frame;
    uint64_t start_ns, duration_ns;
    uint64_t submit, bytes; /* like the next two, 0 where it does not apply */
    uint32_t count, pipeline_id;
};

#endif
