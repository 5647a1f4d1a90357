#include "core/shader/counting/count_table.h"

#include "core/base/hash.h"
#include "core/base/linked_list.h"

struct kept_map {
    uint64_t hash;
    struct block_map map;
    UT_hash_handle hh;
};

struct count_total {
    struct count_owner owner;
    UT_hash_handle hh;
    struct block_counter counters[];
};

void count_table_init(struct count_table *table, uint64_t limit_bytes)
{
    *table =
        (struct count_table){.lock = OS_LOCK_FREE,
                             .room_bytes = limit_bytes < SIZE_MAX ? (size_t)limit_bytes : SIZE_MAX};
}

void count_table_free(struct count_table *table)
{
    struct kept_map *kept = table->maps;
    HASH_CLEAR(hh, table->maps);
    for (struct kept_map *next; kept; kept = next) {
        next = kept->hh.next;
        block_map_free(&kept->map);
        free(kept);
    }
    struct count_total *total = table->totals;
    HASH_CLEAR(hh, table->totals);
    for (struct count_total *next; total; total = next) {
        next = total->hh.next;
        free(total);
    }
}

static struct kept_map *add_map(struct count_table *table, struct block_map *map, uint64_t hash,
                                enum count_note *note)
{
    *note = COUNT_MEMORY_LIMIT;
    if (block_map_bytes(map) > table->room_bytes)
        return NULL;
    *note = COUNT_NO_ROOM;
    struct kept_map *kept = malloc(sizeof *kept);
    if (!kept)
        return NULL;
    *kept = (struct kept_map){.hash = hash, .map = *map};
    HASH_ADD(hh, table->maps, hash, sizeof hash, kept);
    if (!kept->hh.tbl) {
        free(kept);
        return NULL;
    }
    *note = COUNT_NONE;
    table->room_bytes -= block_map_bytes(map);
    *map = (struct block_map){0};
    return kept;
}

const struct block_map *count_table_keep_map(struct count_table *table, struct block_map *map,
                                             enum count_note *note)
{
    uint64_t hash = block_map_hash(map);
    struct kept_map *kept;
    os_lock_take(&table->lock);
    HASH_FIND(hh, table->maps, &hash, sizeof hash, kept);
    if (!kept)
        kept = add_map(table, map, hash, note);
    os_lock_release(&table->lock);
    return kept ? &kept->map : NULL;
}

void count_table_add(struct count_table *table, struct live_counts *live)
{
    os_lock_take(&table->lock);
    DL_APPEND(table->live, live);
    os_lock_release(&table->lock);
}

void count_table_move(struct count_table *table, struct live_counts *live, uint32_t pipeline_id)
{
    os_lock_take(&table->lock);
    live->owner.pipeline_id = pipeline_id;
    os_lock_release(&table->lock);
}

/* Counter 1 is that of the entry point's first block. The memory can be slow to read. */
static bool has_run(const struct live_counts *live)
{
    return live->counters[1].executions > 0 || live->counters[0].idle_lanes > 0;
}

static void add_counters(const struct block_map *map, struct block_counter *sums,
                         const volatile struct block_counter *more)
{
    uint64_t subgroup_size = more[0].executions;
    sums[0].executions = subgroup_size ? subgroup_size : sums[0].executions;
    sums[0].idle_lanes |= more[0].idle_lanes;
    for (size_t i = 1; i < map->counters.count; i++) {
        sums[i].executions += more[i].executions;
        sums[i].idle_lanes += more[i].idle_lanes;
    }
}

static struct count_total *need_total(struct count_table *table, const struct count_owner *owner)
{
    struct count_total *total;
    HASH_FIND(hh, table->totals, owner, sizeof *owner, total);
    if (total ||
        !(total = calloc(1, sizeof *total + owner->map->counters.count * sizeof *total->counters)))
        return total;
    total->owner = *owner;
    HASH_ADD(hh, table->totals, owner, sizeof *owner, total);
    if (total->hh.tbl)
        return total;
    free(total);
    return NULL;
}

void count_table_retire(struct count_table *table, struct live_counts *live)
{
    os_lock_take(&table->lock);
    DL_DELETE(table->live, live);
    if (has_run(live)) {
        struct count_total *total = need_total(table, &live->owner);
        if (total)
            add_counters(live->owner.map, total->counters, live->counters);
        table->has_lost |= !total;
    }
    os_lock_release(&table->lock);
}

static void list_copy(struct count_list *list, const struct count_owner *owner,
                      const volatile struct block_counter *counters)
{
    struct listed_counts copy = {*owner, calloc(owner->map->counters.count, sizeof *copy.counters)};
    if (copy.counters && ARRAY_PUSH(list->shaders, copy)) {
        add_counters(owner->map, copy.counters, counters);
    } else {
        free(copy.counters);
        list->failed = true;
    }
}

static int compare_owners(const void *left, const void *right)
{
    const struct count_owner *a = left, *b = right;
    if (a->pipeline_id != b->pipeline_id)
        return a->pipeline_id < b->pipeline_id ? -1 : 1;
    return (a->shader > b->shader) - (a->shader < b->shader);
}

/* A pipeline that was made again has both a total and live counts. */
static void merge_namesakes(struct count_list *list)
{
    struct listed_counts *shaders = list->shaders.items;
    size_t kept = 1;
    qsort(shaders, list->shaders.count, sizeof *shaders, compare_owners);
    for (size_t i = 1; i < list->shaders.count; i++) {
        if (memcmp(&shaders[kept - 1].owner, &shaders[i].owner, sizeof shaders->owner) == 0) {
            add_counters(shaders[i].owner.map, shaders[kept - 1].counters, shaders[i].counters);
            free(shaders[i].counters);
        } else {
            shaders[kept++] = shaders[i];
        }
    }
    list->shaders.count = kept;
}

void count_table_list(struct count_table *table, struct count_list *list)
{
    os_lock_take(&table->lock);
    list->failed = table->has_lost;
    for (const struct count_total *total = table->totals; total; total = total->hh.next)
        list_copy(list, &total->owner, total->counters);
    for (const struct live_counts *live = table->live; live; live = live->next)
        if (has_run(live))
            list_copy(list, &live->owner, live->counters);
    os_lock_release(&table->lock);

    if (list->shaders.count > 1)
        merge_namesakes(list);
    for (size_t i = 0; i < list->shaders.count; i++) {
        block_map_add_up(list->shaders.items[i].owner.map, list->shaders.items[i].counters);
        list->met_loop_limit |= list->shaders.items[i].counters[0].idle_lanes > 0;
    }
}

void count_list_free(struct count_list *list)
{
    for (size_t i = 0; i < list->shaders.count; i++)
        free(list->shaders.items[i].counters);
    ARRAY_FREE(list->shaders);
}
