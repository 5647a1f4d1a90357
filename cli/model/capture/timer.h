/* One row of timers.csv, whose figures are those of core/format/capture.schema. Any number may be
 * BLANK. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_TIMER_H
#define VKLAP_CLI_MODEL_CAPTURE_TIMER_H

#include "cli/model/capture/counters.h"
#include "cli/support/blank.h"
#include "core/format/notes.h"
#include "core/format/statistics.h"
#include "core/format/timer_kinds.h"

#include <stddef.h>

#define NO_PARENT SIZE_MAX

struct timer {
    /* Its place in its tree. */
    size_t parent; /* an index, or NO_PARENT */
    size_t depth;  /* 0 for a queue */

    /* Valid UTF-8, and but for the title never NULL. */
    char *queue;
    char *kind;
    char *name;
    char *path;
    char *title; /* NULL if it is the name. Read it with timer_title */

    uint64_t id, parent_id;
    bool once; /* its scope */
    TIMER_FIGURE_MEMBERS
    note_set notes;
    counter_list counters; /* those that are no column of timers.csv, by name */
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

/* Frees the text and the counters of a timer that owns them. */
void timer_free(struct timer *timer);

/* The row borrows the timer's text. */
struct timer_row timer_to_row(const struct timer *timer, const char *capture_id);

/* The best name to show. */
static inline const char *timer_title(const struct timer *timer)
{
    return timer->title ? timer->title : timer->name;
}

/* False for a kind that only a newer layer, an import or a gathered row has. */
bool timer_is(const struct timer *timer, enum timer_kind kind);

/* Whether every call's time and statistics were measured. */
bool timer_is_counted_in_full(const struct timer *timer);

/* Every counter that the timer has a whole figure for: its statistics, draws and dispatches, and
 * then `counters`. The names are borrowed. The caller frees the array. */
counter_list timer_counters(const struct timer *timer);

/* Appends a name to a path, which is NULL at the root, escaping it as the layer does. The caller
 * frees the result. */
char *timer_path_join(const char *path, const char *name);

/* Reads a `note` cell. Names from a newer layer are left out. */
note_set notes_parse(const char *text);

#endif
