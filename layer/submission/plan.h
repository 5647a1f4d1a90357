/* Decides what goes around the program's command buffers in a submit call.
 *
 * A measured batch becomes one or more *groups*. Each bracket below is a *step*, which is a command
 * buffer of ours.
 *
 *     [timestamp, resets, timestamp]  the program's buffers  [copies, timestamp]
 *
 * A *flight* is one execution of one recording, with the place that its results are copied to. A
 * *gap* is the place between two of the program's buffers. It is open while a pass is suspended
 * across it, and then no step may go there.
 *
 * A new group starts before a recording repeats, and nothing goes between the pieces of a suspended
 * pass. A further timestamp follows any buffer that could not end with one of its own.
 *
 * The timestamps in a group's steps are in a recording of its own. The outer two measure the
 * layer's own GPU time. The last comes too late for the group's copies, so it is written into the
 * recording of the queue's next group, and is copied with that.
 *
 * A batch that is not measured gets only the spare resets, which need no resource that could be
 * short. It all happens under the queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_PLAN_H
#define VKLAP_LAYER_SUBMISSION_PLAN_H

#include "layer/submission/outline.h"
#include "layer/submission/submission.h"
#include "layer/submission/submit_call.h"

/* One command buffer of ours. It resets, stamps and copies, in that order, each if it is to. */
struct step {
    VkCommandBuffer handle;
    uint32_t first_flight, end_flight; /* its group */
    bool resets, stamps, copies;
    struct query_slot stamp;

    /* These are null where the host resets and reads. */
    const struct query_chunk *fresh_chunk; /* of a new recording of ours, to be reset whole */
    struct query_slot outer_stamp;         /* before the resets, or after the copies */
};

/* What a plan leaves out, and why. Each is NOTE_NONE if it does not. */
struct omissions {
    enum note times;  /* all of them */
    enum note timers; /* those inside the batches, which are handed over as outlines */
};

/* Reserved ahead, so that an ordinary call that is not measured needs no allocation. */
struct plan_memory {
    struct arena arena;
    ARRAY(struct entry) entries;
    ARRAY(struct step) steps;
    struct outline outline;
};

bool plan_memory_init(struct plan_memory *memory);
void plan_memory_free(struct plan_memory *memory);

/* Makes `rewritten`, which lasts until the next plan, and fills in `submission`, which may be NULL
 * if the times are left out. False if something was short; then clear the submission. */
bool plan_call(struct queue *queue, const struct submit_call *call, struct submission *submission,
               struct omissions omissions, struct submit_call *rewritten);

#endif
