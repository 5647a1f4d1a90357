/* Sorts more records than should be held in memory. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_DISK_SORT_H
#define VKLAP_CLI_FOREIGN_EXPORT_DISK_SORT_H

#include <stdbool.h>
#include <stddef.h>

struct disk_sort;

struct disk_sort *disk_sort_new(size_t record_bytes, int (*compare)(const void *, const void *));

/* Add every record before taking the first. Taking is false at the end, or once the file fails. */
void disk_sort_add(struct disk_sort *sort, const void *record);
bool disk_sort_take(struct disk_sort *sort, void *record);

/* As disk_array_free. */
bool disk_sort_free(struct disk_sort *sort);

#endif
