#include "layer/submission/kits.h"

#include "core/base/linked_list.h"
#include "core/base/order.h"
#include "layer/submission/queue.h"
#include "layer/submission/steps.h"

#include <stdlib.h>
#include <string.h>

/* Before a new kit is made, a few are tried for one that has lain unused for this many times as
 * many submissions as were ever in flight. So only a program that submits very often has many. */
#define KEPT_ROUNDS 6
#define TRIES 4

/* A command buffer can cost a driver 80 KiB. So after this many new kits, each further one must be
 * earned by the reuse of another. */
#define MADE_ON_TRUST 128

/* Lending by turns parts neighbouring chunks, which costs a large batch more resets and copies. So
 * it begins only after this many small calls in a row. */
#define CALLS_BEFORE_TURNS 8

static bool add_to_key(struct kit_key *key, const struct run *run)
{
    const struct query_range *range = run->first;
    const struct query_tally *tally = &run->set->tallies[range->kind];
    const struct query_piece *piece = &run->set->pieces.items[tally->open_piece - 1];
    if (!run->reset || !run->copied || range->count != tally->result_count ||
        range->count != piece->count || range->first.query != piece->first)
        return false;
    uint32_t last = key->span_count - 1;
    if (key->span_count == 0 || key->spans[last].pool != range->first.pool ||
        key->spans[last].first + key->spans[last].count != range->first.query) {
        if (key->span_count == KIT_SPANS)
            return false;
        last = key->span_count++;
        key->spans[last].pool = range->first.pool;
        key->spans[last].first = range->first.query;
    }
    key->spans[last].count += range->count;
    return true;
}

/* False if the call does not fit a kit. */
static bool make_key(struct kit_key *key, const struct queue *queue, const struct groups *groups)
{
    const struct group *group = groups->list.items;
    if (groups->list.count != 1 || group->step_count != KIT_STEPS || queue->family->on_host ||
        groups->result_words > KIT_RESULT_WORDS)
        return false;
    *key = (struct kit_key){.first_stamp = group->first_stamp,
                            .end_stamp = group->end_stamp,
                            .side = group->batch % OWN_SIDES,
                            .follows_copies = queue->has_waited_before_signal};
    for (size_t i = 0; i < groups->runs.count; i++)
        if (!add_to_key(key, &groups->runs.items[i]))
            return false;
    return true;
}

static struct kit **bucket_of(struct kits *kits, const struct kit_key *key)
{
    uint64_t mixed = HANDLE_KEY(key->spans[0].pool) + key->spans[0].first + key->side +
                     ((uint64_t)(key->spans[0].count + key->spans[1].first) << 32);
    return &kits->buckets[handle_bucket(mixed, KIT_BUCKET_BITS)];
}

static bool is_free(const struct queue *queue, const struct kit *kit)
{
    return kit->serial <= queue->collected_serial;
}

/* Kits are freed in the order of their use, so if the first with that key is not free, none is. */
static struct kit *find_ready(const struct queue *queue, struct kit *kit, const struct kit_key *key)
{
    while (kit && memcmp(&kit->key, key, sizeof *key) != 0)
        kit = kit->next;
    return kit && is_free(queue, kit) ? kit : NULL;
}

/* One that is in no bucket. */
static struct kit *find_blank(struct queue *queue)
{
    struct kits *kits = &queue->kits;
    uint64_t kept = KEPT_ROUNDS * lesser(queue->submission_count, MAX_KITS);
    for (uint32_t tries = 0; tries < TRIES && tries < kits->count; tries++) {
        struct kit *kit = &kits->items[kits->last_tried = (kits->last_tried + 1) % kits->count];
        if (!is_free(queue, kit) || kit->serial + kept > queue->last_serial)
            continue;
        struct kit **bucket = bucket_of(kits, &kit->key);
        if (kit->prev)
            DL_DELETE(*bucket, kit);
        kit->prev = NULL;
        return kit;
    }
    if (kits->unearned == MADE_ON_TRUST || !readback_has_kit_room(queue->family) ||
        (!kits->items && !(kits->items = calloc(MAX_KITS, sizeof *kits->items))) ||
        !readback_take_for_kit(queue->family, &kits->items[kits->count].results))
        return NULL;
    kits->unearned++;
    return &kits->items[kits->count++];
}

static bool record(struct queue *queue, struct kit *kit, const struct groups *groups)
{
    for (uint32_t i = 0; i < KIT_STEPS; i++) {
        if (!kit->handles[i])
            kit->handles[i] = family_new_command_buffer(queue->family, &queue->own_buffers.pool);
        if (!kit->handles[i] ||
            !step_record(queue, groups, groups->list.items, i, kit->handles[i], 0, &kit->results))
            return false;
    }
    return true;
}

const struct kit *kit_take(struct queue *queue, const struct groups *groups)
{
    struct kit_key key;
    bool is_small = make_key(&key, queue, groups);
    queue->kits.small_calls =
        is_small ? LESSER(queue->kits.small_calls + 1, CALLS_BEFORE_TURNS) : 0;
    if (!is_small)
        return NULL;
    struct kit **bucket = bucket_of(&queue->kits, &key);
    struct kit *kit = find_ready(queue, *bucket, &key);
    if (kit) {
        queue->kits.unearned -= queue->kits.unearned > 0;
        DL_DELETE(*bucket, kit);
    } else if ((kit = find_blank(queue)) && record(queue, kit, groups)) {
        kit->key = key;
    } else {
        return NULL;
    }
    DL_APPEND(*bucket, kit);
    kit->serial = queue->last_serial + 1;
    return kit;
}

unsigned kits_next_turn(const struct queue *queue)
{
    return queue->kits.small_calls < CALLS_BEFORE_TURNS ? 0
                                                        : queue->own_stamps.batches % BATCH_TURNS;
}

void kits_free(struct kits *kits)
{
    free(kits->items);
}
