#include "layer/recording/query_set.h"

#include "layer/device/device.h"

#define RESULT_FLAGS (VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)

static struct query_slot slot_after(struct query_slot slot, uint32_t count)
{
    return (struct query_slot){slot.pool, slot.query + count, slot.number + count};
}

static void add_range(struct query_set *set, enum query_kind kind, struct query_slot slot,
                      uint32_t count)
{
    if (set->open_range[kind]) {
        struct query_range *open = &set->ranges.items[set->open_range[kind] - 1];
        struct query_slot end = slot_after(open->first, open->count);
        if (end.pool == slot.pool && end.query == slot.query && end.number == slot.number) {
            open->count += count;
            return;
        }
    }
    set->ranges.items[set->ranges.count++] = (struct query_range){slot, count, kind, false};
    set->open_range[kind] = (uint32_t)set->ranges.count;
}

static void catch_up(struct query_set *set, enum query_kind kind)
{
    struct query_chunk *chunk = set->chunks[kind];
    if (!chunk)
        return;
    uint32_t taken = set->cursors[kind].next.number - set->result_count[kind];
    chunk->used += taken;
    set->result_count[kind] += taken;
    set->ranges.items[set->open_range[kind] - 1].count += taken;
}

void query_set_finish(struct query_set *set)
{
    set->result_words = 0;
    for (unsigned left = set->kinds; left; left &= left - 1) {
        enum query_kind kind = __builtin_ctz(left);
        catch_up(set, kind);
        set->offsets_words[kind] = set->result_words;
        set->result_words += set->result_count[kind] * (uint32_t)query_words(kind);
    }
}

bool query_set_take(struct query_set *set, struct family *family, enum query_kind kind,
                    uint32_t views, struct query_slot *slot)
{
    uint32_t repeats = kind == QUERY_STAMP ? family->device->stamp_repeats : 1;
    uint32_t wanted = repeats * views;
    struct query_cursor *cursor = &set->cursors[kind];
    if (views == 1 && cursor->left >= wanted) {
        *slot = query_cursor_take(cursor, wanted);
        return true;
    }
    catch_up(set, kind);
    if (!ARRAY_RESERVE(set->ranges, 2))
        return false;
    uint32_t spare = family->device->spare_queries;
    struct query_chunk *chunk = set->chunks[kind];
    if (!chunk || chunk->used + wanted + spare > chunk->queries) {
        chunk = set->ours ? query_store_take_own(family)
                          : query_store_take(family, kind, wanted + spare, set->result_count[kind]);
        if (!chunk)
            return false;
        set->kinds |= 1U << kind;
        chunk->next = set->chunks[kind];
        set->chunks[kind] = chunk;
    }
    *slot = (struct query_slot){chunk->pool, chunk->first + chunk->used, set->result_count[kind]};
    chunk->used += wanted;

    /* An unread second timestamp is copied with the first, as one long copy is cheaper than many.
     * Of several views, only the first is sure to be written. */
    uint32_t waited = views == 1 ? repeats : 1;
    add_range(set, kind, *slot, waited);
    set->result_count[kind] += waited;
    if (views > 1 && kind != QUERY_STAMP) {
        set->ranges.items[set->ranges.count++] =
            (struct query_range){slot_after(*slot, 1), views - 1, kind, true};
        set->result_count[kind] += views - 1;
    }
    cursor->next =
        (struct query_slot){chunk->pool, chunk->first + chunk->used, set->result_count[kind]};
    cursor->left = views == 1 ? chunk->queries - spare - chunk->used : 0;
    return true;
}

/* Of the barriers that make ANV wait for dispatches, this access mask works in every version. */
void query_await_dispatches(const struct family *family, VkCommandBuffer handle)
{
    static const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                            .dstAccessMask = VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const struct device *device = family->device;
    if ((device->quirks & QUIRK_EARLY_STAMPS) && (family->flags & VK_QUEUE_COMPUTE_BIT))
        device->next.CmdPipelineBarrier(handle, all, all, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void query_write_stamp(const struct device *device, VkCommandBuffer handle, struct query_slot slot,
                       uint32_t views, bool in_pass)
{
    device->next.CmdWriteTimestamp(handle, STAMP_STAGE, slot.pool, slot.query);
    if (device->stamp_repeats > 1)
        device->next.CmdWriteTimestamp(handle, STAMP_STAGE, slot.pool, slot.query + views);
    if (device->settings.isolate && !in_pass) {
        const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        static const VkMemoryBarrier barrier = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        };
        device->next.CmdPipelineBarrier(handle, all, all, 0, 1, &barrier, 0, NULL, 0, NULL);
    }
}

void query_set_clear(struct query_set *set, struct family *family)
{
    for (unsigned left = set->kinds; left; left &= left - 1) {
        enum query_kind kind = __builtin_ctz(left);
        query_store_give_back(family, set->chunks[kind]);
        set->cursors[kind] = (struct query_cursor){0};
        set->chunks[kind] = NULL;
        set->result_count[kind] = set->open_range[kind] = 0;
    }
    set->ranges.count = set->kinds = set->result_words = 0;
    set->ours = false;
}

uint64_t query_set_slots(const struct query_set *set, enum query_kind kind)
{
    uint64_t slots = 0;
    for (const struct query_chunk *chunk = set->chunks[kind]; chunk; chunk = chunk->next)
        slots += chunk->used;
    return slots;
}

void query_set_reset(const struct query_set *set, const struct device *device,
                     VkCommandBuffer handle)
{
    for (unsigned left = set->kinds; left; left &= left - 1) {
        for (const struct query_chunk *chunk = set->chunks[__builtin_ctz(left)];
             chunk && !chunk->reset_ahead; chunk = chunk->next) {
            uint32_t count = chunk->used;
            while (chunk->next && !chunk->next->reset_ahead && chunk->next->pool == chunk->pool &&
                   chunk->next->first + chunk->next->used == chunk->first) {
                chunk = chunk->next;
                count += chunk->used;
            }
            if (handle)
                device->next.CmdResetQueryPool(handle, chunk->pool, chunk->first, count);
            else
                device->reset_on_host(device->handle, chunk->pool, chunk->first, count);
        }
    }
}

static size_t range_offset_words(const struct query_set *set, const struct query_range *range)
{
    return set->offsets_words[range->kind] + range->first.number * query_words(range->kind);
}

void query_set_copy(const struct query_set *set, const struct family *family,
                    VkCommandBuffer handle, VkBuffer buffer, size_t offset_words)
{
    const struct device *device = family->device;
    bool must_be_short =
        (device->quirks & QUIRK_DRAWN_COPIES) && !(family->flags & VK_QUEUE_GRAPHICS_BIT);
    /* Queries that may never be written cannot be waited for. They are copied last, when the waits
     * for the others have given them time to arrive. */
    for (int waiting = 1; waiting >= 0; waiting--) {
        for (size_t i = 0; i < set->ranges.count; i++) {
            struct query_range left = set->ranges.items[i];
            while (left.count > 0 && left.may_stay_unwritten != waiting) {
                uint32_t count = must_be_short && left.count > UNDRAWN_COPY_MAX_QUERIES
                                     ? UNDRAWN_COPY_MAX_QUERIES
                                     : left.count;
                device->next.CmdCopyQueryPoolResults(
                    handle, left.first.pool, left.first.query, count, buffer,
                    (offset_words + range_offset_words(set, &left)) * sizeof(uint64_t),
                    query_words(left.kind) * sizeof(uint64_t),
                    RESULT_FLAGS | (waiting ? VK_QUERY_RESULT_WAIT_BIT : 0));
                left.first = slot_after(left.first, count);
                left.count -= count;
            }
        }
    }
}

void query_set_read(const struct query_set *set, const struct device *device, uint64_t *results)
{
    for (size_t i = 0; i < set->ranges.count; i++) {
        const struct query_range *range = &set->ranges.items[i];
        size_t stride = query_words(range->kind) * sizeof(uint64_t);
        device->next.GetQueryPoolResults(
            device->handle, range->first.pool, range->first.query, range->count,
            range->count * stride, results + range_offset_words(set, range), stride, RESULT_FLAGS);
    }
}
