/* Sorts more records than should be held in memory. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_DISK_SORT_H
#define VKLAP_CLI_FOREIGN_EXPORT_DISK_SORT_H

#include <stdbool.h>
#include <stdint.h>

#define SORT_RECORD_MAX_BYTES 256

/* Each record begins with this. Records are in the order of `first`, then of `second`, then of
 * `third`, and then as they were added. */
struct sort_head {
    uint64_t first, second;
    uint32_t third;
    uint32_t bytes; /* of the whole record: a multiple of 8 */
};

struct disk_sort;

struct disk_sort *disk_sort_new(void);

/* Make a record in the room that the first returns, and then add it. Add every record before taking
 * any. */
void *disk_sort_room(struct disk_sort *sort);
void disk_sort_add(struct disk_sort *sort);

/* A record lasts until the next is taken. NULL at the end, or once the file fails. */
const struct sort_head *disk_sort_take(struct disk_sort *sort);

/* False if the file failed at any time, which was printed then. */
bool disk_sort_free(struct disk_sort *sort);

#endif
