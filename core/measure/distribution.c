#include "core/measure/distribution.h"

#include <string.h>

/* A bucket is at most 1/64 as wide as its values, so its middle is within 0.8% of each. */
#define PRECISION_BITS 6
#define COUNT_BITS 20
#define COUNT_MASK ((UINT32_C(1) << COUNT_BITS) - 1)
#define BUCKET_NUMBERS (1 << (32 - COUNT_BITS))

static uint64_t bucket_of(uint64_t ns)
{
    if (ns >> PRECISION_BITS == 0)
        return ns;
    unsigned shift = 63 - PRECISION_BITS - (unsigned)__builtin_clzll(ns);
    return ((uint64_t)shift << PRECISION_BITS) + (ns >> shift);
}

static uint64_t bucket_middle_ns(uint64_t bucket)
{
    if (bucket >> PRECISION_BITS == 0)
        return bucket;
    uint64_t shift = (bucket >> PRECISION_BITS) - 1;
    return ((bucket - (shift << PRECISION_BITS)) << shift) + (UINT64_C(1) << shift) / 2;
}

__attribute__((noinline)) static void search_and_count(struct distribution *distribution,
                                                       uint64_t ns, uint64_t times)
{
    uint32_t empty = (uint32_t)bucket_of(ns) << COUNT_BITS;
    size_t low = 0, count = distribution->buckets.count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (distribution->buckets.items[middle] < empty)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || (distribution->buckets.items[low] & ~COUNT_MASK) != empty) {
        if (!ARRAY_RESERVE(distribution->buckets, 1)) {
            distribution->percentiles_lost = true;
            return;
        }
        uint32_t *place = distribution->buckets.items + low;
        memmove(place + 1, place, (count - low) * sizeof *place);
        *place = empty;
        distribution->buckets.count++;
    }
    uint64_t sum = (distribution->buckets.items[low] & COUNT_MASK) + times;
    distribution->buckets.items[low] = empty | (uint32_t)(sum & COUNT_MASK);
    distribution->latest_place = (uint32_t)low;
    if (sum <= COUNT_MASK)
        return;
    if (distribution->carries || (distribution->carries = calloc(BUCKET_NUMBERS, sizeof(uint64_t))))
        distribution->carries[empty >> COUNT_BITS] += sum - (sum & COUNT_MASK);
    else
        distribution->percentiles_lost = true;
}

/* Around the usual values every bucket is in use, so a place follows from the last one. */
static void count_in_bucket(struct distribution *distribution, uint64_t ns)
{
    uint32_t *buckets = distribution->buckets.items;
    uint64_t bucket = bucket_of(ns);
    size_t place = distribution->latest_place;
    if (place < distribution->buckets.count)
        place += (size_t)(bucket - (buckets[place] >> COUNT_BITS));
    /* A single comparison checks that this is the right bucket, and that its count will not
     * overflow. */
    if (place < distribution->buckets.count &&
        buckets[place] - ((uint32_t)bucket << COUNT_BITS) < COUNT_MASK)
        buckets[place]++;
    else
        search_and_count(distribution, ns, 1);
}

bool distribution_add(struct distribution *distribution, uint64_t ns)
{
    bool lost_before = distribution->percentiles_lost;
    if (distribution->min_ns != distribution->max_ns) {
        count_in_bucket(distribution, ns);
    } else if (distribution->count == 0) {
        distribution->first_ns = distribution->min_ns = distribution->max_ns = ns;
    } else if (ns != distribution->first_ns) {
        search_and_count(distribution, distribution->first_ns, distribution->count);
        search_and_count(distribution, ns, 1);
    }
    if (ns < distribution->min_ns)
        distribution->min_ns = ns;
    if (ns > distribution->max_ns)
        distribution->max_ns = ns;
    distribution->last_ns = ns;
    distribution->total_ns += ns;
    distribution->count++;

    /* Welford's update, which stays accurate however long the run. */
    double value = (double)(int64_t)ns, deviation = value - distribution->mean_ns;
    distribution->mean_ns += deviation / (double)(int64_t)distribution->count;
    distribution->squared_deviations += deviation * (value - distribution->mean_ns);
    return distribution->percentiles_lost == lost_before;
}

uint64_t distribution_mean_ns(const struct distribution *distribution)
{
    return divide_rounded(distribution->total_ns, distribution->count);
}

uint64_t distribution_stddev_ns(const struct distribution *distribution)
{
    if (distribution->count < 2)
        return 0;
    /* The rounded square root, bit by bit: the layer does not link libm. */
    double variance = distribution->squared_deviations / (double)(distribution->count - 1);
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << 62; bit; bit >>= 1) {
        double least = (double)(root | bit) - 0.5;
        if (least * least <= variance)
            root |= bit;
    }
    return root;
}

uint64_t distribution_percentile_ns(const struct distribution *distribution, unsigned percent)
{
    uint64_t rank = (distribution->count * percent + 99) / 100;
    if (rank <= 1)
        return distribution->min_ns;
    uint64_t seen = 0;
    for (size_t i = 0; rank < distribution->count && i < distribution->buckets.count; i++) {
        uint32_t bucket = distribution->buckets.items[i] >> COUNT_BITS;
        seen += (distribution->buckets.items[i] & COUNT_MASK) +
                (distribution->carries ? distribution->carries[bucket] : 0);
        if (seen < rank)
            continue;
        uint64_t ns = bucket_middle_ns(bucket);
        if (ns < distribution->min_ns)
            return distribution->min_ns;
        return ns < distribution->max_ns ? ns : distribution->max_ns;
    }
    return distribution->max_ns;
}

void distribution_free(struct distribution *distribution)
{
    ARRAY_FREE(distribution->buckets);
    free(distribution->carries);
    distribution->carries = NULL;
}
