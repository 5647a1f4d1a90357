/* Walks through what one queue executed, in order, and turns it into calls of timers. It belongs to
 * the collector's thread, and keeps no pointer into what it is given. */
#ifndef VKLAP_CORE_MEASURE_REPLAY_H
#define VKLAP_CORE_MEASURE_REPLAY_H

#include "core/measure/calls.h"

struct open_label {
    bool ends_frame;
    uint16_t name_bytes;
    char name[NAME_BYTES];
};

struct label_stack {
    uint64_t depth; /* may be more than are kept */
    struct open_label labels[LABEL_MAX_DEPTH];
};

/* Zero it, and then call replay_init. */
struct replay {
    struct measured_queue queue;
    struct queue_clock clock;
    uint64_t cpu_ns;    /* the recording time of every primary so far */
    uint64_t end_ticks; /* the last timestamp of the batch before, if `has_end_ticks` */
    bool has_end_ticks;

    bool measuring;
    bool shedding;      /* labels are followed, but only the queue's timer is open */
    bool forgot_labels; /* and no call has been open since, to take the note */

    bool in_pass;
    size_t labels_under_pass;
    uint64_t pass_area_pixels;
    struct open_label pass;
    bool pass_has_debug_name;
    struct attachment_list pass_attachments;
    struct label_stack queue_labels, labels;

    size_t scope_depth; /* the calls above this are pipelines and commands */
    struct open_calls calls;
};

void replay_init(struct replay *replay, struct measurements *measurements, uint32_t queue_number,
                 const char *queue_name, unsigned timestamp_bits);

/* `seen_ns` is when the batch was seen to be finished. */
void replay_batch(struct replay *replay, const struct batch *batch, struct execution *executions,
                  const struct slice *slices, uint64_t seen_ns);

/* The list holds one event. */
void replay_queue_label(struct replay *replay, const struct event_list *list, uint64_t frame,
                        bool measured);

/* Says that something was submitted and never seen, so that no label is known to be open. */
void replay_gap(struct replay *replay);

void replay_finish(struct replay *replay);

#endif
