#include "layer/support/handle_map.h"

#include <stdlib.h>

bool handle_map_init(struct handle_map *map, unsigned bucket_bits)
{
    map->bucket_bits = bucket_bits;
    map->buckets = calloc((size_t)1 << bucket_bits, sizeof *map->buckets);
    for (size_t i = 0; i < HANDLE_MAP_LOCKS; i++)
        os_lock_init(&map->locks[i]);
    return map->buckets != NULL;
}

void handle_map_free(struct handle_map *map, void (*release)(void *value))
{
    for (size_t i = 0; map->buckets && i < (size_t)1 << map->bucket_bits; i++) {
        for (struct handle_node *node = &map->buckets[i], *next; node; node = next) {
            next = node->next;
            if (release && node->key)
                release((void *)(uintptr_t)node->value);
            if (node != &map->buckets[i])
                free(node);
        }
    }
    free(map->buckets);
    map->buckets = NULL;
}

struct bucket {
    struct handle_node *first;
    struct os_lock *lock;
};

static struct bucket lock_bucket(struct handle_map *map, uint64_t key)
{
    size_t index = handle_bucket(key, map->bucket_bits);
    struct bucket bucket = {&map->buckets[index], &map->locks[index % HANDLE_MAP_LOCKS]};
    os_lock_take(bucket.lock);
    return bucket;
}

static struct handle_node *find(struct handle_node *node, uint64_t key)
{
    while (node && node->key != key)
        node = node->next;
    return node;
}

static struct handle_node *free_node(struct handle_node *first)
{
    struct handle_node *node = find(first, 0);
    if (!node && (node = calloc(1, sizeof *node))) {
        node->next = first->next;
        first->next = node;
    }
    return node;
}

bool handle_map_add(struct handle_map *map, uint64_t key, uint64_t value)
{
    if (!key)
        return false;
    struct bucket bucket = lock_bucket(map, key);
    struct handle_node *twin = find(bucket.first, key);
    struct handle_node *node = twin ? NULL : free_node(bucket.first);
    if (twin)
        twin->holders++;
    if (node) {
        node->holders = 1;
        node->value = value;
        node->key = key;
    }
    os_lock_release(bucket.lock);
    return node != NULL;
}

void handle_map_replace(struct handle_map *map, uint64_t key, uint64_t value)
{
    struct bucket bucket = lock_bucket(map, key);
    struct handle_node *node = key ? find(bucket.first, key) : NULL;
    if (node)
        node->value = value;
    os_lock_release(bucket.lock);
}

uint64_t handle_map_remove(struct handle_map *map, uint64_t key)
{
    struct bucket bucket = lock_bucket(map, key);
    struct handle_node *node = key ? find(bucket.first, key) : NULL;
    uint64_t value = 0;
    if (node && --node->holders == 0) {
        value = node->value;
        node->key = 0;
    }
    os_lock_release(bucket.lock);
    return value;
}
