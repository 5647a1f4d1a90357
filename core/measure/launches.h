/* The distinct dispatches that ran. It belongs to the collector's thread. All zeros is empty. */
#ifndef VKLAP_CORE_MEASURE_LAUNCHES_H
#define VKLAP_CORE_MEASURE_LAUNCHES_H

#include "core/base/array.h"
#include "core/base/hash.h"

/* Past this many, a new size is kept as unknown; past twice as many, nothing new is kept. */
#define LAUNCHES_MAX_SIZED 65536

struct launch_key {
    uint32_t thread, pipeline_id;
    uint64_t workgroups; /* 0 if unknown */
};

struct launch {
    struct launch_key key;
    UT_hash_handle hh;
};

/* Of a pipeline's launches of known size. Zeros if it had none. */
struct launch_range {
    uint64_t min_workgroups, max_workgroups;
};

struct launches {
    struct launch *all; /* in order of first sight */
    ARRAY(struct launch_range) by_pipeline;
    struct launch_key latest; /* which needs no second look */
    uint64_t range_changes;
    size_t sorted_count;
};

/* `size` is the workgroups along x, y and z, or NULL if they are unknown. */
void launches_add(struct launches *launches, uint32_t thread, uint32_t pipeline_id,
                  const uint32_t *size);

/* A copy, which another thread may read. All zeros is empty. */
struct launch_list {
    ARRAY(struct launch_key) keys; /* each thread's together, in their order */
    ARRAY(struct launch_range) by_pipeline;
    uint64_t range_changes;
    bool failed; /* for want of memory */
};

/* Fills an empty list. */
void launches_list(struct launches *launches, struct launch_list *list);
struct launch_range launch_list_range(const struct launch_list *list, uint32_t pipeline_id);
void launch_list_free(struct launch_list *list);

void launches_free(struct launches *launches);

#endif
