/* The capture's format, for its writer and its readers. capture.schema states it, and these follow:
 *
 * - For each file NAME.csv, a row type such as `struct submit_row`, and NAME_schema, which
 * describes the row's members as columns.
 * - For each fact of capture.csv, a constant such as FACT_STATE, of `enum text_fact` or
 *   `enum number_fact`.
 *
 * A row owns none of its text. Everything here is constant, so any thread may use it. */
#ifndef VKLAP_CORE_FORMAT_SCHEMA_H
#define VKLAP_CORE_FORMAT_SCHEMA_H

#include "core/format/notes.h"

#include <stddef.h>
#include <stdint.h>

#define CAPTURE_FORMAT_VERSION 1
#define RECENT_FRAMES 128

/* What a row's number is when its cell is empty. */
#define BLANK UINT64_MAX

static inline uint64_t number_if(bool is_known, uint64_t number)
{
    return is_known ? number : BLANK;
}

/* capture.schema says what these types and flags mean. */
enum cell_type {
    CELL_NUMBER,
    CELL_INSTANT,
    CELL_ID,
    CELL_WORD,
    CELL_TEXT,
    CELL_QUOTED,
    CELL_NOTES,
    CELL_TENTHS,
    CELL_HUNDREDTHS,
};

enum column_flag {
    COLUMN_REQUIRED = 1,
    COLUMN_DERIVED = 2,
};

enum fact_type {
    FACT_TYPE_TEXT,
    FACT_TYPE_NUMBER,
    FACT_TYPE_DIGITS,
};

struct schema_column {
    const char *name;
    enum cell_type type;
    size_t offset; /* of its member in the row */
    unsigned flags;
};

struct file_schema {
    const char *name;
    const struct schema_column *columns;
    size_t column_count;
};

struct fact_schema {
    const char *pattern; /* the key, or for a family of keys, a pattern with a '*' */
    enum fact_type type;
};

/* The figures of a timer's runs, on the GPU or on the CPU. */
struct timing {
    uint64_t count; /* timed_count or cpu_count */
    uint64_t total_ns;
    uint64_t min_ns, mean_ns, stddev_ns, p50_ns, p95_ns, p99_ns, max_ns, last_ns;
    uint64_t per_frame_ns;
};

#include "generated/capture_schema.h"

/* Every CSV file but capture.csv, and every fact. A NULL ends each list. */
extern const struct file_schema *const file_schemas[];
extern const struct fact_schema fact_schemas[];

/* By `enum text_fact` and by `enum number_fact`. */
extern const char *const text_fact_keys[], *const number_fact_keys[];

#endif
