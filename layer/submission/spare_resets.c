#include "layer/submission/spare_resets.h"

#include "layer/recording/command_buffer.h"
#include "layer/submission/queue.h"

#include <string.h>

static bool add_spare(struct plan_memory *memory, struct batch_place *place, VkCommandBuffer spare)
{
    if (!spare)
        return false;
    size_t gap = place->last_closed_gap;
    if (gap > place->first_entry && memory->entries.items[gap - 1].handle == spare)
        return true;
    if (!ARRAY_RESERVE(memory->entries, 1))
        return false;
    struct entry *entry = memory->entries.items + place->last_closed_gap++;
    size_t after = ++memory->entries.count - place->last_closed_gap;
    memmove(entry + 1, entry, after * sizeof *entry);
    *entry = (struct entry){spare, ENTRY_SPARE};
    return true;
}

bool spare_resets_add(struct plan_memory *memory, struct batch_place *place,
                      struct recording *recording, bool may_be_in_use)
{
    struct family *family = recording->family;
    struct query_set *set = &recording->queries;
    if (query_store_resets_pools(family)) {
        for (size_t i = 0; i < set->pieces.count; i++)
            if (!add_spare(memory, place, set->pieces.items[i].chunk->pool_reset))
                return false;
        return true;
    }
    /* While a copy is not known to be over, the host's reset is only the last resort. */
    bool host_may = family->device->reset_on_host && !may_be_in_use;
    VkCommandBuffer spare = host_may && recording->use.copies_in_flight == 0
                                ? VK_NULL_HANDLE
                                : query_store_spare_reset(family, set->pieces.items,
                                                          set->pieces.count, &set->spare_reset);
    if (spare || !host_may)
        return add_spare(memory, place, spare);
    query_set_reset_on_host(set, family->device);
    return true;
}
