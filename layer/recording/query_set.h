/* The queries of one recording, and the commands that reset them and fetch their results. One
 * thread fills a set; after that it is only read. All zeros is an empty set. */
#ifndef VKLAP_LAYER_RECORDING_QUERY_SET_H
#define VKLAP_LAYER_RECORDING_QUERY_SET_H

#include "layer/recording/query_store.h"

#define STAMP_STAGE VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT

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

struct query_set {
    ARRAY(struct query_range) ranges;
    uint16_t kinds; /* a bit for each that it has; the arrays below are zero for the others */
    bool ours;      /* for the layer's own command buffers */

    /* The other members lag these until the set is finished. */
    struct query_cursor cursors[QUERY_KIND_COUNT];
    struct query_chunk *chunks[QUERY_KIND_COUNT]; /* the newest first */
    uint32_t result_count[QUERY_KIND_COUNT];
    uint32_t open_range[QUERY_KIND_COUNT]; /* from 1 */

    /* Once it is finished: the results lie kind after kind, starting with the timestamps. */
    uint32_t offsets_words[QUERY_KIND_COUNT];
    uint32_t result_words;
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

/* Takes the slots that one timestamp or statistics query uses in a subpass of `views` views. */
bool query_set_take(struct query_set *set, struct family *family, enum query_kind kind,
                    uint32_t views, struct query_slot *slot);

/* After the last slot is taken, and before the set is reset or copied. */
void query_set_finish(struct query_set *set);

/* For QUIRK_EARLY_STAMPS: call it before a timestamp that may follow a dispatch. */
void query_await_dispatches(const struct family *family, VkCommandBuffer handle);

/* Writes the timestamp in a slot that was taken for it. */
void query_write_stamp(const struct device *device, VkCommandBuffer handle, struct query_slot slot,
                       uint32_t views, bool in_pass);

/* Gives the queries back, and keeps its memory. */
void query_set_clear(struct query_set *set, struct family *family);

uint64_t query_set_slots(const struct query_set *set, enum query_kind kind);

/* With a null command buffer, the reset is done at once on the host. */
void query_set_reset(const struct query_set *set, const struct device *device,
                     VkCommandBuffer handle);
void query_set_copy(const struct query_set *set, const struct family *family,
                    VkCommandBuffer handle, VkBuffer buffer, size_t offset_words);
void query_set_read(const struct query_set *set, const struct device *device, uint64_t *results);

#endif
