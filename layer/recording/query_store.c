#include "layer/recording/query_store.h"

#include "core/base/order.h"
#include "layer/device/device.h"

#include <stdlib.h>

#define POOL_STAMPS 2048 /* a pool of statistics has half as many queries, as have its chunks */
#define USUAL_STAMPS 128
#define LARGE_STAMPS 1024
#define MAX_POOLS 2000 /* of each kind */
#define USUAL_CHUNKS 2 /* that a recording fills before it gets large ones */

/* With so many lent, a submit no longer ends the sharing, so that no query is wasted. */
#define CROWD_CHUNKS 2048

_Static_assert((MAX_POOLS * POOL_STAMPS) < 1 << 22, "struct work_queries has room for any query");

struct query_pool {
    VkQueryPool handle;
    struct query_pool *next;
    struct query_chunk chunks[];
};

static uint32_t queries_for(enum query_kind kind, uint32_t stamps)
{
    return kind == QUERY_STAMP ? stamps : stamps / 2;
}

static VkQueryPool create_pool(const struct device *device, enum query_kind kind, uint32_t queries)
{
    VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType =
            kind == QUERY_STAMP ? VK_QUERY_TYPE_TIMESTAMP : VK_QUERY_TYPE_PIPELINE_STATISTICS,
        /* The last is never used: copying it could hang NVIDIA's drivers of 2023. */
        .queryCount = queries + 1,
        .pipelineStatistics = query_statistics(kind),
    };
    VkQueryPool handle;
    return device->next.CreateQueryPool(device->handle, &info, NULL, &handle) == VK_SUCCESS
               ? handle
               : VK_NULL_HANDLE;
}

/* The functions from here to the first public one need the lock. */

static VkCommandBuffer record_resets(struct family *family, const struct query_piece *pieces,
                                     size_t count)
{
    struct device *device = family->device;
    VkCommandPool *pool = &family->queries.spare_pool;
    VkCommandBuffer spare = family_new_command_buffer(family, pool);
    if (!spare)
        return VK_NULL_HANDLE;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    if (device->next.BeginCommandBuffer(spare, &begin) == VK_SUCCESS) {
        for (size_t i = 0; i < count; i++)
            device->next.CmdResetQueryPool(spare, pieces[i].chunk->pool, pieces[i].first,
                                           pieces[i].count);
        if (device->next.EndCommandBuffer(spare) == VK_SUCCESS)
            return spare;
    }
    device->next.FreeCommandBuffers(device->handle, *pool, 1, &spare);
    return VK_NULL_HANDLE;
}

static void add_free(struct query_store *store, struct query_chunk *chunk)
{
    struct query_chunk **list = &store->free[chunk->kind][chunk->size][chunk->turn];
    chunk->next_free = *list;
    *list = chunk;
}

/* NULL if there is none, in any turn. */
static struct query_chunk *remove_free(struct query_store *store, enum query_kind kind,
                                       enum chunk_size size)
{
    unsigned turn = atomic_load_explicit(&store->turn, memory_order_relaxed);
    for (unsigned i = 0; i < BATCH_TURNS; i++) {
        struct query_chunk **list = &store->free[kind][size][(turn + i) % BATCH_TURNS];
        struct query_chunk *chunk = *list;
        if (chunk) {
            *list = chunk->next_free;
            chunk->turn = turn;
            return chunk;
        }
    }
    return NULL;
}

static bool add_pool(struct family *family, enum query_kind kind, enum chunk_size size)
{
    struct query_store *store = &family->queries;
    struct device *device = family->device;
    if (store->pool_count[kind] == MAX_POOLS)
        return false;
    uint32_t total = queries_for(kind, POOL_STAMPS);
    uint32_t each = queries_for(kind, size == CHUNK_LARGE ? LARGE_STAMPS : USUAL_STAMPS);
    struct query_pool *pool = calloc(1, sizeof *pool + total / each * sizeof *pool->chunks);
    if (!pool || !(pool->handle = create_pool(device, kind, total))) {
        free(pool);
        return false;
    }
    struct query_chunk like = {.pool = pool->handle, .kind = kind, .size = size};
    if (query_store_resets_pools(family) &&
        !(like.pool_reset = record_resets(family, &(struct query_piece){&like, 0, total}, 1))) {
        device->next.DestroyQueryPool(device->handle, pool->handle, NULL);
        free(pool);
        return false;
    }
    for (uint32_t i = total / each; i-- > 0;) {
        like.first = i * each;
        like.end = like.first + each;
        pool->chunks[i] = like;
        add_free(store, &pool->chunks[i]);
    }
    pool->next = store->pools;
    store->pools = pool;
    store->pool_count[kind]++;
    return true;
}

static void need_own_pool(struct family *family)
{
    if (!family->queries.own_pool && !family->on_host)
        family->queries.own_pool =
            create_pool(family->device, QUERY_STAMP, family->queue_count * OWN_STAMP_QUERIES);
}

static void drop_borrower(struct query_store *store, struct query_chunk *chunk)
{
    if (--chunk->borrowers > 0)
        return;
    add_free(store, chunk);
    store->lent_chunks--;
}

static void end_sharing(struct query_store *store)
{
    atomic_store_explicit(&store->saw_submit, false, memory_order_relaxed);
    for (; store->sharing_kinds; store->sharing_kinds &= store->sharing_kinds - 1) {
        enum query_kind kind = __builtin_ctz(store->sharing_kinds);
        for (size_t i = lesser(store->sharing[kind].added, SHARED_CHUNKS); i-- > 0;)
            drop_borrower(store, store->sharing[kind].chunks[i]);
        store->sharing[kind].added = 0;
    }
}

static void begin_sharing(struct query_store *store, struct query_chunk *chunk)
{
    uint32_t *added = &store->sharing[chunk->kind].added;
    struct query_chunk **place = &store->sharing[chunk->kind].chunks[*added % SHARED_CHUNKS];
    if (*added >= SHARED_CHUNKS)
        drop_borrower(store, *place);
    *place = chunk;
    chunk->borrowers++;
    *added = *added + 1 < 2 * SHARED_CHUNKS ? *added + 1 : SHARED_CHUNKS;
    store->sharing_kinds |= 1U << chunk->kind;
}

static bool take_shared(struct query_store *store, enum query_kind kind, uint32_t needed,
                        struct query_piece *piece)
{
    for (size_t i = 0; i < lesser(store->sharing[kind].added, SHARED_CHUNKS); i++) {
        struct query_chunk *chunk = store->sharing[kind].chunks[i];
        uint32_t first = atomic_load_explicit(&chunk->free_from, memory_order_acquire);
        if (first + needed <= chunk->end) {
            *piece = (struct query_piece){chunk, first, 0};
            return true;
        }
    }
    return false;
}

/* Of the size that suits the recording, or failing that, of the other. */
static bool take_free(struct family *family, enum query_kind kind, uint32_t taken,
                      struct query_piece *piece)
{
    struct query_store *store = &family->queries;
    bool is_long = taken >= USUAL_CHUNKS * queries_for(kind, USUAL_STAMPS);
    enum chunk_size size = is_long ? CHUNK_LARGE : CHUNK_USUAL;
    struct query_chunk *chunk = remove_free(store, kind, size);
    if (!chunk && !add_pool(family, kind, size))
        size = is_long ? CHUNK_USUAL : CHUNK_LARGE;
    if (!chunk && !(chunk = remove_free(store, kind, size)))
        return false;
    store->lent_chunks++;
    if (size == CHUNK_USUAL)
        begin_sharing(store, chunk);
    *piece = (struct query_piece){chunk, chunk->first, 0};
    return true;
}

bool query_store_take(struct family *family, enum query_kind kind, uint32_t needed, uint32_t taken,
                      struct query_piece *piece)
{
    struct query_store *store = &family->queries;
    os_lock_take(&store->lock);
    need_own_pool(family); /* before the recordings can use up all that the driver has */
    if (atomic_load_explicit(&store->saw_submit, memory_order_relaxed) &&
        store->lent_chunks < CROWD_CHUNKS)
        end_sharing(store);
    bool found = (taken == 0 && take_shared(store, kind, needed, piece)) ||
                 take_free(family, kind, taken, piece);
    if (found) {
        piece->chunk->borrowers++;
        query_chunk_leave(piece->chunk, piece->chunk->end);
    }
    os_lock_release(&store->lock);
    return found;
}

void query_store_give_back(struct family *family, const struct query_piece *pieces, size_t count,
                           VkCommandBuffer spare)
{
    struct query_store *store = &family->queries;
    os_lock_take(&store->lock);
    /* The last first, so that the next borrower gets them in the same order. */
    while (count-- > 0)
        drop_borrower(store, pieces[count].chunk);
    if (spare)
        family->device->next.FreeCommandBuffers(family->device->handle, store->spare_pool, 1,
                                                &spare);
    os_lock_release(&store->lock);
}

VkQueryPool query_store_own_pool(struct family *family)
{
    os_lock_take(&family->queries.lock);
    need_own_pool(family);
    VkQueryPool pool = family->queries.own_pool;
    os_lock_release(&family->queries.lock);
    return pool;
}

bool query_store_resets_pools(const struct family *family)
{
    return family->queue_count == 1 && !family->on_host;
}

VkCommandBuffer query_store_spare_reset(struct family *family, const struct query_piece *pieces,
                                        size_t count, VkCommandBuffer *spare)
{
    os_lock_take(&family->queries.lock);
    if (!*spare)
        *spare = record_resets(family, pieces, count);
    VkCommandBuffer handle = *spare;
    os_lock_release(&family->queries.lock);
    return handle;
}

void query_store_free(struct family *family)
{
    struct query_store *store = &family->queries;
    struct device *device = family->device;
    if (store->spare_pool)
        device->next.DestroyCommandPool(device->handle, store->spare_pool, NULL);
    if (store->own_pool)
        device->next.DestroyQueryPool(device->handle, store->own_pool, NULL);
    while (store->pools) {
        struct query_pool *pool = store->pools;
        store->pools = pool->next;
        device->next.DestroyQueryPool(device->handle, pool->handle, NULL);
        free(pool);
    }
}
