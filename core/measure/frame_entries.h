/* What each timer took in one frame. A complete frame is kept for a while, so its entries are then
 * packed into a fifth of the space. */
#ifndef VKLAP_CORE_MEASURE_FRAME_ENTRIES_H
#define VKLAP_CORE_MEASURE_FRAME_ENTRIES_H

#include "core/base/packed_number.h"
#include "core/measure/timer_tree.h"

/* One timer in a frame that is not complete. */
struct frame_entry {
    struct measured_timer *timer;
    _Alignas(8) uint64_t gpu_ns; /* so that it is as large in a 32-bit program */
    uint64_t cpu_ns;
    uint32_t count;
    bool ran; /* else it only ended here, between batches, which gives it CPU time */
    bool gpu_partial;
};

/* Reads packed entries. Set the first two to their bytes, and leave the rest zero. */
struct entry_reader {
    const uint8_t *next, *end;

    /* The one that was read last. */
    uint32_t timer_id, count;
    uint64_t gpu_ns, cpu_ns;
    bool gpu_partial;
};

#define PACKED_ENTRY_MAX_BYTES                                                                     \
    (3 * PACKED_NUMBER_MAX_BYTES) /* the first two numbers take half as much */
_Static_assert(PACKED_ENTRY_MAX_BYTES <= sizeof(struct frame_entry), "they are packed in place");

/* Returns the end. `last_id` is that of the entry packed before, or 0. Ids mostly rise by one, so
 * only the difference is stored. */
static inline uint8_t *entry_pack(uint8_t *out, struct frame_entry entry, uint32_t last_id)
{
    out = pack_number(out, (uint32_t)(entry.timer->id - last_id));
    out = pack_number(out, (uint64_t)entry.count << 1 | entry.gpu_partial);
    return pack_number(pack_number(out, entry.gpu_ns), entry.cpu_ns);
}

/* False after the last. */
static inline bool entry_read(struct entry_reader *reader)
{
    if (reader->next == reader->end)
        return false;
    reader->timer_id += (uint32_t)unpack_number(&reader->next);
    uint64_t count = unpack_number(&reader->next);
    reader->count = (uint32_t)(count >> 1);
    reader->gpu_partial = count & 1;
    reader->gpu_ns = unpack_number(&reader->next);
    reader->cpu_ns = unpack_number(&reader->next);
    return true;
}

#endif
