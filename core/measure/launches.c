#include "core/measure/launches.h"

#include <string.h>

/* False if there was no memory. */
static bool widen_range(struct launches *launches, const struct launch_key *key)
{
    while (launches->by_pipeline.count <= key->pipeline_id)
        if (!ARRAY_PUSH(launches->by_pipeline, (struct launch_range){0}))
            return false;
    struct launch_range *range = &launches->by_pipeline.items[key->pipeline_id];
    if (range->min_workgroups == 0 || key->workgroups < range->min_workgroups) {
        range->min_workgroups = key->workgroups;
        launches->range_changes++;
    }
    if (key->workgroups > range->max_workgroups) {
        range->max_workgroups = key->workgroups;
        launches->range_changes++;
    }
    return true;
}

/* False if the launch is new, and the table already has `limit` of them. */
static bool keep(struct launches *launches, const struct launch_key *key, size_t limit)
{
    struct launch *launch;
    HASH_FIND(hh, launches->all, key, sizeof *key, launch);
    if (launch || HASH_COUNT(launches->all) >= limit)
        return launch != NULL;
    launch = calloc(1, sizeof *launch);
    if (launch) {
        launch->key = *key;
        HASH_ADD(hh, launches->all, key, sizeof *key, launch);
        if (launch->hh.tbl)
            return true;
    }
    free(launch);
    launches->latest = (struct launch_key){0}; /* so that it is tried again */
    return true;
}

void launches_add(struct launches *launches, uint32_t thread, uint32_t pipeline_id,
                  const uint32_t *size)
{
    struct launch_key key = {thread, pipeline_id, 0};
    if (pipeline_id == 0 || (size && (!size[0] || !size[1] || !size[2])))
        return;
    if (size && __builtin_mul_overflow((uint64_t)size[0] * size[1], size[2], &key.workgroups))
        key.workgroups = 0;
    if (memcmp(&key, &launches->latest, sizeof key) == 0)
        return;
    if (key.workgroups == 0 || widen_range(launches, &key))
        launches->latest = key;
    if (keep(launches, &key, LAUNCHES_MAX_SIZED))
        return;
    key.workgroups = 0;
    keep(launches, &key, 2 * LAUNCHES_MAX_SIZED);
}

struct launch_range launch_list_range(const struct launch_list *list, uint32_t pipeline_id)
{
    if (pipeline_id >= list->by_pipeline.count)
        return (struct launch_range){0};
    return list->by_pipeline.items[pipeline_id];
}

static int compare_threads(const struct launch *a, const struct launch *b)
{
    return (a->key.thread > b->key.thread) - (a->key.thread < b->key.thread);
}

void launches_list(struct launches *launches, struct launch_list *list)
{
    if (launches->sorted_count != HASH_COUNT(launches->all))
        HASH_SORT(launches->all, compare_threads); /* a merge sort, which is stable */
    launches->sorted_count = HASH_COUNT(launches->all);
    list->range_changes = launches->range_changes;
    list->failed = !ARRAY_RESERVE(list->keys, launches->sorted_count) ||
                   !ARRAY_RESERVE(list->by_pipeline, launches->by_pipeline.count);
    if (list->failed)
        return;
    for (const struct launch *launch = launches->all; launch; launch = launch->hh.next)
        list->keys.items[list->keys.count++] = launch->key;
    for (size_t i = 0; i < launches->by_pipeline.count; i++)
        list->by_pipeline.items[list->by_pipeline.count++] = launches->by_pipeline.items[i];
}

void launch_list_free(struct launch_list *list)
{
    ARRAY_FREE(list->keys);
    ARRAY_FREE(list->by_pipeline);
}

void launches_free(struct launches *launches)
{
    struct launch *launch = launches->all;
    HASH_CLEAR(hh, launches->all);
    while (launch) {
        struct launch *next = launch->hh.next;
        free(launch);
        launch = next;
    }
    ARRAY_FREE(launches->by_pipeline);
}
