/* One queue family's queries, lent out in chunks. Any thread may call these functions.
 *
 * Each stretch of queries costs the GPU a reset and a copy. So a recording starts where an earlier
 * one ended, and those of one batch can share both commands. A submit ends the sharing: what is
 * recorded after it will hardly be in a batch with what came before. */
#ifndef VKLAP_LAYER_RECORDING_QUERY_STORE_H
#define VKLAP_LAYER_RECORDING_QUERY_STORE_H

#include "core/base/os/thread.h"
#include "core/measure/events.h"
#include "layer/support/vulkan.h"

#include <stdatomic.h>

/* Of each kind. One is needed for each command buffer that is being recorded at the same time. */
#define SHARED_CHUNKS 8

/* A queue's batches use three sets of the layer's own timestamps in turn (own_stamps.h), and a kit
 * (kits.h) is recorded for one set. So a free chunk is preferably lent in the same turn as before,
 * and then needs only one kit. */
#define BATCH_TURNS 3

/* The timestamps that each queue has for the layer's own command buffers. */
#define OWN_STAMP_QUERIES 128

struct family;

enum chunk_size {
    CHUNK_USUAL, /* has room for the most views, each with two timestamps */
    CHUNK_LARGE, /* for a recording that has filled a few of those */
    CHUNK_SIZE_COUNT,
};

struct query_chunk {
    VkQueryPool pool;
    VkCommandBuffer pool_reset; /* see query_store_resets_pools */
    uint32_t first, end;        /* in the pool */
    atomic_uint free_from;      /* `end` unless the last borrower has left the rest to others */
    uint32_t borrowers;
    uint8_t kind, size, turn;
    struct query_chunk *next_free;
};

/* One recording's part of a chunk. It may grow up to the chunk's end. */
struct query_piece {
    struct query_chunk *chunk;
    uint32_t first, count;
};

struct query_store {
    struct os_lock lock;
    atomic_bool saw_submit;
    _Atomic uint8_t turn;   /* of the next batch, most likely */
    uint32_t sharing_kinds; /* a bit for each */
    uint32_t lent_chunks;
    struct {
        uint32_t added;
        struct query_chunk *chunks[SHARED_CHUNKS]; /* a ring, which counts as a borrower */
    } sharing[QUERY_KIND_COUNT];
    struct query_chunk *free[QUERY_KIND_COUNT][CHUNK_SIZE_COUNT][BATCH_TURNS];
    struct query_pool *pools;
    uint32_t pool_count[QUERY_KIND_COUNT];
    VkQueryPool own_pool;
    VkCommandPool spare_pool;
};

/* An empty piece with room for `needed` queries, for a recording that has `taken` of that kind
 * already. False if the store is at its limit, or the driver or the host has no memory. */
bool query_store_take(struct family *family, enum query_kind kind, uint32_t needed, uint32_t taken,
                      struct query_piece *piece);

/* Leaves the chunk's queries from `free_from` on to the next recording. */
static inline void query_chunk_leave(struct query_chunk *chunk, uint32_t free_from)
{
    atomic_store_explicit(&chunk->free_from, free_from, memory_order_release);
}

static inline void query_store_note_submit(struct query_store *store, unsigned next_turn)
{
    atomic_store_explicit(&store->turn, next_turn, memory_order_relaxed);
    atomic_store_explicit(&store->saw_submit, true, memory_order_relaxed);
}

/* `spare` is from query_store_spare_reset, or null. */
void query_store_give_back(struct family *family, const struct query_piece *pieces, size_t count,
                           VkCommandBuffer spare);

/* Has OWN_STAMP_QUERIES for each queue of the family. Null if the driver has no memory. */
VkQueryPool query_store_own_pool(struct family *family);

/* A batch that is not measured must still reset the queries that it will write. On a family's only
 * queue all earlier results have been copied by then, so each pool comes with a ready-made command
 * buffer that resets it whole. That may not come between a query and its copy. */
bool query_store_resets_pools(const struct family *family);

/* For other families: one that resets just these pieces. It is made unless `*spare` has it already.
 * Null if the driver has no memory. */
VkCommandBuffer query_store_spare_reset(struct family *family, const struct query_piece *pieces,
                                        size_t count, VkCommandBuffer *spare);

void query_store_free(struct family *family);

#endif
