/* The names and paths of a tree's timers at one moment: a pipeline can be renamed at any time. They
 * are worked out on the writer's thread, from the parts of a timer that never change. */
#ifndef VKLAP_CORE_WRITER_TIMER_NAMES_H
#define VKLAP_CORE_WRITER_TIMER_NAMES_H

#include "core/measure/pipeline_table.h"
#include "core/measure/timer_tree.h"

struct listed_timer {
    const struct measured_timer *timer;
    const char *pass_title; /* or NULL */
};

/* timers.csv as numbers, without its names, paths and titles, which can be far longer. */
struct timer_rows {
    ARRAY(struct listed_timer) all; /* in tree order */
    ARRAY(uint8_t) figures;         /* packed, row after row */
    bool failed;                    /* for want of memory */
};

struct timer_name;

struct timer_names {
    struct timer_name *by_id;
    ARRAY(char) pipeline_names;
    ARRAY(char) path;
};

/* False if there was no memory. Either way, free it. */
bool timer_names_take(struct timer_names *names, const struct timer_rows *rows,
                      struct pipeline_table *pipelines);

const char *timer_names_name(const struct timer_names *names, const struct measured_timer *timer);

const char *timer_names_title(const struct timer_names *names, const struct listed_timer *listed);

/* Call it for each timer in tree order. The text lasts until the next call. NULL if there was no
 * memory. */
const char *timer_names_path(struct timer_names *names, const struct measured_timer *timer);

void timer_names_free(struct timer_names *names);

#endif
