#include "core/measure/distribution.h"

#include "core/base/order.h"

#include <string.h>

/* A bucket is at most 1/64 as wide as its values, so its middle is within 0.8% of each. */
#define PRECISION_BITS 6
#define COUNT_BITS 20
#define COUNT_MASK ((UINT32_C(1) << COUNT_BITS) - 1)
#define BUCKET_NUMBERS (1 << (32 - COUNT_BITS))

static uint16_t bucket_of(uint64_t ns)
{
    unsigned shift = 63 - PRECISION_BITS - (unsigned)__builtin_clzll(ns | 1 << PRECISION_BITS);
    return (uint16_t)((shift << PRECISION_BITS) + (ns >> shift));
}

static uint64_t bucket_middle_ns(uint64_t bucket)
{
    if (bucket >> PRECISION_BITS == 0)
        return bucket;
    uint64_t shift = (bucket >> PRECISION_BITS) - 1;
    return ((bucket - (shift << PRECISION_BITS)) << shift) + (UINT64_C(1) << shift) / 2;
}

/* The first place that is not below `key`. The loop has no branch that depends on the data, since
 * those could not be predicted. */
static size_t find_place(const uint32_t *buckets, size_t count, uint32_t key)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += buckets[low + count / 2] < key ? count / 2 : 0;
    return low + (count && buckets[low] < key);
}

/* A tree has thousands of histograms, so one grows in small steps. */
static bool insert_bucket(struct distribution *distribution, size_t place, uint32_t empty)
{
    size_t count = distribution->bucket_count, capacity = distribution->bucket_capacity;
    if (count == capacity &&
        !array_fit(&distribution->buckets, &capacity, count + count / 8 + 6, sizeof empty))
        return false;
    distribution->bucket_capacity = (uint16_t)capacity;
    distribution->bucket_count++;
    uint32_t *bucket = distribution->buckets + place;
    memmove(bucket + 1, bucket, (count - place) * sizeof *bucket);
    *bucket = empty;
    return true;
}

/* False if there was no memory. */
static bool count_at(struct distribution *distribution, size_t place)
{
    uint32_t *bucket = &distribution->buckets[place];
    if ((*bucket & COUNT_MASK) < COUNT_MASK) {
        ++*bucket;
        return true;
    }
    if (!distribution->carries &&
        !(distribution->carries = calloc(BUCKET_NUMBERS, sizeof(uint64_t))))
        return false;
    *bucket &= ~COUNT_MASK;
    distribution->carries[*bucket >> COUNT_BITS] += COUNT_MASK + 1;
    return true;
}

/* Returns the bucket's place. */
__attribute__((noinline)) static size_t search_and_count(struct distribution *distribution,
                                                         uint32_t bucket)
{
    uint32_t empty = bucket << COUNT_BITS;
    size_t place = find_place(distribution->buckets, distribution->bucket_count, empty);
    bool is_in_use =
        place < distribution->bucket_count && distribution->buckets[place] >> COUNT_BITS == bucket;
    if (!(is_in_use || insert_bucket(distribution, place, empty)) || !count_at(distribution, place))
        distribution->percentiles_lost = true;
    return place;
}

/* Around the usual values every bucket is in use, so a bucket's place is likely to be as far from
 * its number as the last one's was. `offset` keeps that from one call to the next. */
static inline void count_in_bucket(struct distribution *distribution, uint32_t bucket,
                                   size_t *offset)
{
    size_t place = bucket + *offset;
    /* A single comparison checks that this is the right bucket, and that its count will not
     * overflow. */
    if (place < distribution->bucket_count &&
        distribution->buckets[place] - (bucket << COUNT_BITS) < COUNT_MASK)
        distribution->buckets[place]++;
    else
        *offset = search_and_count(distribution, bucket) - bucket;
}

/* Moves the oldest waiting values into the histogram. False if that cost it its percentiles. */
__attribute__((noinline)) static bool count_waiting(struct distribution *distribution, size_t count)
{
    bool lost_before = distribution->percentiles_lost;
    for (size_t i = 0, offset = 0; i < count; i++)
        count_in_bucket(distribution, distribution->waiting[i], &offset);
    distribution->waiting_count -= (uint8_t)count;
    for (size_t i = 0; i < distribution->waiting_count; i++)
        distribution->waiting[i] = distribution->waiting[count + i];
    return distribution->percentiles_lost == lost_before;
}

static void note_if_first(struct distribution *distribution, uint64_t ns)
{
    if (distribution->count == 0)
        distribution->first_ns = distribution->min_ns = ns;
}

static inline void add_to_figures(struct distribution *distribution, uint64_t ns)
{
    distribution->count++;
    if (ns < distribution->min_ns)
        distribution->min_ns = ns;
    if (ns > distribution->max_ns)
        distribution->max_ns = ns;
    distribution->last_ns = ns;
    distribution->total_ns += ns;

    /* Welford's update, which stays accurate however long the run. */
    double value = (double)(int64_t)ns, deviation = value - distribution->mean_ns;
    distribution->mean_ns += deviation / (double)(int64_t)distribution->count;
    distribution->squared_deviations += deviation * (value - distribution->mean_ns);
}

bool distribution_add(struct distribution *distribution, uint64_t ns)
{
    bool is_kept = distribution->waiting_count < DISTRIBUTION_WAITING ||
                   count_waiting(distribution, DISTRIBUTION_WAITING);
    distribution->waiting[distribution->waiting_count++] = bucket_of(ns);
    note_if_first(distribution, ns);
    add_to_figures(distribution, ns);
    return is_kept;
}

bool distribution_add_all(struct distribution *distribution, const uint64_t *ns, size_t count)
{
    bool lost_before = distribution->percentiles_lost;
    for (size_t i = 0, offset = 0; i < count; i++)
        count_in_bucket(distribution, bucket_of(ns[i]), &offset);
    if (count > 0)
        note_if_first(distribution, ns[0]);
    struct distribution copy = *distribution; /* which can stay in registers */
    for (size_t i = 0; i < count; i++)
        add_to_figures(&copy, ns[i]);
    *distribution = copy;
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
    unsigned top_bit =
        variance < 1e18 ? 32 - (unsigned)__builtin_clzll((uint64_t)variance | 1) / 2 : 62;
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << top_bit; bit; bit >>= 1) {
        double least = (double)(root | bit) - 0.5;
        if (least * least <= variance)
            root |= bit;
    }
    return root;
}

/* The bucket of the value with that rank, counting from 1. */
static uint32_t bucket_at_rank(const struct distribution *distribution, uint64_t rank)
{
    uint16_t waiting[DISTRIBUTION_WAITING];
    size_t waiting_count = distribution->waiting_count;
    for (size_t i = 0; i < waiting_count; i++) {
        size_t at = i;
        for (; at > 0 && waiting[at - 1] > distribution->waiting[i]; at--)
            waiting[at] = waiting[at - 1];
        waiting[at] = distribution->waiting[i];
    }

    uint64_t seen = 0;
    for (size_t place = 0, next = 0; place < distribution->bucket_count || next < waiting_count;) {
        uint32_t bucket = place < distribution->bucket_count
                              ? distribution->buckets[place] >> COUNT_BITS
                              : BUCKET_NUMBERS;
        if (next < waiting_count && waiting[next] < bucket) {
            bucket = waiting[next++];
            seen++;
        } else {
            seen += (distribution->buckets[place++] & COUNT_MASK) +
                    (distribution->carries ? distribution->carries[bucket] : 0);
        }
        if (seen >= rank)
            return bucket;
    }
    return bucket_of(distribution->max_ns);
}

uint64_t distribution_percentile_ns(const struct distribution *distribution, unsigned percent)
{
    uint64_t rank = (distribution->count * percent + 99) / 100;
    if (rank <= 1)
        return distribution->min_ns;
    if (rank >= distribution->count)
        return distribution->max_ns;
    uint64_t ns = bucket_middle_ns(bucket_at_rank(distribution, rank));
    return lesser(greater(ns, distribution->min_ns), distribution->max_ns);
}

void distribution_free(struct distribution *distribution)
{
    free(distribution->buckets);
    free(distribution->carries);
    distribution->buckets = NULL;
    distribution->carries = NULL;
    distribution->bucket_count = distribution->bucket_capacity = 0;
}

/* Until it parts, a follower's values are in the same buckets as the leader's first ones, and the
 * values by which the leader is ahead are all still waiting. */
static size_t lead_of(const struct distribution *leader, const struct follower *follower)
{
    return (size_t)(leader->count - follower->count);
}

struct distribution follower_view(const struct follower *follower,
                                  const struct distribution *leader)
{
    struct distribution view = {.percentiles_lost = true};
    if (!follower->has_parted) {
        view = *leader;
        view.waiting_count -= (uint8_t)lead_of(leader, follower);
    } else if (follower->own) {
        view = *follower->own;
    }
    view.count = follower->count;
    view.min_ns = follower->min_ns;
    view.max_ns = follower->max_ns;
    return view;
}

/* NULL for no bytes. */
static void *copy_of(const void *block, size_t bytes, bool *has_failed)
{
    void *copy = bytes ? malloc(bytes) : NULL;
    *has_failed |= bytes && !copy;
    return copy ? memcpy(copy, block, bytes) : NULL;
}

bool follower_part(struct follower *follower, const struct distribution *leader)
{
    if (follower->has_parted)
        return true;
    struct distribution own = follower_view(follower, leader);
    bool has_failed = false;
    own.buckets = copy_of(own.buckets, own.bucket_capacity * sizeof(uint32_t), &has_failed);
    own.carries =
        copy_of(own.carries, own.carries ? BUCKET_NUMBERS * sizeof(uint64_t) : 0, &has_failed);
    follower->own = copy_of(&own, has_failed ? 0 : sizeof own, &has_failed);
    follower->has_parted = true;
    if (has_failed)
        distribution_free(&own);
    return !has_failed;
}

bool follower_add_to_leader(struct follower *follower, struct distribution *leader, uint64_t ns)
{
    bool is_kept = true;
    if (leader->waiting_count == DISTRIBUTION_WAITING && !follower->has_parted) {
        size_t followed = DISTRIBUTION_WAITING - lead_of(leader, follower);
        is_kept = followed ? count_waiting(leader, followed) : follower_part(follower, leader);
    }
    return distribution_add(leader, ns) && is_kept;
}

bool follower_add(struct follower *follower, const struct distribution *leader, uint64_t ns)
{
    size_t lead = lead_of(leader, follower);
    bool follows = !follower->has_parted && lead > 0 &&
                   leader->waiting[leader->waiting_count - lead] == bucket_of(ns);
    bool is_kept = follows || (follower_part(follower, leader) &&
                               (!follower->own || distribution_add(follower->own, ns)));
    follower->min_ns = follower->count++ ? lesser(follower->min_ns, ns) : ns;
    follower->max_ns = greater(follower->max_ns, ns);
    return is_kept;
}

void follower_free(struct follower *follower)
{
    if (follower->own)
        distribution_free(follower->own);
    free(follower->own);
    follower->own = NULL;
}
