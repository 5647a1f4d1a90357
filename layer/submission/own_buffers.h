/* The layer's command buffers on one queue, for calls that get no kit. They are used in turn. The
 * caller holds the queue's lock.
 *
 * They cost the driver far more memory than the rest of a submission. So each is free again once
 * the GPU is done with it, and does not wait for the collector, which may be behind. */
#ifndef VKLAP_LAYER_SUBMISSION_OWN_BUFFERS_H
#define VKLAP_LAYER_SUBMISSION_OWN_BUFFERS_H

#include "layer/submission/submission.h"

struct own_buffer;

/* All zeros is none. */
struct own_buffers {
    VkCommandPool pool;
    struct own_buffer *waiting; /* the longest since submitted first */
    struct own_buffer *taken;   /* for the call in hand */
    size_t count;
};

/* Starts on a plan. Those that the last one took and did not submit are free again. */
void own_buffers_begin(struct queue *queue);

/* Null if there is no memory. */
VkCommandBuffer own_buffers_take(struct queue *queue);

/* Says that those taken have gone to the GPU with this submission. */
void own_buffers_submitted(const struct submission *submission);

/* Once the GPU is idle. */
void own_buffers_free(struct queue *queue);

#endif
