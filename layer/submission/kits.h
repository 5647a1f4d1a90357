/* A *kit* is the two recorded steps of a small submit call, with the memory that they copy to. For
 * such a call, recording the steps would cost more than all the rest, and a program that makes many
 * needs the same few again and again. Kits belong to one queue, and are used under its lock. */
#ifndef VKLAP_LAYER_SUBMISSION_KITS_H
#define VKLAP_LAYER_SUBMISSION_KITS_H

#include "layer/submission/groups.h"

#define KIT_STEPS 2
#define KIT_SPANS 3
#define KIT_BUCKET_BITS 10

/* All that the steps' commands depend on. It has no padding, and what is not used is 0. */
struct kit_key {
    uint8_t first_stamp, end_stamp, side, follows_copies;
    uint32_t span_count;
    struct {
        VkQueryPool pool;
        uint32_t first, count;
    } spans[KIT_SPANS]; /* each is reset, and copied to just after the one before */
};

struct kit {
    struct kit_key key;
    uint64_t serial; /* of the last submission that used it */
    VkCommandBuffer handles[KIT_STEPS];
    struct readback_slice results;
    struct kit *prev, *next; /* in its bucket, where the one that was used longest ago is first */
};

/* All zeros is none. */
struct kits {
    struct kit *items; /* with room for MAX_KITS */
    uint32_t count, unearned, last_tried;
    uint32_t small_calls; /* the latest in a row, as far as that matters */
    struct kit *buckets[1 << KIT_BUCKET_BITS];
};

/* For the queue's next submission. It is free again once the collector is done with that. NULL if
 * the call is too large for a kit, or none is to be had. */
const struct kit *kit_take(struct queue *queue, const struct groups *groups);

/* The turn to lend queries for; see BATCH_TURNS. */
unsigned kits_next_turn(const struct queue *queue);

/* Their command buffers go with the queue's pool. */
void kits_free(struct kits *kits);

#endif
