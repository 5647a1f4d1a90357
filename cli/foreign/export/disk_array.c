#include "cli/foreign/export/disk_array.h"

#include "cli/support/memory.h"
#include "core/base/log.h"
#include "core/base/os/file_io.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BLOCK_BYTES 4096
#define BLOCKS_IN_MEMORY 127

struct block {
    uint64_t number;
    bool is_loaded, is_changed;
    char bytes[BLOCK_BYTES];
};

struct disk_array {
    size_t record_bytes;
    FILE *file; /* NULL until a block has to leave memory */
    bool failed;
    struct block blocks[BLOCKS_IN_MEMORY];
};

struct disk_array *disk_array_new(size_t record_bytes)
{
    struct disk_array *array = must_calloc(1, sizeof *array);
    array->record_bytes = record_bytes;
    return array;
}

static void check(struct disk_array *array, int error)
{
    if (error && !array->failed)
        log_line("cannot use a temporary file in " P_tmpdir ": %s", strerror(error));
    array->failed |= error != 0;
}

static void store(struct disk_array *array, const struct block *block)
{
    array->file = array->file ? array->file : tmpfile();
    if (!array->file ||
        lseek(fileno(array->file), (off_t)block->number * BLOCK_BYTES, SEEK_SET) < 0)
        check(array, errno);
    else
        check(array, file_write_all(fileno(array->file), block->bytes, BLOCK_BYTES));
}

static char *find_record(struct disk_array *array, uint64_t index, bool will_change)
{
    size_t per_block = BLOCK_BYTES / array->record_bytes;
    uint64_t number = index / per_block;
    struct block *block = &array->blocks[number % BLOCKS_IN_MEMORY];
    if (!block->is_loaded || block->number != number) {
        if (block->is_changed && !array->failed)
            store(array, block);
        *block = (struct block){.number = number, .is_loaded = true};
        if (array->file &&
            pread(fileno(array->file), block->bytes, BLOCK_BYTES, (off_t)number * BLOCK_BYTES) < 0)
            check(array, errno);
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

bool disk_array_failed(const struct disk_array *array)
{
    return array->failed;
}

bool disk_array_free(struct disk_array *array)
{
    bool succeeded = !array || !array->failed;
    if (array && array->file)
        fclose(array->file);
    free(array);
    return succeeded;
}
