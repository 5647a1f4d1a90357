#include "layer/recording/query_store.h"

#include "layer/device/device.h"

#define POOL_CHUNKS 32 /* small ones */
#define MAX_POOLS 1024 /* of each kind: two million timestamps */

_Static_assert(MAX_POOLS *POOL_CHUNKS * 64 < 1 << 22, "struct work_queries has room for any query");

struct query_pool {
    VkQueryPool handle;
    struct query_pool *next;
    struct query_chunk chunks[POOL_CHUNKS];
};

static bool add_pool(struct family *family, enum query_kind kind, enum chunk_size size)
{
    struct query_store *store = &family->queries;
    struct device *device = family->device;
    struct query_pool *pool = store->pool_count[kind] < MAX_POOLS ? calloc(1, sizeof *pool) : NULL;
    VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType =
            kind == QUERY_STAMP ? VK_QUERY_TYPE_TIMESTAMP : VK_QUERY_TYPE_PIPELINE_STATISTICS,
        /* The last is in no chunk: copying it could hang NVIDIA's drivers of 2023. */
        .queryCount = POOL_CHUNKS * chunk_queries(kind, CHUNK_SMALL) + 1,
        .pipelineStatistics = query_statistics(kind),
    };
    if (!pool ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &pool->handle) != VK_SUCCESS) {
        free(pool);
        return false;
    }
    struct query_chunk **free_list = &store->free[kind][size];
    for (uint32_t i = info.queryCount / chunk_queries(kind, size); i-- > 0;) {
        pool->chunks[i] = (struct query_chunk){.pool = pool->handle,
                                               .first = i * chunk_queries(kind, size),
                                               .size = size,
                                               .next = *free_list};
        *free_list = &pool->chunks[i];
    }
    pool->next = store->pools;
    store->pools = pool;
    store->pool_count[kind]++;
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
    for (size_t i = 0; i < POOL_CHUNKS; i++)
        pool->chunks[i].spare_reset = owner->spare_reset;
}

static bool add_spare_reset(struct family *family, enum query_kind kind, struct query_chunk *chunk)
{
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
                                       shared ? POOL_CHUNKS * chunk_queries(kind, CHUNK_SMALL)
                                              : chunk_queries(kind, chunk->size));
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

struct query_chunk *query_store_take(struct family *family, enum query_kind kind,
                                     enum chunk_size size, bool with_spare)
{
    struct query_store *store = &family->queries;
    pthread_mutex_lock(&store->lock);
    if (!store->free[kind][size] && !add_pool(family, kind, size))
        size = size == CHUNK_SMALL ? CHUNK_LARGE : CHUNK_SMALL;
    struct query_chunk *chunk = store->free[kind][size];
    if (chunk && with_spare && !chunk->spare_reset && !add_spare_reset(family, kind, chunk))
        chunk = NULL;
    if (chunk) {
        store->free[kind][size] = chunk->next;
        chunk->used = 0;
    }
    pthread_mutex_unlock(&store->lock);
    return chunk;
}

void query_store_give_back(struct family *family, struct query_chunk *const lists[])
{
    struct query_store *store = &family->queries;
    pthread_mutex_lock(&store->lock);
    /* The lists have the last chunk first, so the next borrower gets them in the same order. */
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        for (struct query_chunk *chunk = lists[kind], *next; chunk; chunk = next) {
            next = chunk->next;
            if (!chunk->stranded) {
                chunk->next = store->free[kind][chunk->size];
                store->free[kind][chunk->size] = chunk;
            }
        }
    }
    pthread_mutex_unlock(&store->lock);
}

void query_store_strand(struct family *family, struct query_chunk *const lists[])
{
    struct query_store *store = &family->queries;
    pthread_mutex_lock(&store->lock);
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        for (struct query_chunk *chunk = lists[kind]; chunk; chunk = chunk->next) {
            if (!chunk->stranded) {
                chunk->stranded = true;
                chunk->next_stranded = store->stranded;
                store->stranded = chunk;
            }
        }
    }
    pthread_mutex_unlock(&store->lock);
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
