#include "layer/recording/query_store.h"

#include "layer/device/device.h"

#define POOL_STAMPS 2048 /* a pool of statistics has half as many queries */
#define MAX_POOLS 2000   /* of each kind, and of the layer's own timestamps */
#define CROWD_CHUNKS 4096
#define USUAL_CHUNKS 4 /* that a recording fills before it gets large ones */

_Static_assert((MAX_POOLS * POOL_STAMPS) < 1 << 22, "struct work_queries has room for any query");

struct query_pool {
    VkQueryPool handle;
    struct query_pool *next;
    uint32_t chunk_count;
    struct query_chunk chunks[];
};

static uint32_t pool_queries(enum query_kind kind)
{
    return kind == QUERY_STAMP ? POOL_STAMPS : POOL_STAMPS / 2;
}

static uint32_t chunk_queries(enum query_kind kind, enum chunk_size size)
{
    static const uint32_t stamps[] = {[CHUNK_TINY] = 4,   [CHUNK_SHORT] = 8,    [CHUNK_MEDIUM] = 16,
                                      [CHUNK_USUAL] = 64, [CHUNK_LARGE] = 1024, [CHUNK_OWN] = 16};
    return kind == QUERY_STAMP ? stamps[size] : stamps[size] / 2;
}

static bool add_pool(struct family *family, enum query_kind kind, enum chunk_size size)
{
    struct query_store *store = &family->queries;
    struct device *device = family->device;
    uint32_t *count = size == CHUNK_OWN ? &store->own_pool_count : &store->pool_count[kind];
    if (*count == MAX_POOLS)
        return false;

    uint32_t queries = chunk_queries(kind, size), chunk_count = pool_queries(kind) / queries;
    struct query_pool *pool = calloc(1, sizeof *pool + chunk_count * sizeof *pool->chunks);
    VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType =
            kind == QUERY_STAMP ? VK_QUERY_TYPE_TIMESTAMP : VK_QUERY_TYPE_PIPELINE_STATISTICS,
        /* The last is in no chunk: copying it could hang NVIDIA's drivers of 2023. */
        .queryCount = pool_queries(kind) + 1,
        .pipelineStatistics = query_statistics(kind),
    };
    if (!pool ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &pool->handle) != VK_SUCCESS) {
        free(pool);
        return false;
    }
    struct query_chunk **free_list = &store->free[kind][size];
    for (uint32_t i = chunk_count; i-- > 0;) {
        pool->chunks[i] = (struct query_chunk){.pool = pool->handle,
                                               .first = i * queries,
                                               .queries = queries,
                                               .kind = kind,
                                               .size = size,
                                               .next = *free_list};
        *free_list = &pool->chunks[i];
    }
    pool->chunk_count = chunk_count;
    pool->next = store->pools;
    store->pools = pool;
    ++*count;
    return true;
}

/* A command buffer can cost a driver 80 KiB. On one queue, where all earlier results have been
 * copied by then, one that resets the whole pool can serve all its chunks. */
bool query_store_shares_spares(const struct family *family)
{
    return family->queue_count == 1;
}

static void share_spare(struct query_store *store, const struct query_chunk *owner)
{
    struct query_pool *pool = store->pools;
    while (pool->handle != owner->pool)
        pool = pool->next;
    for (size_t i = 0; i < pool->chunk_count; i++)
        pool->chunks[i].spare_reset = owner->spare_reset;
}

/* The caller holds the lock. */
static bool need_spare_reset(struct family *family, struct query_chunk *chunk)
{
    if (chunk->spare_reset)
        return true;
    struct device *device = family->device;
    VkCommandPool *pool = &family->queries.spare_pool;
    VkCommandBuffer spare = family_new_command_buffer(family, pool);
    if (!spare)
        return false;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    if (device->next.BeginCommandBuffer(spare, &begin) == VK_SUCCESS) {
        bool shared = query_store_shares_spares(family);
        device->next.CmdResetQueryPool(spare, chunk->pool, shared ? 0 : chunk->first,
                                       shared ? pool_queries(chunk->kind) : chunk->queries);
        if (device->next.EndCommandBuffer(spare) == VK_SUCCESS) {
            chunk->spare_reset = spare;
            if (shared)
                share_spare(&family->queries, chunk);
            return true;
        }
    }
    device->next.FreeCommandBuffers(device->handle, *pool, 1, &spare);
    return false;
}

VkCommandBuffer query_store_spare_reset(struct family *family, struct query_chunk *chunk)
{
    if (!chunk->spare_reset) {
        os_lock_take(&family->queries.lock);
        need_spare_reset(family, chunk);
        os_lock_release(&family->queries.lock);
    }
    return chunk->spare_reset;
}

static enum chunk_size choose_size(const struct query_store *store, enum query_kind kind,
                                   uint32_t needed, uint32_t taken)
{
    if (taken >= USUAL_CHUNKS * chunk_queries(kind, CHUNK_USUAL))
        return CHUNK_LARGE;
    enum chunk_size size = store->lent_chunks < CROWD_CHUNKS ? CHUNK_USUAL : CHUNK_TINY;
    while (size < CHUNK_USUAL && chunk_queries(kind, size) < needed + taken)
        size++;
    return size;
}

/* The first free chunk of that size, or failing that, of any size that has room. */
static struct query_chunk *find_free(struct family *family, enum query_kind kind,
                                     enum chunk_size size, uint32_t needed)
{
    struct query_chunk *const *free_lists = family->queries.free[kind];
    if (free_lists[size] || add_pool(family, kind, size))
        return free_lists[size];
    for (size = CHUNK_OWN; size-- > 0;)
        if (free_lists[size] && free_lists[size]->queries >= needed)
            return free_lists[size];
    return NULL;
}

static void lend(struct query_store *store, struct query_chunk *chunk)
{
    store->free[chunk->kind][chunk->size] = chunk->next;
    store->lent_chunks += chunk->size != CHUNK_OWN;
    chunk->used = 0;
    chunk->reset_ahead = false;
}

struct query_chunk *query_store_take(struct family *family, enum query_kind kind, uint32_t needed,
                                     uint32_t taken)
{
    struct query_store *store = &family->queries;
    os_lock_take(&store->lock);
    /* Before the recordings can use up all that the driver has. */
    if (!store->own_pool_count)
        add_pool(family, QUERY_STAMP, CHUNK_OWN);
    struct query_chunk *chunk =
        find_free(family, kind, choose_size(store, kind, needed, taken), needed);
    /* A command buffer for each of a crowd of small chunks would double the program's own. */
    if (chunk && !family->on_host &&
        (chunk->size >= CHUNK_USUAL || query_store_shares_spares(family)) &&
        !need_spare_reset(family, chunk))
        chunk = NULL;
    if (chunk)
        lend(store, chunk);
    os_lock_release(&store->lock);
    return chunk;
}

struct query_chunk *query_store_take_own(struct family *family)
{
    struct query_store *store = &family->queries;
    os_lock_take(&store->lock);
    if (!store->free[QUERY_STAMP][CHUNK_OWN])
        add_pool(family, QUERY_STAMP, CHUNK_OWN);
    struct query_chunk *chunk = store->free[QUERY_STAMP][CHUNK_OWN];
    if (chunk)
        lend(store, chunk);
    os_lock_release(&store->lock);
    return chunk;
}

void query_store_give_back(struct family *family, struct query_chunk *list)
{
    struct query_store *store = &family->queries;
    os_lock_take(&store->lock);
    /* The list has the last chunk first, so the next borrower gets them in the same order. */
    for (struct query_chunk *chunk = list, *next; chunk; chunk = next) {
        next = chunk->next;
        if (!chunk->stranded) {
            chunk->next = store->free[chunk->kind][chunk->size];
            store->free[chunk->kind][chunk->size] = chunk;
            store->lent_chunks -= chunk->size != CHUNK_OWN;
        }
    }
    os_lock_release(&store->lock);
}

void query_store_strand(struct family *family, struct query_chunk *const lists[])
{
    struct query_store *store = &family->queries;
    os_lock_take(&store->lock);
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        for (struct query_chunk *chunk = lists[kind]; chunk; chunk = chunk->next) {
            if (!chunk->stranded) {
                chunk->stranded = true;
                chunk->next_stranded = store->stranded;
                store->stranded = chunk;
            }
        }
    }
    os_lock_release(&store->lock);
}

void query_store_free(struct family *family)
{
    struct query_store *store = &family->queries;
    struct device *device = family->device;
    if (store->spare_pool)
        device->next.DestroyCommandPool(device->handle, store->spare_pool, NULL);
    while (store->pools) {
        struct query_pool *pool = store->pools;
        store->pools = pool->next;
        device->next.DestroyQueryPool(device->handle, pool->handle, NULL);
        free(pool);
    }
}
