/* A merge sort. Each full chunk is sorted and goes to a file as a run, and a heap then holds the
 * next head of each run. A run has a buffer only from its first record to its last, so input that
 * is nearly in order needs few. */
#include "cli/foreign/export/disk_sort.h"

#include "cli/foreign/export/keyed_sort.h"
#include "cli/foreign/export/spill_file.h"
#include "cli/support/memory.h"
#include "core/base/order.h"

#include <string.h>

#define CHUNK_BYTES (256 << 10)
#define BUFFER_MAX_BYTES (32 << 10)
#define BUFFERS_BYTES (512 << 10) /* shared by the runs that have one */

struct run {
    struct sort_head head; /* of its next record */
    uint64_t offset, end;  /* in the file: of that record, and of the run's end */
    char *buffer;
    size_t at, filled; /* in the buffer, likewise */
};

struct disk_sort {
    char *chunk, *sorted;
    size_t chunk_bytes;
    ARRAY(struct keyed) places; /* of the chunk's records */

    struct spill_file file;
    uint64_t file_bytes;
    ARRAY(struct run) heap;
    size_t buffer_count;
    bool is_merging;
};

struct disk_sort *disk_sort_new(void)
{
    struct disk_sort *sort = must_calloc(1, sizeof *sort);
    sort->chunk = must(malloc(CHUNK_BYTES));
    sort->sorted = must(malloc(CHUNK_BYTES));
    return sort;
}

static const struct sort_head *record_at(const char *bytes, size_t offset)
{
    return (const struct sort_head *)(bytes + offset);
}

/* The places have one of the three keys. Those that tie are then sorted by the next. */
static void sort_places(const char *chunk, struct keyed *places, size_t count, int keys_left)
{
    keyed_sort(places, count);
    for (size_t first = 0, end = 1; keys_left > 0 && first < count; first = end++) {
        while (end < count && places[end].key == places[first].key)
            end++;
        if (end - first == 1)
            continue;
        for (size_t i = first; i < end; i++) {
            const struct sort_head *head = record_at(chunk, places[i].value);
            places[i].key = keys_left == 2 ? head->second : head->third;
        }
        sort_places(chunk, places + first, end - first, keys_left - 1);
    }
}

/* Empties the chunk into `sorted`, and returns the run that it makes. */
static struct run *add_run(struct disk_sort *sort)
{
    sort_places(sort->chunk, sort->places.items, sort->places.count, 2);
    char *out = sort->sorted;
    for (size_t i = 0; i < sort->places.count; i++) {
        const struct sort_head *record = record_at(sort->chunk, sort->places.items[i].value);
        out = mempcpy(out, record, record->bytes);
    }
    MUST_PUSH(sort->heap, (struct run){.head = *record_at(sort->sorted, 0),
                                       .offset = sort->file_bytes,
                                       .end = sort->file_bytes + sort->chunk_bytes});
    sort->file_bytes += sort->chunk_bytes;
    sort->chunk_bytes = sort->places.count = 0;
    return &sort->heap.items[sort->heap.count - 1];
}

void *disk_sort_room(struct disk_sort *sort)
{
    return sort->chunk + sort->chunk_bytes;
}

void disk_sort_add(struct disk_sort *sort)
{
    const struct sort_head *record = disk_sort_room(sort);
    MUST_PUSH(sort->places, (struct keyed){record->first, sort->chunk_bytes});
    sort->chunk_bytes += record->bytes;
    if (sort->chunk_bytes + SORT_RECORD_MAX_BYTES > CHUNK_BYTES) {
        const struct run *run = add_run(sort);
        spill_file_write(&sort->file, run->offset, sort->sorted, (size_t)(run->end - run->offset));
    }
}

static inline bool comes_first(const struct run *a, const struct run *b)
{
    if (a->head.first != b->head.first)
        return a->head.first < b->head.first;
    if (a->head.second != b->head.second)
        return a->head.second < b->head.second;
    return a->head.third != b->head.third ? a->head.third < b->head.third : a->end < b->end;
}

static void sift_down(struct disk_sort *sort, size_t at)
{
    struct run *heap = sort->heap.items;
    for (size_t child = 2 * at + 1; child < sort->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < sort->heap.count && comes_first(&heap[child + 1], &heap[child]);
        if (comes_first(&heap[at], &heap[child]))
            return;
        struct run parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

/* The last run stays in memory, so a short input needs no file. */
static void begin_merging(struct disk_sort *sort)
{
    sort->is_merging = true;
    if (sort->chunk_bytes > 0) {
        struct run *last = add_run(sort);
        last->buffer = sort->sorted;
        last->filled = (size_t)(last->end - last->offset);
        sort->sorted = NULL;
        sort->buffer_count = 1;
    }
    for (size_t at = sort->heap.count / 2; at-- > 0;)
        sift_down(sort, at);
}

/* Sees to it that the run's buffer has all of its next record, and returns that. */
static inline const struct sort_head *next_record(struct disk_sort *sort, struct run *run)
{
    if (run->filled - run->at < lesser(run->end - run->offset, SORT_RECORD_MAX_BYTES)) {
        sort->buffer_count += !run->buffer;
        uint64_t share = greater(BUFFERS_BYTES / sort->buffer_count, 2 * SORT_RECORD_MAX_BYTES);
        run->filled = (size_t)lesser(lesser(share, BUFFER_MAX_BYTES), run->end - run->offset);
        run->buffer = must(realloc(run->buffer, run->filled));
        run->at = 0;
        spill_file_read(&sort->file, run->offset, run->buffer, run->filled);
    }
    return record_at(run->buffer, run->at);
}

/* Moves past the record that was taken last. */
static void advance(struct disk_sort *sort)
{
    struct run *run = sort->heap.items;
    run->at += run->head.bytes;
    run->offset += run->head.bytes;
    if (run->offset < run->end) {
        run->head = *next_record(sort, run);
    } else {
        struct run ended = *run;
        *run = sort->heap.items[--sort->heap.count];
        free(ended.buffer);
        sort->buffer_count--;
    }
    sift_down(sort, 0);
}

const struct sort_head *disk_sort_take(struct disk_sort *sort)
{
    if (!sort->is_merging)
        begin_merging(sort);
    else if (sort->heap.count > 0)
        advance(sort);
    const struct sort_head *record =
        sort->heap.count > 0 ? next_record(sort, sort->heap.items) : NULL;
    return sort->file.failed ? NULL : record;
}

bool disk_sort_free(struct disk_sort *sort)
{
    bool succeeded = spill_file_close(&sort->file);
    for (size_t i = 0; i < sort->heap.count; i++)
        free(sort->heap.items[i].buffer);
    ARRAY_FREE(sort->heap);
    ARRAY_FREE(sort->places);
    free(sort->sorted);
    free(sort->chunk);
    free(sort);
    return succeeded;
}
