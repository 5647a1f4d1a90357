#include "layer/recording/command_buffer.h"

#include "core/base/linked_list.h"

struct handle_node command_buffer_buckets[1 << COMMAND_BUFFER_BUCKET_BITS];

/* Zeroed locks are initialised ones, on Linux. */
static struct handle_map map = {.buckets = command_buffer_buckets,
                                .bucket_bits = COMMAND_BUFFER_BUCKET_BITS};

void command_buffer_add(struct command_pool *pool, VkCommandBuffer handle, bool secondary)
{
    struct command_buffer *cb = malloc(sizeof *cb);
    if (!cb)
        return;
    struct device *device = pool->family->device;
    *cb = (struct command_buffer){
        .next = &device->next,
        .handle = handle,
        .device = device,
        .pool = pool,
        .secondary = secondary,
    };
    command_buffer_reset(cb);
    if (handle_map_add(&map, (uintptr_t)handle, (uintptr_t)cb))
        DL_PREPEND2(pool->buffers, cb, previous_in_pool, next_in_pool);
    else
        free(cb);
}

void command_buffer_reset(struct command_buffer *cb)
{
    if (cb->is_reset)
        return;
    cb->is_reset = true;
    recording_release(cb->recording);
    cb->recording = NULL;
    cb->state = (struct recorder){
        .no_queries = NOTE_OUT_OF_RESOURCES,
        .pass.views = 1,
        .statistics.kind = QUERY_NONE,
    };
}

static void forget(struct command_buffer *cb)
{
    handle_map_remove(&map, (uintptr_t)cb->handle);
    recording_release(cb->recording);
    free(cb);
}

void command_buffer_remove(struct command_buffer *cb)
{
    DL_DELETE2(cb->pool->buffers, cb, previous_in_pool, next_in_pool);
    forget(cb);
}

void command_pool_free(void *pool)
{
    struct command_buffer *cb = ((struct command_pool *)pool)->buffers;
    while (cb) {
        struct command_buffer *next = cb->next_in_pool;
        forget(cb);
        cb = next;
    }
    free(pool);
}

void command_buffers_forget_all(void)
{
    memset(map.locks, 0, sizeof map.locks);
    for (size_t i = 0; i < COUNT_OF(command_buffer_buckets); i++)
        for (struct handle_node *node = &command_buffer_buckets[i]; node; node = node->next)
            if (node->key)
                node->key = 0;
}
