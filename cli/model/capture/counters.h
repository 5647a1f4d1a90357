/* A counter is anything that is counted for a timer and is known by a name: a pipeline statistic,
 * draws, or a hardware counter from another profiler. timer_counters gives all of a timer's. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_COUNTERS_H
#define VKLAP_CLI_MODEL_CAPTURE_COUNTERS_H

#include "core/base/array.h"

#include <stdint.h>

struct counter {
    char *name;
    uint64_t calls; /* of the timer, in which it was counted */
    long double total;
    double min, max; /* in one call; NaN if unknown */
    bool includes_children;
};

typedef ARRAY(struct counter) counter_list;

static inline double counter_mean(const struct counter *counter)
{
    return (double)(counter->total / (long double)counter->calls);
}

/* NULL if none has that name, in any letter case. */
const struct counter *counters_find(const counter_list *counters, const char *name);

/* Adds each of `more` to its namesake, or to the end. The list borrows their names. */
void counters_add(counter_list *counters, const counter_list *more);

/* For a list that owns its names. */
void counters_free(counter_list *counters);

#endif
