#include "layer/recording/recording.h"

#include "layer/device/family.h"

#include <string.h>

#define CACHE_MAX_BYTES ((size_t)16 << 20)
#define ALWAYS_KEPT_EVENTS 256

static size_t recording_bytes(const struct recording *recording)
{
    return sizeof *recording + recording->list.events.capacity * sizeof(struct event) +
           recording->list.names.capacity +
           recording->queries.pieces.capacity * sizeof(struct query_piece) +
           recording->queries.ranges.capacity * sizeof(struct query_range) +
           recording->children.capacity * sizeof(struct recording_child);
}

static void recording_free(struct recording *recording)
{
    event_list_free(&recording->list);
    ARRAY_FREE(recording->queries.pieces);
    ARRAY_FREE(recording->queries.ranges);
    ARRAY_FREE(recording->children);
    free(recording);
}

struct recording *recording_create(struct family *family)
{
    struct recording_cache *cache = &family->recordings;
    os_lock_take(&cache->lock);
    struct recording *recording = cache->idle;
    if (recording) {
        cache->idle = recording->next;
        cache->bytes -= recording_bytes(recording);
    }
    os_lock_release(&cache->lock);
    if (!recording && !(recording = calloc(1, sizeof *recording)))
        return NULL;

    recording->list.events.count = recording->list.names.count = recording->children.count = 0;
    memset(recording, 0, offsetof(struct recording, list));
    recording->references = 1;
    recording->family = family;
    return recording;
}

void recording_release(struct recording *recording)
{
    if (!recording || atomic_fetch_sub(&recording->references, 1) != 1)
        return;
    for (size_t i = 0; i < recording->children.count; i++)
        recording_release(recording->children.items[i].recording);
    query_set_clear(&recording->queries, recording->family);

    /* Else each recording in the cache would in time grow as large as the largest. */
    struct event_list *list = &recording->list;
    if (list->events.capacity > ALWAYS_KEPT_EVENTS &&
        list->events.count < list->events.capacity / 8)
        event_list_free(list);

    struct recording_cache *cache = &recording->family->recordings;
    os_lock_take(&cache->lock);
    bool kept = cache->bytes + recording_bytes(recording) <= CACHE_MAX_BYTES;
    if (kept) {
        cache->bytes += recording_bytes(recording);
        recording->next = cache->idle;
        cache->idle = recording;
    }
    os_lock_release(&cache->lock);
    if (!kept)
        recording_free(recording);
}

void recording_strand(struct recording *recording)
{
    if (!recording || atomic_exchange(&recording->stranded, true))
        return;
    if (!query_set_is_empty(&recording->queries)) {
        struct recording_cache *cache = &recording->family->recordings;
        recording_hold(recording);
        os_lock_take(&cache->lock);
        recording->next = cache->stranded;
        cache->stranded = recording;
        os_lock_release(&cache->lock);
    }
    for (size_t i = 0; i < recording->children.count; i++)
        recording_strand(recording->children.items[i].recording);
}

void recording_cache_free(struct recording_cache *cache)
{
    while (cache->stranded) {
        struct recording *recording = cache->stranded;
        cache->stranded = recording->next;
        recording_release(recording);
    }
    while (cache->idle) {
        struct recording *recording = cache->idle;
        cache->idle = recording->next;
        recording_free(recording);
    }
}
