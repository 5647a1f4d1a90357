/* One row of timers.csv, whose figures are those of core/format/capture.schema. Any number may be
 * BLANK. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_TIMER_H
#define VKLAP_CLI_MODEL_CAPTURE_TIMER_H

#include "cli/support/blank.h"
#include "core/format/notes.h"
#include "core/format/statistics.h"

#include <stddef.h>

#define NO_PARENT SIZE_MAX

struct timer {
    /* Its place in its tree. */
    size_t parent; /* an index, or NO_PARENT */
    size_t depth;  /* 0 for a queue */

    /* Valid UTF-8, and never NULL. */
    char *queue;
    char *kind;
    char *name;
    char *path;

    uint64_t id, parent_id;
    bool once; /* its scope */
    TIMER_FIGURE_MEMBERS
    note_set notes;
};

/* A numeric column, and the member that holds it. */
struct number_column {
    const char *name;
    size_t offset;
};

/* `pipeline_id` and the numbers after it, in the file's order. A NULL name ends them. */
extern const struct number_column timer_columns[];

static inline uint64_t column_get(const struct number_column *column, const void *row)
{
    return *(const uint64_t *)((const char *)row + column->offset);
}

static inline void column_set(const struct number_column *column, void *row, uint64_t value)
{
    *(uint64_t *)((char *)row + column->offset) = value;
}

/* A timer with no parent and no text, and with every number blank. */
struct timer timer_blank(void);

/* The timer has copies of the row's text, which the caller frees. */
struct timer timer_from_row(const struct timer_row *row);

/* The row borrows the timer's text. */
struct timer_row timer_to_row(const struct timer *timer, const char *capture_id);

/* Whether its kind is "queue", "label", "pass", "pipeline" and so on. */
bool timer_is(const struct timer *timer, const char *kind);

/* Appends a name to a path, which is NULL at the root, escaping it as the layer does. The caller
 * frees the result. */
char *timer_path_join(const char *path, const char *name);

/* Reads a `note` cell. Names from a newer layer are left out. */
note_set notes_parse(const char *text);

#endif
