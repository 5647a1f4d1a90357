/* Reads a Kanata log, version 0004, into memory. The log owns its strings, which are
 * valid UTF-8. */
#ifndef VKLAP_CLI_FOREIGN_IMPORT_KANATA_H
#define VKLAP_CLI_FOREIGN_IMPORT_KANATA_H

#include "core/base/array.h"

#include <stdint.h>

#define KANATA_MAX_FILE_BYTES ((uint64_t)1 << 30)
#define KANATA_MAX_LINE_BYTES 65536
#define KANATA_MAX_OPS 1000000
#define KANATA_MAX_OP_STAGES 1000
#define KANATA_MAX_PROBLEMS 1000

struct kanata_stage {
    char *lane, *name, *detail;
    uint64_t start, end; /* in cycles, from the log's first */
    enum {
        STAGE_OPEN,
        STAGE_SUCCEEDED,
        STAGE_ENDED,
        STAGE_UNFINISHED /* still open where the log ends, which is then its `end` */
    } state;
};

struct kanata_op {
    uint64_t id, line;   /* of its I command */
    uint64_t start, end; /* from then until it retires, or the log ends */
    char *label, *detail;
    bool retired, flushed;
    ARRAY(struct kanata_stage) stages;
    ARRAY(uint64_t) producers; /* their ids */
};

/* Something wrong that did not stop the reading. */
struct kanata_problem {
    uint64_t line;
    char *text;
};

struct kanata_log {
    ARRAY(struct kanata_op) ops; /* in the order of their I lines */
    ARRAY(struct kanata_problem) problems;
    uint64_t problem_count; /* also those past the limit */
};

/* Whether it is a file that begins as a Kanata log does. */
bool kanata_is_log(const char *path);

/* Prints each problem as FILE:LINE. False after a fault. Free the log either way. */
bool kanata_read(struct kanata_log *log, const char *path);
void kanata_free(struct kanata_log *log);

#endif
