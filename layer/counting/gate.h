/* Makes shader counts follow the measuring window.
 *
 * Each invocation reads one word, the *gate*, and counts only if that is set. When the window has
 * opened or closed, the next queue to submit first changes the word itself, after its earlier work
 * and before the new. Other queues are not held back for that, so if one of them could be running,
 * the counts are marked as inexact. */
#ifndef VKLAP_LAYER_COUNTING_GATE_H
#define VKLAP_LAYER_COUNTING_GATE_H

#include "core/measure/batch.h"
#include "layer/support/vulkan.h"

#include <stdatomic.h>

struct device;
struct queue;

/* Under the lock of the device's counting state. All zeros is a closed gate. */
struct window_gate {
    bool is_open;               /* or will be, once the queue gets there */
    const struct queue *keeper; /* the queue that was last told to change it */
    VkCommandPool pools[2];     /* for closing and for opening, each of which happens once */
    atomic_bool is_inexact;
};

/* What a submit call found. */
enum passage {
    PASSAGE_NONE, /* nothing on that queue is counted */
    PASSAGE_CLOSED,
    PASSAGE_OPEN,
};

/* Only while there is memory for counters. */
volatile uint32_t *gate_word(const struct device *device);

/* These two go around each submit call, under the queue's lock. The clock does not move the window
 * in between. */
enum passage gate_enter(struct queue *queue, VkQueue handle);
void gate_leave(struct device *device, enum passage passage);

/* Notices a batch that turned out to be on the other side of the window's edge, in whole or in
 * part. */
void gate_check(struct device *device, enum passage passage, const struct batch *batch);

/* The `counts_state` of counts that the collector's thread has just read. */
const char *gate_counts_state(struct device *device);

void window_gate_free(struct device *device);

#endif
