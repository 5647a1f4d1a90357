#include "core/measure/distribution.h"

#include "core/base/order.h"
#include "core/format/blank.h"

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

/* Counts a value at a place where its bucket may be. A single comparison checks that it is, and
 * that its count will not overflow. False if not. */
static inline bool try_place(struct distribution *distribution, size_t place, uint32_t bucket)
{
    bool fits = place < distribution->bucket_count &&
                distribution->buckets[place] - (bucket << COUNT_BITS) < COUNT_MASK;
    if (fits)
        distribution->buckets[place]++;
    return fits;
}

/* The place of each waiting value's bucket, if that is in use. The searches go in step, so that the
 * CPU can overlap them. */
static inline void find_waiting(const struct distribution *distribution,
                                uint32_t places[DISTRIBUTION_WAITING])
{
    const uint32_t *buckets = distribution->buckets;
    for (uint32_t left = distribution->bucket_count; left > 1; left -= left / 2) {
#pragma GCC unroll 12
        for (size_t i = 0; i < DISTRIBUTION_WAITING; i++) {
            uint32_t middle = buckets[places[i] + left / 2] >> COUNT_BITS;
            places[i] += middle <= distribution->waiting[i] ? left / 2 : 0;
        }
    }
}

/* The sum of the values' deviations from the centre. Integers give it exactly, unless a value that
 * is years off makes it too large for them. */
static double drift_ns(const struct distribution *distribution)
{
    double rough_ns = (double)distribution->total_ns -
                      (double)distribution->count * (double)distribution->centre_ns;
    if (rough_ns > 0x1p62 || rough_ns < -0x1p62)
        return rough_ns;
    return (double)(int64_t)(distribution->total_ns -
                             distribution->count * distribution->centre_ns);
}

/* Moves the centre to the mean of one value or more. Doing so now and then is nearly as accurate as
 * Welford's update, and saves its division for each value. */
static void move_centre(struct distribution *distribution)
{
    double drift = drift_ns(distribution), count = (double)(int64_t)distribution->count;
    int64_t step_ns = (int64_t)(drift / count);
    distribution->centre_ns += (uint64_t)step_ns;
    distribution->squared_deviations += (double)step_ns * ((double)step_ns * count - 2 * drift);
}

/* Moves the oldest waiting values into the histogram. False if that cost it its percentiles. */
__attribute__((noinline)) static bool count_waiting(struct distribution *distribution, size_t count)
{
    bool lost_before = distribution->percentiles_lost;
    uint32_t places[DISTRIBUTION_WAITING] = {0};
    find_waiting(distribution, places);
    /* A new bucket moves the others, so those come last. */
    uint16_t missed[DISTRIBUTION_WAITING];
    size_t missed_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!try_place(distribution, places[i], distribution->waiting[i]))
            missed[missed_count++] = distribution->waiting[i];
    for (size_t i = 0; i < missed_count; i++)
        search_and_count(distribution, missed[i]);

    distribution->waiting_count -= (uint8_t)count;
    for (size_t i = 0; i < distribution->waiting_count; i++)
        distribution->waiting[i] = distribution->waiting[count + i];
    move_centre(distribution);
    return distribution->percentiles_lost == lost_before;
}

static void note_if_first(struct distribution *distribution, uint64_t ns)
{
    if (distribution->count == 0)
        distribution->first_ns = distribution->min_ns = distribution->centre_ns = ns;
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
    double deviation = (double)(int64_t)(ns - distribution->centre_ns);
    distribution->squared_deviations += deviation * deviation;
}

/* There must be room for it to wait. It returns true so that its callers can end with it. */
static inline bool add_waiting(struct distribution *distribution, uint64_t ns)
{
    distribution->waiting[distribution->waiting_count++] = bucket_of(ns);
    note_if_first(distribution, ns);
    add_to_figures(distribution, ns);
    return true;
}

/* On its own, so that the usual way saves no registers. */
__attribute__((noinline)) static bool make_room_and_add(struct distribution *distribution,
                                                        uint64_t ns)
{
    bool is_kept = count_waiting(distribution, DISTRIBUTION_WAITING);
    return add_waiting(distribution, ns) && is_kept;
}

bool distribution_add(struct distribution *distribution, uint64_t ns)
{
    return distribution->waiting_count < DISTRIBUTION_WAITING ? add_waiting(distribution, ns)
                                                              : make_room_and_add(distribution, ns);
}

bool distribution_add_all(struct distribution *distribution, const uint64_t *ns, size_t count)
{
    bool lost_before = distribution->percentiles_lost;
    /* Around the usual values every bucket is in use, so a bucket's place is likely to be as far
     * from its number as the last one's was. */
    for (size_t i = 0, offset = 0; i < count; i++) {
        uint32_t bucket = bucket_of(ns[i]);
        if (!try_place(distribution, bucket + offset, bucket))
            offset = search_and_count(distribution, bucket) - bucket;
    }
    if (count > 0)
        note_if_first(distribution, ns[0]);
    struct distribution copy = *distribution; /* which can stay in registers */
    for (size_t i = 0; i < count; i++)
        add_to_figures(&copy, ns[i]);
    *distribution = copy;
    if (count > 0)
        move_centre(distribution);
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
    double drift = drift_ns(distribution), count = (double)distribution->count;
    double variance = (distribution->squared_deviations - drift * drift / count) / (count - 1);
    if (variance <= 0)
        return 0;
    /* The rounded square root, bit by bit: the layer does not link libm. */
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

/* Goes up through the histogram and the waiting values together. */
struct climb {
    uint16_t waiting[DISTRIBUTION_WAITING]; /* in order */
    size_t place, next_waiting;
    uint64_t seen;
    uint32_t bucket;
};

static void begin_climb(struct climb *climb, const struct distribution *distribution)
{
    *climb = (struct climb){0};
    for (size_t i = 0; i < distribution->waiting_count; i++) {
        size_t at = i;
        for (; at > 0 && climb->waiting[at - 1] > distribution->waiting[i]; at--)
            climb->waiting[at] = climb->waiting[at - 1];
        climb->waiting[at] = distribution->waiting[i];
    }
}

/* The bucket of the value with that rank, counting from 1. */
static uint32_t climb_to(struct climb *climb, const struct distribution *distribution,
                         uint64_t rank)
{
    while (climb->seen < rank) {
        bool has_bucket = climb->place < distribution->bucket_count;
        uint32_t bucket =
            has_bucket ? distribution->buckets[climb->place] >> COUNT_BITS : BUCKET_NUMBERS;
        if (climb->next_waiting < distribution->waiting_count &&
            climb->waiting[climb->next_waiting] < bucket) {
            bucket = climb->waiting[climb->next_waiting++];
            climb->seen++;
        } else if (has_bucket) {
            climb->seen += (distribution->buckets[climb->place++] & COUNT_MASK) +
                           (distribution->carries ? distribution->carries[bucket] : 0);
        } else {
            return bucket_of(distribution->max_ns);
        }
        climb->bucket = bucket;
    }
    return climb->bucket;
}

static uint64_t climb_to_percent_ns(struct climb *climb, const struct distribution *distribution,
                                    unsigned percent)
{
    uint64_t rank = (distribution->count * percent + 99) / 100;
    if (rank <= 1)
        return distribution->min_ns;
    if (rank >= distribution->count)
        return distribution->max_ns;
    uint64_t ns = bucket_middle_ns(climb_to(climb, distribution, rank));
    return lesser(greater(ns, distribution->min_ns), distribution->max_ns);
}

uint64_t distribution_percentile_ns(const struct distribution *distribution, unsigned percent)
{
    struct climb climb;
    begin_climb(&climb, distribution);
    return climb_to_percent_ns(&climb, distribution, percent);
}

struct percentiles distribution_percentiles(const struct distribution *distribution)
{
    struct percentiles found = {BLANK, BLANK, BLANK};
    if (!distribution_has_percentiles(distribution))
        return found;
    struct climb climb;
    begin_climb(&climb, distribution);
    found.p50_ns = climb_to_percent_ns(&climb, distribution, 50);
    found.p95_ns = climb_to_percent_ns(&climb, distribution, 95);
    found.p99_ns = climb_to_percent_ns(&climb, distribution, 99);
    return found;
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

__attribute__((noinline)) static bool make_room_and_lead(struct follower *follower,
                                                         struct distribution *leader, uint64_t ns)
{
    size_t followed = DISTRIBUTION_WAITING - lead_of(leader, follower);
    bool is_kept = follower->has_parted ||
                   (followed ? count_waiting(leader, followed) : follower_part(follower, leader));
    return distribution_add(leader, ns) && is_kept;
}

bool follower_add_to_leader(struct follower *follower, struct distribution *leader, uint64_t ns)
{
    return leader->waiting_count < DISTRIBUTION_WAITING ? add_waiting(leader, ns)
                                                        : make_room_and_lead(follower, leader, ns);
}

/* Always true, like add_waiting. */
static inline bool add_to_extremes(struct follower *follower, uint64_t ns)
{
    follower->min_ns = follower->count++ ? lesser(follower->min_ns, ns) : ns;
    follower->max_ns = greater(follower->max_ns, ns);
    return true;
}

__attribute__((noinline)) static bool add_apart(struct follower *follower,
                                                const struct distribution *leader, uint64_t ns)
{
    bool is_kept =
        follower_part(follower, leader) && (!follower->own || distribution_add(follower->own, ns));
    return add_to_extremes(follower, ns) && is_kept;
}

bool follower_add(struct follower *follower, const struct distribution *leader, uint64_t ns)
{
    size_t lead = lead_of(leader, follower);
    bool follows = !follower->has_parted && lead > 0 &&
                   leader->waiting[leader->waiting_count - lead] == bucket_of(ns);
    return follows ? add_to_extremes(follower, ns) : add_apart(follower, leader, ns);
}

void follower_free(struct follower *follower)
{
    if (follower->own)
        distribution_free(follower->own);
    free(follower->own);
    follower->own = NULL;
}
