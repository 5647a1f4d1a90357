/* A temporary file for what does not fit in memory. It is made by the first write. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_SPILL_FILE_H
#define VKLAP_CLI_FOREIGN_EXPORT_SPILL_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* All zeros is an empty one. */
struct spill_file {
    FILE *file;
    bool failed; /* and the fault is printed */
};

void spill_file_write(struct spill_file *spill, uint64_t offset, const void *bytes, size_t size);

/* What was never written reads as zeros, and so does everything after a fault. */
void spill_file_read(struct spill_file *spill, uint64_t offset, void *bytes, size_t size);

/* False if it failed at any time. */
bool spill_file_close(struct spill_file *spill);

#endif
