/* From a Vulkan handle to 64 bits, with look-ups that take no lock.
 *
 * Nodes are reused and never unlinked, so a reader can always follow them. A look-up is sound
 * because Vulkan forbids destroying an object while another thread uses it. */
#ifndef VKLAP_LAYER_SUPPORT_HANDLE_MAP_H
#define VKLAP_LAYER_SUPPORT_HANDLE_MAP_H

#include "core/base/os/thread.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HANDLE_MAP_LOCKS 8

struct handle_node {
    _Atomic uint64_t key; /* 0 if free */
    _Atomic uint64_t value;
    _Atomic(struct handle_node *) next;
    uint32_t holders; /* a driver may give one handle to several equal objects */
};

struct handle_map {
    struct handle_node *buckets;
    unsigned bucket_bits;
    struct os_lock locks[HANDLE_MAP_LOCKS]; /* for writers, by bucket */
};

static inline size_t handle_bucket(uint64_t key, unsigned bucket_bits)
{
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bucket_bits));
}

static inline uint64_t handle_chain_get(const struct handle_node *node, uint64_t key)
{
    do {
        if (__builtin_expect(atomic_load_explicit(&node->key, memory_order_acquire) == key, 1))
            return atomic_load_explicit(&node->value, memory_order_acquire);
    } while ((node = atomic_load_explicit(&node->next, memory_order_acquire)));
    return 0;
}

/* 0 if the handle is null or is not there. */
static inline uint64_t handle_map_get(const struct handle_map *map, uint64_t key)
{
    return key ? handle_chain_get(&map->buckets[handle_bucket(key, map->bucket_bits)], key) : 0;
}

static inline void *handle_map_pointer(const struct handle_map *map, uint64_t key)
{
    return (void *)(uintptr_t)handle_map_get(map, key);
}

bool handle_map_init(struct handle_map *map, unsigned bucket_bits);

/* Calls `release`, unless it is NULL, for each value, as a pointer. Accepts a zeroed map. */
void handle_map_free(struct handle_map *map, void (*release)(void *value));

/* Returns whether the map took the value, which is not 0. It does not if there is no memory, or if
 * the handle is there already, which then needs one more removal. */
bool handle_map_add(struct handle_map *map, uint64_t key, uint64_t value);

void handle_map_replace(struct handle_map *map, uint64_t key, uint64_t value);

/* Returns the value once its last holder is removed, else 0. */
uint64_t handle_map_remove(struct handle_map *map, uint64_t key);

#endif
