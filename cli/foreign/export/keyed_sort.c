/* A radix sort from the lowest digit up, or for a few items an insertion sort. */
#include "cli/foreign/export/keyed_sort.h"

#include "cli/support/memory.h"
#include "core/base/order.h"

#include <string.h>

#define FEW_ITEMS 64
#define DIGIT_BITS 10
#define DIGIT_VALUES (1 << DIGIT_BITS)

static void sort_few(struct keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(struct keyed *to, const struct keyed *from, size_t count, uint64_t least,
                          unsigned shift)
{
    size_t places[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        places[((from[i].key - least) >> shift) % DIGIT_VALUES]++;
    for (size_t digit = 0, place = 0; digit < DIGIT_VALUES; digit++) {
        size_t items = places[digit];
        places[digit] = place;
        place += items;
    }
    for (size_t i = 0; i < count; i++)
        to[places[((from[i].key - least) >> shift) % DIGIT_VALUES]++] = from[i];
}

void keyed_sort(struct keyed *items, size_t count)
{
    if (count <= FEW_ITEMS) {
        sort_few(items, count);
        return;
    }
    uint64_t least = UINT64_MAX, most = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        is_sorted &= items[i].key >= most;
        least = lesser(least, items[i].key);
        most = greater(most, items[i].key);
    }
    if (is_sorted)
        return;

    struct keyed *spare = must(malloc(count * sizeof *spare)), *from = items, *to = spare;
    for (unsigned shift = 0; shift < 64 && (most - least) >> shift; shift += DIGIT_BITS) {
        sort_by_digit(to, from, count, least, shift);
        from = to;
        to = from == items ? spare : items;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
}
