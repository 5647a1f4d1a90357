/* A range of frames, batches or time. */
#ifndef VKLAP_CLI_SUPPORT_RANGE_H
#define VKLAP_CLI_SUPPORT_RANGE_H

#include "cli/support/blank.h"

/* Both ends are in it. */
struct range {
    bool is_set;
    uint64_t first, last;
};

/* True of any value if the range is not set. */
static inline bool range_holds(struct range range, uint64_t value)
{
    return !range.is_set || (value >= range.first && value <= range.last);
}

/* Widens the range to hold the value, or sets it to that alone. */
static inline void range_add(struct range *range, uint64_t value)
{
    if (!range->is_set)
        *range = (struct range){true, value, value};
    range->first = known_min(range->first, value);
    range->last = known_max(range->last, value);
}

static inline struct range range_around(uint64_t middle, uint64_t reach)
{
    return (struct range){true, known_less(middle, reach), known_sum(middle, reach)};
}

#endif
