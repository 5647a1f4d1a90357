/* A summary of any number of durations, in bounded memory. All zeros is an empty one. */
#ifndef VKLAP_CORE_MEASURE_DISTRIBUTION_H
#define VKLAP_CORE_MEASURE_DISTRIBUTION_H

#include "core/base/array.h"

#include <stdint.h>

struct distribution {
    uint64_t count;
    uint64_t total_ns, min_ns, max_ns, first_ns, last_ns;
    double mean_ns, squared_deviations;
    /* A histogram with 64 buckets to each power of two. Only those in use are here, in order, each
     * as its number above the low bits of its count. It is empty while all values are equal. */
    ARRAY(uint32_t) buckets;
    uint64_t *carries;     /* the rest of each count, by number; NULL until one needs it */
    uint32_t latest_place; /* of the bucket that was counted last */
    bool percentiles_lost; /* to a shortage of memory */
};

/* False if this value cost it its percentiles. */
bool distribution_add(struct distribution *distribution, uint64_t ns);

/* These three need at least one value; the deviation needs two. */
uint64_t distribution_mean_ns(const struct distribution *distribution);
uint64_t distribution_stddev_ns(const struct distribution *distribution);
uint64_t distribution_percentile_ns(const struct distribution *distribution, unsigned percent);

static inline bool distribution_has_percentiles(const struct distribution *distribution)
{
    return distribution->count > 0 && !distribution->percentiles_lost;
}

void distribution_free(struct distribution *distribution);

static inline uint64_t divide_rounded(uint64_t total, uint64_t count)
{
    return count ? total / count + (total % count >= count - count / 2) : 0;
}

#endif
