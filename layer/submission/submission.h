/* One submit call, or one queue label, on its way from the program's thread to the collector.
 *
 * The submitting thread fills it and posts it; the collector reads it and recycles it. It keeps its
 * fence from one use to the next. */
#ifndef VKLAP_LAYER_SUBMISSION_SUBMISSION_H
#define VKLAP_LAYER_SUBMISSION_SUBMISSION_H

#include "core/measure/replay.h"
#include "layer/device/family.h"
#include "layer/submission/finish.h"
#include "layer/submission/semaphores.h"

#define MAX_SUBMISSIONS_IN_FLIGHT 16384 /* on one queue */

/* The layer's side of an execution, at the same index. */
struct flight {
    struct recording *recording; /* held; NULL if there is no record of it */
    uint64_t use;                /* its count among the recording's uses */
    bool reset, copied;
    bool is_own;                              /* it is for the timestamps in a group's steps */
    size_t offset_words;                      /* of its results, in the submission's slice */
    uint32_t offsets_words[QUERY_KIND_COUNT]; /* of each kind that it has, from there */
};

struct submission {
    struct queue *queue;
    struct submission *next;
    uint64_t first_frame;

    ARRAY(struct batch) batches;
    ARRAY(struct execution) executions;
    ARRAY(struct flight) flights;
    ARRAY(struct slice) slices;
    ARRAY(struct signaller) waits;      /* of all its batches, in order */
    ARRAY(struct open_wait) open_waits; /* at the same index */
    struct event_list label;            /* one event, in place of batches */

    struct event_list outline; /* see outline.h */
    struct readback_slice results;
    uint64_t backlog_end_bytes; /* see backlog.h */
    struct finish finish;
    VkFence fence;
    uint64_t own_ns; /* in the submit call, but not in the program's part of it */
    size_t added_command_buffers;
    size_t own_stamps; /* those that are in no recording */
    bool after_gap;    /* something before it on this queue was not seen */
    bool has_open_waits, label_measured, added_submit;
    bool will_signal; /* its finish; else a later submission's must do */

    /* The collector's. */
    bool replay_begun, skips_trace;
    size_t batches_replayed, batches_copied;
    uint64_t looked_ns;
};

/* An empty one. The caller holds the queue's lock. NULL if there is no memory, or too many are in
 * flight. */
struct submission *submission_take(struct queue *queue);

/* Whether the GPU is done with it. The collector calls it, on a submission that is pending. */
bool submission_is_finished(const struct submission *submission);

/* Lets go of its recordings and results, so that it can be filled again. */
void submission_clear(struct submission *submission);

/* Clears it and gives it back to its queue. Any thread may call it, once the GPU is done. */
void submission_recycle(struct submission *submission);

/* Takes a list of cleared ones. */
void submissions_free(struct submission *first);

#endif
