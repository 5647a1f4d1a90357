#include "layer/recording/query_set.h"

#include "layer/device/device.h"

static struct query_slot slot_after(struct query_slot slot, uint32_t count)
{
    return (struct query_slot){slot.pool, slot.query + count, slot.number + count};
}

static void add_range(struct query_set *set, enum query_kind kind, struct query_slot slot,
                      uint32_t count)
{
    struct query_tally *tally = &set->tallies[kind];
    tally->result_count += count;
    if (tally->open_range) {
        struct query_range *open = &set->ranges.items[tally->open_range - 1];
        struct query_slot end = slot_after(open->first, open->count);
        if (end.pool == slot.pool && end.query == slot.query && end.number == slot.number) {
            open->count += count;
            return;
        }
    }
    set->ranges.items[set->ranges.count++] = (struct query_range){slot, count, kind, false};
    tally->open_range = (uint32_t)set->ranges.count;
}

/* Accounts for what the cursor has handed out. Returns the piece that it is in, if any. */
static struct query_piece *catch_up(struct query_set *set, enum query_kind kind)
{
    struct query_tally *tally = &set->tallies[kind];
    if (!tally->open_piece)
        return NULL;
    struct query_piece *piece = &set->pieces.items[tally->open_piece - 1];
    uint32_t taken = tally->cursor.next.number - tally->result_count;
    piece->count += taken;
    tally->result_count += taken;
    set->ranges.items[tally->open_range - 1].count += taken;
    return piece;
}

static uint32_t piece_end(const struct query_piece *piece)
{
    return piece->first + piece->count;
}

void query_set_finish(struct query_set *set, const struct device *device)
{
    for (unsigned left = set->kinds; left; left &= left - 1) {
        const struct query_piece *piece = catch_up(set, __builtin_ctz(left));
        if (piece)
            query_chunk_leave(piece->chunk, piece_end(piece) + device->spare_queries);
    }
}

bool query_set_take_slowly(struct query_set *set, struct family *family, enum query_kind kind,
                           uint32_t repeats, uint32_t views, struct query_slot *slot)
{
    uint32_t wanted = repeats * views;
    struct query_tally *tally = &set->tallies[kind];
    if (!ARRAY_RESERVE(set->ranges, 2) || !ARRAY_RESERVE(set->pieces, 1))
        return false;
    struct query_piece *piece = catch_up(set, kind);
    uint32_t spare = family->device->spare_queries;
    if (!piece || piece_end(piece) + wanted + spare > piece->chunk->end) {
        piece = &set->pieces.items[set->pieces.count];
        if (!query_store_take(family, kind, wanted + spare, tally->result_count, piece))
            return false;
        tally->open_piece = (uint32_t)++set->pieces.count;
        set->kinds |= 1U << kind;
    }
    *slot = (struct query_slot){piece->chunk->pool, piece_end(piece), tally->result_count};
    piece->count += wanted;

    /* An unread second timestamp is copied with the first, as one long copy is cheaper than many.
     * Of several views, only the first is sure to be written. */
    add_range(set, kind, *slot, views == 1 ? repeats : 1);
    if (views > 1 && kind != QUERY_STAMP) {
        set->ranges.items[set->ranges.count++] =
            (struct query_range){slot_after(*slot, 1), views - 1, kind, true};
        tally->result_count += views - 1;
    }
    tally->cursor.next = (struct query_slot){slot->pool, piece_end(piece), tally->result_count};
    tally->cursor.left = views == 1 ? piece->chunk->end - spare - piece_end(piece) : 0;
    return true;
}

void query_set_clear(struct query_set *set, struct family *family)
{
    if (query_set_is_empty(set))
        return;
    query_store_give_back(family, set->pieces.items, set->pieces.count, set->spare_reset);
    for (; set->kinds; set->kinds &= set->kinds - 1)
        set->tallies[__builtin_ctz(set->kinds)] = (struct query_tally){0};
    set->pieces.count = set->ranges.count = 0;
    set->spare_reset = VK_NULL_HANDLE;
}

uint64_t query_set_slots(const struct query_set *set, enum query_kind kind)
{
    uint64_t slots = 0;
    for (size_t i = 0; i < set->pieces.count; i++)
        if (set->pieces.items[i].chunk->kind == kind)
            slots += set->pieces.items[i].count;
    return slots;
}

void query_set_reset_on_host(const struct query_set *set, const struct device *device)
{
    for (size_t i = 0; i < set->pieces.count; i++) {
        const struct query_piece *piece = &set->pieces.items[i];
        device->reset_on_host(device->handle, piece->chunk->pool, piece->first, piece->count);
    }
}

void query_set_read_on_host(const struct query_set *set, const struct device *device,
                            uint64_t *results)
{
    size_t words = query_words(QUERY_STAMP), stride = words * sizeof(uint64_t);
    for (size_t i = 0; i < set->ranges.count; i++) {
        const struct query_range *range = &set->ranges.items[i];
        device->next.GetQueryPoolResults(
            device->handle, range->first.pool, range->first.query, range->count,
            range->count * stride, results + range->first.number * words, stride, RESULT_FLAGS);
    }
}
