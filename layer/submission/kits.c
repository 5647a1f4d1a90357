#include "layer/submission/kits.h"

#include "core/base/linked_list.h"
#include "layer/submission/queue.h"

#include <stdlib.h>
#include <string.h>

/* A kit that has lain unused for so long is recorded afresh before a new one is made. So only a
 * program that submits thousands of times a second has many. */
#define KEPT_NS (50 * MILLISECOND_NS)

/* A command buffer can cost a driver 80 KiB. So after this many new kits, each further one must be
 * earned by the reuse of another. */
#define MADE_ON_TRUST 64

/* Only the queries and their places vary much. */
static uint64_t hash_order(const struct kit_order *order)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < order->command_count; i++) {
        const struct own_command *command = &order->commands[i];
        hash = hash * 31 + HANDLE_KEY(command->pool) +
               (command->first | (uint64_t)command->count << 32);
    }
    return hash;
}

static struct kit **bucket_of(struct kits *kits, uint64_t hash)
{
    return &kits->buckets[handle_bucket(hash, KIT_BUCKET_BITS)];
}

static void link_last(struct kits *kits, struct kit *kit)
{
    struct kit **bucket = bucket_of(kits, kit->hash);
    DL_APPEND2(*bucket, kit, previous_alike, next_alike);
    DL_APPEND(kits->all, kit);
}

static void unlink_kit(struct kits *kits, struct kit *kit)
{
    struct kit **bucket = bucket_of(kits, kit->hash);
    DL_DELETE2(*bucket, kit, previous_alike, next_alike);
    DL_DELETE(kits->all, kit);
}

/* Kits come back in the order of their use, so if the first of a kind is taken, all are. */
static struct kit *find_ready(struct kits *kits, const struct kit_order *order, uint64_t hash)
{
    for (struct kit *kit = *bucket_of(kits, hash); kit; kit = kit->next_alike)
        if (kit->hash == hash && kit->command_count == order->command_count &&
            memcmp(kit->commands, order->commands, order->command_count * sizeof *kit->commands) ==
                0)
            return kit->taken ? NULL : kit;
    return NULL;
}

static struct kit *find_blank(struct queue *queue, uint64_t now_ns)
{
    struct kit *kit = queue->kits.all;
    if (kit && !kit->taken && (now_ns >= kit->used_ns + KEPT_NS || !kit->command_count))
        return kit;
    if (queue->kits.unearned == MADE_ON_TRUST || !readback_has_kit_room(queue->family) ||
        !(kit = calloc(1, sizeof *kit)))
        return NULL;
    if (!readback_take_for_kit(queue->family, &kit->results)) {
        free(kit);
        return NULL;
    }
    link_last(&queue->kits, kit);
    queue->kits.unearned++;
    return kit;
}

static bool record(struct queue *queue, struct kit *kit, const struct kit_order *order)
{
    kit->command_count = 0;
    const struct own_command *next = order->commands;
    for (size_t i = 0; i < order->step_count; i++) {
        if (!kit->handles[i])
            kit->handles[i] = family_new_command_buffer(queue->family, &queue->own_buffers.pool);
        if (!kit->handles[i] ||
            !(next = own_commands_record(queue->family, kit->handles[i], 0, next, &kit->results)))
            return false;
    }
    kit->command_count = (uint32_t)order->command_count;
    memcpy(kit->commands, order->commands, order->command_count * sizeof *kit->commands);
    return true;
}

struct kit *kit_take(struct queue *queue, const struct kit_order *order)
{
    if (order->step_count > KIT_STEPS || order->command_count > KIT_COMMANDS ||
        order->result_words > KIT_RESULT_WORDS)
        return NULL;
    uint64_t hash = hash_order(order);
    struct kit *kit = find_ready(&queue->kits, order, hash);
    if (kit && queue->kits.unearned > 0)
        queue->kits.unearned--;
    if (!kit && !((kit = find_blank(queue, order->now_ns)) && record(queue, kit, order)))
        return NULL;
    unlink_kit(&queue->kits, kit);
    kit->hash = hash;
    kit->used_ns = order->now_ns;
    atomic_store_explicit(&kit->taken, true, memory_order_relaxed);
    link_last(&queue->kits, kit);
    return kit;
}

void kit_give_back(struct kit *kit)
{
    readback_clear(&kit->results);
    atomic_store_explicit(&kit->taken, false, memory_order_release);
}

void kits_free(struct kits *kits)
{
    for (struct kit *kit = kits->all, *next; kit; kit = next) {
        next = kit->next;
        free(kit);
    }
}
