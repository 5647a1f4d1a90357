#include "cli/commands/html/timeline_units.h"

#include "cli/support/memory.h"

/* Unless all fit, a larger unit is cut to this part of the budget, so there is room for some. */
#define MAX_UNIT_PERCENT 30

/* Rows come nearly in order, so one of the last few entries is mostly the one. */
#define LOOK_BACK 8

void units_weigh(struct timeline_units *units, uint64_t key, uint32_t folder, size_t bytes)
{
    for (size_t back = 1; back <= LOOK_BACK && back <= units->list.count; back++) {
        struct timeline_unit *unit = &units->list.items[units->list.count - back];
        if (unit->key == key && unit->folder == folder) {
            unit->bytes += bytes;
            return;
        }
    }
    MUST_PUSH(units->list, (struct timeline_unit){.key = key, .folder = folder, .bytes = bytes});
}

void units_forget_from(struct timeline_units *units, uint64_t key)
{
    size_t count = 0;
    for (size_t i = 0; i < units->list.count; i++)
        if (units->list.items[i].folder > 0 || units->list.items[i].key < key)
            units->list.items[count++] = units->list.items[i];
    units->list.count = count;
}

static int compare_keys(const void *a, const void *b)
{
    const struct timeline_unit *left = a, *right = b;
    return compare_numbers(left->key, right->key);
}

static int compare_keys_and_folders(const void *a, const void *b)
{
    const struct timeline_unit *left = a, *right = b;
    int order = compare_keys(a, b);
    return order ? order : compare_numbers(left->folder, right->folder);
}

void units_settle(struct timeline_units *units)
{
    struct timeline_unit *list = units->list.items;
    if (units->list.count > 0)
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
    if (units->list.count == 0)
        return NULL;
    return bsearch(&(struct timeline_unit){.key = key}, units->list.items, units->list.count,
                   sizeof *units->list.items, compare_keys);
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

bool units_admit(struct timeline_units *units, uint64_t key, uint32_t folder, size_t bytes)
{
    struct timeline_unit *unit = units_find(units, key);
    if (!unit || !unit->is_kept || unit->folder != folder)
        return false;
    bool fits = bytes <= unit->bytes;
    unit->bytes = known_less(unit->bytes, bytes);
    return fits;
}
