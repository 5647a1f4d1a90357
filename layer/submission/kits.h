/* A *kit* is the recorded steps of a small submit call, with the memory that they copy to. For such
 * a call, recording the steps would cost more than all the rest, and a program that makes many
 * needs the same few again and again. Kits belong to one queue, and are used under its lock. */
#ifndef VKLAP_LAYER_SUBMISSION_KITS_H
#define VKLAP_LAYER_SUBMISSION_KITS_H

#include "layer/submission/own_commands.h"

#include <stdatomic.h>

#define KIT_STEPS 2
#define KIT_COMMANDS 16
#define KIT_BUCKET_BITS 10

struct queue;

struct kit {
    struct kit *previous_alike, *next_alike; /* in its bucket */
    struct kit *prev, *next;                 /* in the order of use */
    uint64_t hash, used_ns;
    atomic_bool taken;
    uint32_t command_count; /* 0 if it could not be recorded */
    VkCommandBuffer handles[KIT_STEPS];
    struct readback_slice results;
    struct own_command commands[KIT_COMMANDS];
};

/* In each list, the one that was used longest ago is first. All zeros is none. */
struct kits {
    struct kit *all;
    uint32_t unearned;
    struct kit *buckets[1 << KIT_BUCKET_BITS];
};

/* What a submit call needs. */
struct kit_order {
    const struct own_command *commands;
    size_t command_count, step_count, result_words;
    uint64_t now_ns;
};

/* NULL if the call is too large for a kit, or none is to be had. */
struct kit *kit_take(struct queue *queue, const struct kit_order *order);

/* Any thread may call it, once the GPU is done with the kit and the results have been read. */
void kit_give_back(struct kit *kit);

/* Their command buffers go with the queue's pool. */
void kits_free(struct kits *kits);

#endif
