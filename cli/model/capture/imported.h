/* What a capture holds besides, when it was read from another profiler's files. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_IMPORTED_H
#define VKLAP_CLI_MODEL_CAPTURE_IMPORTED_H

#include "cli/model/capture/shader_rows.h"

/* One hardware counter, over the dispatches of one kernel that have it. */
struct counter {
    uint64_t timer_id;
    char *name;
    uint64_t count;
    long double total;
    double min, max;
};

typedef ARRAY(struct counter) counter_list;

/* What such a capture has besides. The capture owns it. */
struct imported {
    counter_list counters; /* by kernel, costliest first, and then by name */
    shader_rows shaders;   /* in order of pipeline */
};

static inline double counter_mean(const struct counter *counter)
{
    return (double)(counter->total / (long double)counter->count);
}

/* The kernel's name, or for a sub-kernel "KERNEL > sub-kernel 1". The caller frees it. */
char *counter_owner(const struct capture *capture, const struct counter *counter);

/* A copy of its shaders, for shader_rows_from_capture. */
shader_rows imported_shaders(const struct imported *imported);

/* Accepts NULL. */
void imported_free(struct imported *imported);
void counters_free(counter_list *counters);

#endif
