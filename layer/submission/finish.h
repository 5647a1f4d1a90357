/* How the layer learns that the GPU has finished a submission.
 *
 * A submit call takes only one fence. If the program gave none, ours goes there. Otherwise the call
 * also signals the queue's timeline semaphore, with the submission's serial. Only on a device that
 * has no such semaphores does our fence need a call of its own. */
#ifndef VKLAP_LAYER_SUBMISSION_FINISH_H
#define VKLAP_LAYER_SUBMISSION_FINISH_H

#include "layer/submission/submit_call.h"

struct queue;
struct submission;

/* What shows that a submission has finished. */
struct finish {
    uint64_t serial; /* rises along its queue; 0 if there is nothing to wait for */
    VkFence fence;   /* null if it is the semaphore, or if nothing could be submitted */
};

/* These two go before and after the call, under the queue's lock. The first gives the submission
 * its serial, and is false if something was short. The second is only for a call that succeeded. */
bool finish_arrange(struct submission *submission, struct submit_call *rewritten,
                    struct arena *arena);
void finish_follow(struct submission *submission, const struct submit_call *rewritten);

/* Asks the driver, unless it is known to have finished: only then may its fence be reset. The
 * caller holds the collector's signal lock. */
bool finish_is_reached_locked(struct queue *queue, struct finish finish);

/* The same for the program's threads: it takes that lock, but never waits for it. */
bool finish_is_known_reached(struct queue *queue, struct finish finish);

#endif
