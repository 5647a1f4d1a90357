#include "cli/foreign/export/disk_array.h"

#include "cli/foreign/export/spill_file.h"
#include "cli/support/memory.h"

#include <string.h>

#define BLOCK_BYTES 4096
#define BLOCKS_IN_MEMORY 127

struct block {
    uint64_t number;
    bool is_loaded, is_changed;
    char bytes[BLOCK_BYTES];
};

struct disk_array {
    size_t record_bytes;
    struct spill_file file;
    struct block blocks[BLOCKS_IN_MEMORY];
};

struct disk_array *disk_array_new(size_t record_bytes)
{
    struct disk_array *array = must_calloc(1, sizeof *array);
    array->record_bytes = record_bytes;
    return array;
}

static char *find_record(struct disk_array *array, uint64_t index, bool will_change)
{
    size_t per_block = BLOCK_BYTES / array->record_bytes;
    uint64_t number = index / per_block;
    struct block *block = &array->blocks[number % BLOCKS_IN_MEMORY];
    if (!block->is_loaded || block->number != number) {
        if (block->is_changed)
            spill_file_write(&array->file, block->number * BLOCK_BYTES, block->bytes, BLOCK_BYTES);
        spill_file_read(&array->file, number * BLOCK_BYTES, block->bytes, BLOCK_BYTES);
        block->number = number;
        block->is_loaded = true;
        block->is_changed = false;
    }
    block->is_changed |= will_change;
    return block->bytes + index % per_block * array->record_bytes;
}

void disk_array_get(struct disk_array *array, uint64_t index, void *record)
{
    if (index < DISK_ARRAY_MAX_RECORDS)
        memcpy(record, find_record(array, index, false), array->record_bytes);
    else
        memset(record, 0, array->record_bytes);
}

void disk_array_set(struct disk_array *array, uint64_t index, const void *record)
{
    if (index < DISK_ARRAY_MAX_RECORDS)
        memcpy(find_record(array, index, true), record, array->record_bytes);
}

bool disk_array_free(struct disk_array *array)
{
    bool succeeded = !array || spill_file_close(&array->file);
    free(array);
    return succeeded;
}
