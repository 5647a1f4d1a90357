/* A merge sort. Each full chunk is sorted and goes to a disk array, and a heap then holds the next
 * record of each. Input that is nearly in order reads few chunks at a time, which suits the array.
 */
#include "cli/foreign/export/disk_sort.h"

#include "cli/foreign/export/disk_array.h"
#include "cli/support/memory.h"

#include <string.h>

#define CHUNK_RECORDS 8192

struct cursor {
    uint64_t index;
    void *record;
};

struct disk_sort {
    size_t record_bytes;
    int (*compare)(const void *, const void *);
    struct disk_array *stored;
    uint64_t stored_count;
    char *chunk;
    size_t chunk_count;
    ARRAY(struct cursor) heap;
};

struct disk_sort *disk_sort_new(size_t record_bytes, int (*compare)(const void *, const void *))
{
    struct disk_sort *sort = must_calloc(1, sizeof *sort);
    *sort = (struct disk_sort){.record_bytes = record_bytes,
                               .compare = compare,
                               .stored = disk_array_new(record_bytes),
                               .chunk = must_calloc(CHUNK_RECORDS, record_bytes)};
    return sort;
}

static void sift_down(struct disk_sort *sort, size_t at)
{
    struct cursor *heap = sort->heap.items;
    for (size_t child = 2 * at + 1; child < sort->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < sort->heap.count &&
                 sort->compare(heap[child + 1].record, heap[child].record) < 0;
        if (sort->compare(heap[at].record, heap[child].record) <= 0)
            return;
        struct cursor parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

static void store_chunk(struct disk_sort *sort)
{
    size_t bytes = sort->record_bytes;
    qsort(sort->chunk, sort->chunk_count, bytes, sort->compare);
    MUST_PUSH(sort->heap,
              (struct cursor){sort->stored_count, memcpy(must(malloc(bytes)), sort->chunk, bytes)});
    for (size_t i = 0; i < sort->chunk_count; i++)
        disk_array_set(sort->stored, sort->stored_count++, sort->chunk + i * bytes);
    sort->chunk_count = 0;
}

void disk_sort_add(struct disk_sort *sort, const void *record)
{
    if (sort->chunk_count == CHUNK_RECORDS)
        store_chunk(sort);
    memcpy(sort->chunk + sort->chunk_count++ * sort->record_bytes, record, sort->record_bytes);
}

bool disk_sort_take(struct disk_sort *sort, void *record)
{
    if (sort->chunk_count > 0) {
        store_chunk(sort);
        for (size_t at = sort->heap.count / 2; at-- > 0;)
            sift_down(sort, at);
    }
    if (sort->heap.count == 0 || disk_array_failed(sort->stored))
        return false;

    struct cursor *least = sort->heap.items;
    memcpy(record, least->record, sort->record_bytes);
    if (++least->index % CHUNK_RECORDS != 0 && least->index < sort->stored_count) {
        disk_array_get(sort->stored, least->index, least->record);
    } else {
        free(least->record);
        *least = sort->heap.items[--sort->heap.count];
    }
    sift_down(sort, 0);
    return true;
}

bool disk_sort_free(struct disk_sort *sort)
{
    bool succeeded = disk_array_free(sort->stored);
    for (size_t i = 0; i < sort->heap.count; i++)
        free(sort->heap.items[i].record);
    ARRAY_FREE(sort->heap);
    free(sort->chunk);
    free(sort);
    return succeeded;
}
