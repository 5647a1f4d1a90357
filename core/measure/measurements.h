/* Everything measured on one device. It belongs to the collector's thread. */
#ifndef VKLAP_CORE_MEASURE_MEASUREMENTS_H
#define VKLAP_CORE_MEASURE_MEASUREMENTS_H

#include "core/measure/frames.h"
#include "core/measure/launches.h"
#include "core/measure/overlap.h"
#include "core/measure/pipeline_table.h"
#include "core/measure/row_sink.h"
#include "core/measure/stalls.h"
#include "core/settings/settings.h"

/* What is measured of a queue, besides its timers. Its replay owns it. */
struct measured_queue {
    uint32_t number;
    char name[NAME_BYTES];
    struct measured_queue *next;
    bool joined;
    note_set untimed_notes; /* why its last batches have no time; 0 if the last has */
    struct queue_stalls stalls;
    struct queue_overlap overlap;
};

struct measurements {
    /* Borrowed, and set by the owner. The rest starts as zeros. */
    enum detail detail;
    const struct command *commands;
    struct pipeline_table *pipelines;
    struct row_sink sink;

    struct timer_tree tree;
    struct frames frames;
    struct gpu_clock clock;
    struct busy_time busy;
    struct launches launches;
    struct measured_queue *queues; /* those that have been given work, by number */
    struct stalls stalls;
    struct overlap overlap;
    uint64_t submits;
    uint64_t batches_unseen; /* or command buffers, whose calls any timer may miss */
    uint64_t layer_gpu_ns;   /* in the layer's own resets and copies */
    uint64_t unmeasured[NOTE_COUNT];
};

/* Says that a queue has been given work, before any of it is replayed. */
void measurements_join(struct measurements *measurements, struct measured_queue *queue);

void measurements_add_host_call(struct measurements *measurements, const struct host_call *call);

/* Says when the queue ran a batch, in the window or not. */
void measurements_add_activity(struct measurements *measurements, struct measured_queue *queue,
                               uint64_t submit_ns, struct interval running);

/* Explains the gap before a batch that has been replayed, and gives the sink its row if it is
 * measured. */
void measurements_end_batch(struct measurements *measurements, struct measured_queue *queue,
                            const struct batch *batch, struct batch_times *times, bool measured);

/* Whether `gpu_overlap_ns` means anything for the timers of that queue. */
bool measurements_know_overlap(const struct measurements *measurements, uint32_t queue_number);

/* Completes each ended frame below `working_from`, and gives it to the sink. */
void measurements_complete_frames(struct measurements *measurements, uint64_t working_from);

/* Says that batches of these frames were never seen. */
void measurements_lose_batches(struct measurements *measurements, uint64_t count,
                               uint64_t first_frame, uint64_t last_frame);

/* While the queues still exist. */
void measurements_free(struct measurements *measurements);

#endif
