#include "core/base/array.h"

#include <stdint.h>
#include <string.h>

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_bytes)
{
    if (wanted > SIZE_MAX / 2 / item_bytes)
        return false;
    size_t grown = *capacity ? *capacity : 4;
    while (grown < wanted)
        grown *= 2;
    return array_fit(items_pointer, capacity, grown, item_bytes);
}

bool array_fit(void *items_pointer, size_t *capacity, size_t wanted, size_t item_bytes)
{
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = realloc(items, wanted * item_bytes);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = wanted;
    return true;
}
