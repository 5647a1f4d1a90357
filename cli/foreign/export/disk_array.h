/* An array of small records that keeps a fixed amount in memory and the rest in a temporary file,
 * for joining and ordering more rows than should be held. A record that was never set is zeros. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_DISK_ARRAY_H
#define VKLAP_CLI_FOREIGN_EXPORT_DISK_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Beyond this, records read as zeros and cannot be set. */
#define DISK_ARRAY_MAX_RECORDS ((uint64_t)1 << 32)

struct disk_array;

struct disk_array *disk_array_new(size_t record_bytes);

void disk_array_get(struct disk_array *array, uint64_t index, void *record);
void disk_array_set(struct disk_array *array, uint64_t index, const void *record);

/* Accepts NULL. False if the file failed at any time, which was printed then. */
bool disk_array_free(struct disk_array *array);

#endif
