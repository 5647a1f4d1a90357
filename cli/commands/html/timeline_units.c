#include "cli/commands/html/timeline_units.h"

#include "cli/support/memory.h"

/* Unless all fit, a larger unit is cut to this part of the budget, so there is room for some. */
#define MAX_UNIT_PERCENT 30

/* Rows come nearly in order, so one of the last few entries is mostly the one. */
#define LOOK_BACK 8

/* Among the first `count`, which are in order: the place of the first with that key or a later. */
static size_t first_from(const struct timeline_units *units, size_t count, uint64_t key)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (units->list.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const struct timeline_units *units, size_t at, uint64_t key, uint32_t folder)
{
    return at < units->list.count && units->list.items[at].key == key &&
           units->list.items[at].folder == folder;
}

/* Each file goes through the same keys again. A unit that is not found here gets one more entry,
 * and settling joins them. */
static size_t place_of(struct timeline_units *units, uint64_t key, uint32_t folder)
{
    if (is_at(units, units->latest, key, folder))
        return units->latest;
    if (is_at(units, units->latest + 1, key, folder))
        return units->latest + 1;
    size_t count = units->list.count;
    if (units->ordered_count == count && (count == 0 || units->list.items[count - 1].key < key)) {
        units->ordered_count++;
    } else {
        for (size_t back = 1; back <= LOOK_BACK; back++)
            if (is_at(units, count - back, key, folder))
                return count - back;
        size_t place = first_from(units, units->ordered_count, key);
        if (is_at(units, place, key, folder))
            return place;
    }
    MUST_PUSH(units->list, (struct timeline_unit){.key = key, .folder = folder});
    return count;
}

void units_weigh(struct timeline_units *units, uint64_t key, uint32_t folder, size_t bytes)
{
    units->latest = place_of(units, key, folder);
    units->list.items[units->latest].bytes += bytes;
}

void units_forget_from(struct timeline_units *units, uint64_t key)
{
    size_t count = 0, ordered_count = 0;
    for (size_t i = 0; i < units->list.count; i++) {
        if (units->list.items[i].folder > 0 || units->list.items[i].key < key) {
            units->list.items[count++] = units->list.items[i];
            ordered_count += i < units->ordered_count;
        }
    }
    units->list.count = count;
    units->ordered_count = ordered_count;
}

static int compare_keys_and_folders(const void *a, const void *b)
{
    const struct timeline_unit *left = a, *right = b;
    int order = compare_numbers(left->key, right->key);
    return order ? order : compare_numbers(left->folder, right->folder);
}

void units_settle(struct timeline_units *units)
{
    struct timeline_unit *list = units->list.items;
    if (units->list.count > units->ordered_count)
        qsort(list, units->list.count, sizeof *list, compare_keys_and_folders);
    size_t settled = 0;
    for (size_t i = 0; i < units->list.count;) {
        struct timeline_unit sum = list[i++];
        while (i < units->list.count && compare_keys_and_folders(&sum, &list[i]) == 0)
            sum.bytes += list[i++].bytes;
        if (settled == 0 || list[settled - 1].key != sum.key)
            list[settled++] = sum;
        else if (sum.bytes > list[settled - 1].bytes)
            list[settled - 1] = sum;
    }
    units->list.count = settled;
    for (size_t i = 0; i < settled; i++)
        units->all_bytes += list[i].bytes;
}

struct timeline_unit *units_find(const struct timeline_units *units, uint64_t key)
{
    size_t place = first_from(units, units->list.count, key);
    return place < units->list.count && units->list.items[place].key == key
               ? &units->list.items[place]
               : NULL;
}

bool units_keep(struct timeline_units *units, struct timeline_unit *unit, unsigned percent)
{
    if (!unit || unit->is_kept)
        return true;
    bool all_fit = units->all_bytes <= units->budget_bytes;
    uint64_t bytes =
        known_min(unit->bytes, all_fit ? BLANK : units->budget_bytes * MAX_UNIT_PERCENT / 100);
    if (units->kept_bytes + bytes > units->budget_bytes * percent / 100)
        return false;
    unit->is_kept = true;
    unit->is_cut = bytes < unit->bytes;
    unit->bytes = bytes;
    units->kept_bytes += bytes;
    units->kept_count++;
    return true;
}

void units_forget_unkept(struct timeline_units *units)
{
    size_t count = 0;
    for (size_t i = 0; i < units->list.count; i++)
        if (units->list.items[i].is_kept)
            units->list.items[count++] = units->list.items[i];
    units->list.count = count;
}

bool units_keep_any(const struct timeline_units *units, struct range keys)
{
    size_t place = first_from(units, units->list.count, keys.first);
    return keys.is_set && place < units->list.count && units->list.items[place].key <= keys.last;
}

bool units_admit(struct timeline_units *units, uint64_t key, uint32_t folder, size_t bytes)
{
    struct timeline_unit *unit = units_find(units, key);
    if (!unit || unit->folder != folder)
        return false;
    bool fits = bytes <= unit->bytes;
    unit->bytes = known_less(unit->bytes, bytes);
    return fits;
}
