#include "core/shader/counting/block_map.h"

#include "core/base/hash.h"

#define ARRAY_HASH(array, seed)                                                                    \
    hash_bytes((array).items, (array).count * sizeof *(array).items, seed)
#define ARRAY_BYTES(array) ((array).capacity * sizeof *(array).items)

void block_map_free(struct block_map *map)
{
    ARRAY_FREE(map->counters);
    ARRAY_FREE(map->blocks);
    ARRAY_FREE(map->lines);
    ARRAY_FREE(map->texts);
}

size_t block_map_bytes(const struct block_map *map)
{
    return sizeof *map + ARRAY_BYTES(map->counters) + ARRAY_BYTES(map->blocks) +
           ARRAY_BYTES(map->lines) + ARRAY_BYTES(map->texts);
}

uint64_t block_map_hash(const struct block_map *map)
{
    uint64_t hash = ARRAY_HASH(map->counters,
                               ARRAY_HASH(map->texts, 2 * (uint64_t)map->stage + map->has_lanes));
    return ARRAY_HASH(map->lines, ARRAY_HASH(map->blocks, hash));
}

void block_map_add_up(const struct block_map *map, struct block_counter *counters)
{
    for (size_t i = 1; i < map->counters.count; i++) {
        const uint32_t *parts = map->counters.items[i].parts;
        if (parts[0])
            counters[i] = (struct block_counter){
                counters[parts[0]].executions + counters[parts[1]].executions,
                counters[parts[0]].idle_lanes + counters[parts[1]].idle_lanes};
    }
}
