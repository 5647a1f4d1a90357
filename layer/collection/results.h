/* Follows submissions from the collector's mail to their replay. Called on the collector's thread,
 * or once that has ended. Unless a capture is being written, finished work is only recycled. */
#ifndef VKLAP_LAYER_COLLECTION_RESULTS_H
#define VKLAP_LAYER_COLLECTION_RESULTS_H

#include <stdbool.h>

struct device;

/* Returns whether there was any. */
bool results_read_mail(struct device *device);

enum progress {
    ALL_COLLECTED,
    WAITING_FOR_GPU,
    BEHIND, /* its turn ran out, and more may have finished */
};

/* Replays what has finished, for one short turn and without waiting. */
enum progress results_collect(struct device *device);

/* Replays the rest for its counts alone. The GPU may still be using it, so it stays pending. */
void results_give_up(struct device *device);

#endif
