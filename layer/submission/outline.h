/* Reduces a batch's events to the few that later batches depend on: the ends of labels from earlier
 * command buffers, the ends of frames, and the labels that stay open. The recordings can then be
 * let go at once. Used by one thread, under the queue's lock. */
#ifndef VKLAP_LAYER_SUBMISSION_OUTLINE_H
#define VKLAP_LAYER_SUBMISSION_OUTLINE_H

#include "core/measure/events.h"

struct outline {
    struct event_list *list; /* receives the outline */
    enum note why;
    bool work_noted; /* since the last frame's end */
    uint64_t depth;  /* of the labels that have begun and are not yet in the list */
    struct {
        const struct event_list *list;
        const struct event *event;
    } open[LABEL_MAX_DEPTH];
};

void outline_begin(struct outline *outline, struct event_list *list, enum note why);

/* Adds the events from `first` up to `end`, which must last until the outline's end. These two
 * return false if there was no memory. */
bool outline_add(struct outline *outline, const struct event_list *from, uint32_t first,
                 uint32_t end);
bool outline_end(struct outline *outline);

#endif
