/* An .occupancy file in memory: a capture's kernels.occupancy, or one from AMD's RCP. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_RCP_FILE_H
#define VKLAP_CLI_FOREIGN_IMPORT_RCP_FILE_H

#include "cli/support/csv_table.h"
#include "cli/support/memory.h"
#include "core/shader/rcp_occupancy.h"

#define RCP_FILE_MAX_KERNELS 1000000

/* RCP's count leaves out the condition register; a driver's has it. */
#define RCP_UNCOUNTED_SGPRS 2

struct rcp_kernel {
    char *name, *device;                /* without escapes */
    uint64_t numbers[RCP_COLUMN_COUNT]; /* 0 for unknown, as in the file */
    double occupancy_pct;               /* negative if unknown */
    size_t index;                       /* within its thread, from 0 */
};

struct rcp_thread {
    uint64_t id;
    size_t kernel_count;
};

struct rcp_file {
    char *version, *application;
    text_list columns;                /* in the file's order, those that we do not know too */
    int positions[RCP_COLUMN_COUNT];  /* in `columns`; negative if absent */
    ARRAY(struct rcp_thread) threads; /* in the order of their first rows */
    ARRAY(struct rcp_kernel) kernels; /* in the file's order */
};

/* Prints the line and cause of a fault, and returns false. Free the file either way. */
bool rcp_file_read(struct rcp_file *file, const char *path);
void rcp_file_free(struct rcp_file *file);

/* RCP_COLUMN_COUNT for a column that the format does not have. */
enum rcp_column rcp_file_column_at(const struct rcp_file *file, size_t position);

/* 0 for a thread that the file does not have. */
size_t rcp_file_kernel_count(const struct rcp_file *file, uint64_t thread);

/* NULL if there is no such kernel. */
const struct rcp_kernel *rcp_file_kernel(const struct rcp_file *file, uint64_t thread,
                                         size_t index);

/* Undoes RCP's escapes in place, and returns the text. */
char *rcp_unescape(char *text);

/* The value in "# KEY=VALUE" and its line, or NULL. A spreadsheet may have quoted or padded it. The
 * caller frees it. */
char *rcp_header_value(const struct csv_table *table, const char *key, uint64_t *line);

#endif
