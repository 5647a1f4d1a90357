/* A summary of any number of durations, in bounded memory. All zeros is an empty one. */
#ifndef VKLAP_CORE_MEASURE_DISTRIBUTION_H
#define VKLAP_CORE_MEASURE_DISTRIBUTION_H

#include "core/base/array.h"
#include "core/base/prefetch.h"

#include <stdint.h>

#define DISTRIBUTION_WAITING 12

struct distribution {
    uint64_t total_ns, min_ns, max_ns, first_ns, last_ns;
    uint64_t centre_ns;        /* near the mean, so that `squared_deviations` stays precise */
    double squared_deviations; /* from the centre */

    /* A histogram with 64 buckets to each power of two. Only those in use are here, in order, each
     * as its number above the low bits of its count. */
    uint32_t *buckets;
    uint64_t *carries; /* the rest of each count, by number; NULL until one needs it */
    uint16_t bucket_count, bucket_capacity;
    bool percentiles_lost; /* to a shortage of memory */

    /* The buckets of the latest values, which are not counted there yet. The histograms of a large
     * tree do not fit in the CPU's cache, so each is visited once for several values. */
    uint8_t waiting_count;
    uint16_t waiting[DISTRIBUTION_WAITING];

    uint64_t count; /* of all values */
};

/* False if this cost it its percentiles. */
bool distribution_add(struct distribution *distribution, uint64_t ns);
bool distribution_add_all(struct distribution *distribution, const uint64_t *ns, size_t count);

/* Asks for the histogram ahead of time, if the next value will need it. */
__attribute__((always_inline)) static inline void
distribution_prefetch(const struct distribution *distribution)
{
    if (distribution->waiting_count == DISTRIBUTION_WAITING)
        prefetch(distribution->buckets, distribution->bucket_count * sizeof(uint32_t));
}

/* These three need at least one value; the deviation needs two. */
uint64_t distribution_mean_ns(const struct distribution *distribution);
uint64_t distribution_stddev_ns(const struct distribution *distribution);
uint64_t distribution_percentile_ns(const struct distribution *distribution, unsigned percent);

static inline bool distribution_has_percentiles(const struct distribution *distribution)
{
    return distribution->count > 0 && !distribution->percentiles_lost;
}

struct percentiles {
    uint64_t p50_ns, p95_ns, p99_ns;
};

/* In one pass. They are BLANK if it has none. */
struct percentiles distribution_percentiles(const struct distribution *distribution);

void distribution_free(struct distribution *distribution);

/* The extremes and percentiles of a second series of values, which is likely to repeat those of its
 * `leader` a little later. So it is with a timer's frames, if it has one call in each. For as long
 * as that holds, the leader's histogram serves both. All zeros is an empty one. */
struct follower {
    uint64_t count, min_ns, max_ns;
    struct distribution *own; /* NULL unless it has parted, and there was memory for that */
    bool has_parted;
};

/* A leader must get all of its values through the first of these. Both return false if the value
 * cost either series its percentiles. */
bool follower_add_to_leader(struct follower *follower, struct distribution *leader, uint64_t ns);
bool follower_add(struct follower *follower, const struct distribution *leader, uint64_t ns);

/* Gives it a histogram of its own, unless it has one. The leader then takes values in any way.
 * False if that cost it its percentiles. */
bool follower_part(struct follower *follower, const struct distribution *leader);

/* A distribution that has only a count, extremes and percentiles. It borrows its histogram, until
 * the next value is added to either series. */
struct distribution follower_view(const struct follower *follower,
                                  const struct distribution *leader);

void follower_free(struct follower *follower);

static inline uint64_t divide_rounded(uint64_t total, uint64_t count)
{
    return count ? total / count + (total % count >= count - count / 2) : 0;
}

#endif
