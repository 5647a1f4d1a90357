#include "cli/model/capture/counters.h"

#include "cli/support/memory.h"

#include <math.h>
#include <string.h>

const struct counter *counters_find(const counter_list *counters, const char *name)
{
    for (size_t i = 0; i < counters->count; i++)
        if (strcasecmp(counters->items[i].name, name) == 0)
            return &counters->items[i];
    return NULL;
}

void counters_add(counter_list *counters, const counter_list *more)
{
    bool was_empty = counters->count == 0;
    for (size_t i = 0; i < more->count; i++) {
        const struct counter *added = &more->items[i];
        /* Timers mostly have the same counters, in the same order. */
        bool is_in_place =
            i < counters->count && strcasecmp(counters->items[i].name, added->name) == 0;
        struct counter *sum = was_empty ? NULL
                              : is_in_place
                                  ? &counters->items[i]
                                  : (struct counter *)counters_find(counters, added->name);
        if (!sum) {
            MUST_PUSH(*counters, *added);
            continue;
        }
        sum->calls += added->calls;
        sum->total += added->total;
        sum->min = fmin(sum->min, added->min);
        sum->max = fmax(sum->max, added->max);
    }
}

void counters_free(counter_list *counters)
{
    for (size_t i = 0; i < counters->count; i++)
        free(counters->items[i].name);
    ARRAY_FREE(*counters);
}
