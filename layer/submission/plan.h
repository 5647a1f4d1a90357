/* Decides what goes around the program's command buffers in a submit call.
 *
 * A measured batch becomes one or more *groups*. Each bracket below is a *step*, which is a command
 * buffer of ours.
 *
 *     [timestamp, resets, timestamp]  the program's buffers  [copies, reset, timestamp]
 *
 * A *flight* is one execution of one recording, with the place that its results are copied to. A
 * *gap* is the place between two of the program's buffers. It is open while a pass is suspended
 * across it, and then no step may go there.
 *
 * A new group starts before a recording repeats, and nothing goes between the pieces of a suspended
 * pass. A further timestamp follows any buffer that could not end with one of its own.
 *
 * The outer two timestamps measure the layer's own GPU time; see own_stamps.h.
 *
 * A batch that is not measured has only its queries reset; see spare_resets.h. It all happens under
 * the queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_PLAN_H
#define VKLAP_LAYER_SUBMISSION_PLAN_H

#include "layer/submission/groups.h"
#include "layer/submission/outline.h"

/* What a plan leaves out, and why. Each is NOTE_NONE if it does not. */
struct omissions {
    enum note times;  /* all of them */
    enum note timers; /* those inside the batches, which are handed over as outlines */
};

/* Reserved ahead, so that an ordinary call that is not measured needs no allocation. */
struct plan_memory {
    struct arena arena;
    ARRAY(struct entry) entries; /* of all the batches */
    struct groups groups;
    struct outline outline;
};

bool plan_memory_init(struct plan_memory *memory);
void plan_memory_free(struct plan_memory *memory);

/* Makes `rewritten`, which lasts until the next plan, and fills in `submission`, which may be NULL
 * if the times are left out. False if something was short; then clear the submission. */
bool plan_call(struct queue *queue, const struct submit_call *call, struct submission *submission,
               struct omissions omissions, struct submit_call *rewritten);

/* Says that the driver has taken the last plan, which has steps. */
void plan_was_submitted(struct submission *submission, const struct submit_call *rewritten);

#endif
