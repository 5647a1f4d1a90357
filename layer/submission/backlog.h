/* Bounds the work that one queue's GPU has finished and the collector has not yet read.
 *
 * Work is weighed in bytes of events, names and results. A recording counts each time that it is
 * submitted, so the weight bounds the collector's time as well as the memory that is held. Work
 * that the GPU has not finished does not count: the program keeps that alive itself.
 *
 * As the backlog grows, the collector first stops making trace rows, and then measures only whole
 * batches, which is many times quicker. If it still falls behind, or gets no processor time, the
 * submitting thread hands over only an outline of each batch. */
#ifndef VKLAP_LAYER_SUBMISSION_BACKLOG_H
#define VKLAP_LAYER_SUBMISSION_BACKLOG_H

#include "layer/submission/submission.h"

enum shedding {
    SHED_NOTHING,
    SHED_TRACE,
    SHED_TIMERS,
};

/* Each count of bytes is of all the queue's submissions up to some point. All zeros is empty. */
struct backlog {
    /* Under the queue's lock. The checkpoint is the latest submission, until too much is ahead of
     * it. From then on its finish tells whether all that is finished. */
    uint64_t posted_bytes;
    struct {
        uint64_t ahead_bytes;
        struct finish finish;
    } checkpoint;

    _Atomic uint64_t taken_bytes; /* by the collector */

    /* The collector's. */
    uint64_t finished_bytes;
    const struct submission *last_finished; /* valid while `finished_bytes` is past `taken_bytes` */
    enum shedding shedding;
};

/* These two need the queue's lock. The first says whether only an outline is to be handed over. */
bool backlog_is_full(struct queue *queue);
void backlog_add(struct submission *submission);

/* The collector calls it as it starts on a finished submission, and learns how much to leave out.
 * `other_bytes` is the memory of the frames that wait for another queue, which has the same bound.
 */
enum shedding backlog_take(const struct submission *submission, uint64_t other_bytes);

#endif
