/* The timestamps in the layer's own command buffers on one queue. The caller holds its lock.
 *
 * One group's are copied before the next group starts, so a few queries and one list of events
 * serve all groups. A group's last step resets them for the next, and writes that one's first,
 * which comes too late for its own copies.
 *
 * Batches take three *sides* of those queries in turn, so that each is reset by two other batches
 * before it is written again. Validation beneath us forgets a reset in the batch that wrote the
 * query, and one that is submitted just as it learns that the writer has finished.
 *
 * Where the host reads results, each group has a recording for its queries instead, and only those
 * from OWN_START on. */
#ifndef VKLAP_LAYER_SUBMISSION_OWN_STAMPS_H
#define VKLAP_LAYER_SUBMISSION_OWN_STAMPS_H

#include "layer/recording/query_set.h"

#define OWN_SIDES BATCH_TURNS

enum own_stamp {
    OWN_AFTER_COPIES,
    OWN_BEFORE_RESETS,
    OWN_START, /* each one after this follows a buffer that could not end with its own */
    OWN_SIDE_STAMPS =
        OWN_START + 2, /* all sides share the later ones, which a group resets itself */
    OWN_STAMP_COUNT = OWN_STAMP_QUERIES / 2 - (OWN_SIDES - 1) * OWN_SIDE_STAMPS,
};

struct own_stamps {
    VkQueryPool pool; /* null until it is needed */
    uint32_t first_query;
    uint32_t side_queries;
    uint64_t batches;       /* with a group, that have been submitted */
    struct event_list list; /* constant, so the collector may read it */
    struct event events[OWN_STAMP_COUNT];
};

/* `place` is the queue's among those of its family. */
void own_stamps_init(struct own_stamps *stamps, const struct family *family, uint32_t place);

/* Where that one's result lies among the group's. */
static inline uint32_t own_stamps_number(const struct own_stamps *stamps, unsigned stamp)
{
    return stamps->events[stamp].query;
}

/* For a group in the queue's batch of that number. */
static inline struct query_slot own_stamps_slot(const struct own_stamps *stamps, uint64_t batch,
                                                unsigned stamp)
{
    uint32_t number = own_stamps_number(stamps, stamp);
    uint32_t side = stamp < OWN_SIDE_STAMPS ? (uint32_t)(batch % OWN_SIDES) : OWN_SIDES - 1;
    return (struct query_slot){stamps->pool,
                               stamps->first_query + side * stamps->side_queries + number, number};
}

#endif
