/* The queries of one recording. One thread fills a set; after that it is only read. All zeros is an
 * empty set. */
#ifndef VKLAP_LAYER_RECORDING_QUERY_SET_H
#define VKLAP_LAYER_RECORDING_QUERY_SET_H

#include "layer/recording/query_store.h"

#define RESULT_FLAGS (VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)

struct device;

struct query_slot {
    VkQueryPool pool;
    uint32_t query;  /* in the pool */
    uint32_t number; /* among the set's results of that kind */
};

/* Neighbours both in the pool and in the results. */
struct query_range {
    struct query_slot first;
    uint32_t count;
    uint8_t kind;
    bool may_stay_unwritten; /* so a copy must not wait for them */
};

/* The slots after the last one taken, which can be handed out by counting alone. */
struct query_cursor {
    struct query_slot next;
    uint32_t left;
};

/* A set's queries of one kind. The other members lag the cursor until the set is finished. */
struct query_tally {
    struct query_cursor cursor;
    uint32_t result_count;
    uint32_t open_piece, open_range; /* from 1 */
};

struct query_set {
    ARRAY(struct query_piece) pieces; /* what is to be reset */
    ARRAY(struct query_range) ranges; /* what is to be read */
    VkCommandBuffer spare_reset;      /* see query_store_spare_reset */
    uint16_t kinds;                   /* a bit for each that it has; the others' tallies are zero */
    struct query_tally tallies[QUERY_KIND_COUNT];
};

static inline bool query_set_is_empty(const struct query_set *set)
{
    return set->ranges.count == 0;
}

/* Takes `count` slots for one query outside multiview. The cursor must have that many left. */
static inline struct query_slot query_cursor_take(struct query_cursor *cursor, uint32_t count)
{
    struct query_slot slot = cursor->next;
    cursor->next.query += count;
    cursor->next.number += count;
    cursor->left -= count;
    return slot;
}

bool query_set_take_slowly(struct query_set *set, struct family *family, enum query_kind kind,
                           uint32_t repeats, uint32_t views, struct query_slot *slot);

/* Takes the slots that one timestamp or statistics query uses in a subpass of `views` views, if it
 * is written `repeats` times. */
static inline bool query_set_take(struct query_set *set, struct family *family,
                                  enum query_kind kind, uint32_t repeats, uint32_t views,
                                  struct query_slot *slot)
{
    struct query_cursor *cursor = &set->tallies[kind].cursor;
    if (views > 1 || cursor->left < repeats)
        return query_set_take_slowly(set, family, kind, repeats, views, slot);
    *slot = query_cursor_take(cursor, repeats);
    return true;
}

/* After the last slot is taken, and before the set is reset or copied. */
void query_set_finish(struct query_set *set, const struct device *device);

/* Gives the queries back, and keeps its memory. */
void query_set_clear(struct query_set *set, struct family *family);

uint64_t query_set_slots(const struct query_set *set, enum query_kind kind);

void query_set_reset_on_host(const struct query_set *set, const struct device *device);

/* For a set that has only timestamps. */
void query_set_read_on_host(const struct query_set *set, const struct device *device,
                            uint64_t *results);

#endif
