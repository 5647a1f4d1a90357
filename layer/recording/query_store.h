/* One queue family's queries, lent out in chunks. Any thread may call these functions. */
#ifndef VKLAP_LAYER_RECORDING_QUERY_STORE_H
#define VKLAP_LAYER_RECORDING_QUERY_STORE_H

#include "core/base/os/thread.h"
#include "core/measure/events.h"
#include "layer/support/vulkan.h"

#include <stdatomic.h>

struct family;

/* A recording's chunks grow as it does, so that little is wasted. The three least sizes are lent
 * only once the store is crowded, as each chunk costs the GPU a reset and a copy of its own. */
enum chunk_size {
    CHUNK_TINY,
    CHUNK_SHORT,
    CHUNK_MEDIUM,
    CHUNK_USUAL, /* has room for the most views, each with two timestamps */
    CHUNK_LARGE,
    CHUNK_OWN, /* for the timestamps around a batch, from pools that recordings cannot use up */
    CHUNK_SIZE_COUNT,
};

struct query_chunk {
    VkQueryPool pool;
    uint32_t first, queries;
    uint32_t used; /* the borrower's */
    uint8_t kind, size;
    bool reset_ahead; /* the borrower's: it is reset whole, before the set's other chunks */
    bool stranded;
    struct query_chunk *next; /* the borrower's, or the next free one */
    struct query_chunk *next_stranded;
    _Atomic(VkCommandBuffer) spare_reset; /* see query_store_spare_reset */
};

struct query_store {
    struct os_lock lock;
    struct query_pool *pools;
    uint32_t pool_count[QUERY_KIND_COUNT], own_pool_count;
    uint32_t lent_chunks; /* to recordings */
    struct query_chunk *free[QUERY_KIND_COUNT][CHUNK_SIZE_COUNT];
    VkCommandPool spare_pool;
    _Atomic(struct query_chunk *) stranded; /* only ever grows */
};

/* A chunk with room for `needed` queries, for a recording that has `taken` of that kind already.
 * These two return NULL if the store is at its limit, or the driver or the host has no memory. */
struct query_chunk *query_store_take(struct family *family, enum query_kind kind, uint32_t needed,
                                     uint32_t taken);
struct query_chunk *query_store_take_own(struct family *family);

/* A command buffer that resets a recording's chunk, for a batch that is not measured. It is made
 * when the chunk is first lent, so that no shortage at a submit can lose the reset. Only a crowded
 * family with several queues makes it here instead, and may return null. */
VkCommandBuffer query_store_spare_reset(struct family *family, struct query_chunk *chunk);

/* Whether a spare resets other chunks too, and so may not come between a query and its copy. */
bool query_store_shares_spares(const struct family *family);

void query_store_give_back(struct family *family, struct query_chunk *list);

/* For the chunks of a secondary that went into a primary of which we have no record. They are reset
 * before every such primary, and never lent again. It takes a list for every kind. */
void query_store_strand(struct family *family, struct query_chunk *const lists[]);

void query_store_free(struct family *family);

#endif
