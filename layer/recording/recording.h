/* What went into a command buffer between one begin and its end.
 *
 * The command buffer, each primary that executes it and each submission in flight hold a reference.
 * Its contents do not change after the end. Any thread may hold or release one. */
#ifndef VKLAP_LAYER_RECORDING_RECORDING_H
#define VKLAP_LAYER_RECORDING_RECORDING_H

#include "core/base/os/thread.h"
#include "layer/recording/query_set.h"
#include "layer/recording/stopwatch.h"

struct recording_child {
    struct recording *recording; /* NULL if there is no record of it */
    uint32_t event_position;
};

/* Used only if the recording has queries, and so is never on two queues at once. */
struct recording_use {
    uint64_t group; /* the last in which it was reset */
    uint64_t count;
    const struct queue *queue;
    bool seen_done_early; /* the program may know that it is done before its results are copied */
    bool ever_seen_done_early;
    atomic_uint copies_in_flight;
    _Atomic uint64_t raced_through; /* uses up to this count have no results */
    uint64_t *unread;               /* where the host is to read its results; see family.h */
};

struct recording {
    atomic_uint references;
    struct family *family;
    struct stopwatch stopwatch;
    bool broken;         /* memory ran out, so the events are not all there */
    bool hides_children; /* it executes secondaries that are not in `children` */
    atomic_bool stranded;

    struct recording_use use;
    bool replayed;          /* the collector's */
    struct recording *next; /* in the cache's idle or stranded ones */

    /* The members from here keep their memory when the recording is reused. */
    struct event_list list;
    ARRAY(struct recording_child) children;
    struct query_set queries;
};

/* Finished recordings of one queue family, kept for their memory. */
struct recording_cache {
    struct os_lock lock;
    struct recording *idle;
    size_t bytes;
    _Atomic(struct recording *) stranded; /* held; it only grows, and is read with no lock */
};

/* With one reference. NULL if there is no memory. */
struct recording *recording_create(struct family *family);

static inline void recording_hold(struct recording *recording)
{
    atomic_fetch_add_explicit(&recording->references, 1, memory_order_relaxed);
}

/* These two accept NULL. */
void recording_release(struct recording *recording);

/* For a secondary that went into a primary of which we have no record. It and its children give up
 * their results for good, and keep their queries, which are reset before every such primary. */
void recording_strand(struct recording *recording);

void recording_cache_free(struct recording_cache *cache);

#endif
