/* The layer's part of a VkQueue. */
#ifndef VKLAP_LAYER_SUBMISSION_QUEUE_H
#define VKLAP_LAYER_SUBMISSION_QUEUE_H

#include "core/base/os/quick_clock.h"
#include "core/base/os/thread.h"
#include "layer/device/device.h"
#include "layer/submission/backlog.h"
#include "layer/submission/idle_wait.h"
#include "layer/submission/kits.h"
#include "layer/submission/own_buffers.h"
#include "layer/submission/plan.h"
#include "layer/submission/queue_labels.h"

struct queue {
    _Atomic(VkQueue) handle; /* null until the program asks for it */
    struct family *family;
    VkDeviceQueueCreateFlags flags;
    uint32_t index;

    /* Some queues may be used by several threads at once, so the layer has its own lock
     * for these. */
    struct os_lock lock;
    char debug_name[NAME_BYTES];
    bool used;
    bool gap;                         /* the last thing submitted was not seen */
    struct frame_labels frame_labels; /* of its command buffers */
    struct queue_labels labels;
    bool has_waited_before_signal;
    struct own_buffers own_buffers;
    _Atomic uint64_t last_serial;   /* any thread may read it */
    _Atomic(VkSemaphore) semaphore; /* likewise; null until it is needed */
    struct own_stamps own_stamps;
    struct quick_clock clock;
    struct submission *idle;
    size_t submission_count;
    struct plan_memory plan_memory;
    struct kits kits;

    _Atomic(struct submission *) recycled; /* on their way back to `idle` */
    _Atomic uint64_t finished_serial;      /* the last that the GPU is known to be done with */
    _Atomic uint64_t collected_serial;     /* the last whose results have been read and cleared */
    struct backlog backlog;
    struct idle_wait idle_wait;
    atomic_bool lost_batches; /* some in the window went unseen */

    /* The collector's. */
    struct submission *first_pending, *last_pending;
    uint64_t held_since_ns; /* 0 unless its finished work is waiting for another queue's */
    struct replay replay;
};

/* The queue starts as zeros, and is counted in its family. On failure, free it all the same. */
bool queue_init(struct queue *queue, struct family *family, VkDeviceQueueCreateFlags flags,
                uint32_t index);

/* Once the collector has stopped and the GPU is idle. */
void queue_free(struct queue *queue);

void queue_learn(struct device *device, uint32_t family_index, VkDeviceQueueCreateFlags flags,
                 uint32_t index, VkQueue handle);

/* NULL if the program never asked for it. */
struct queue *queue_find(struct device *device, VkQueue handle);

void queue_rename(struct queue *queue, const char *name);

/* Hands it to the collector. The caller holds the queue's lock and the timeline's. With NULL, says
 * that something went unseen. */
void queue_post(struct queue *queue, struct submission *submission);

#endif
