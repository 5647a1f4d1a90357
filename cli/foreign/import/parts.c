#include "cli/foreign/import/parts.h"

#include "cli/model/view/view.h"

#define PART_KERNELS 2048

struct part_member {
    uint32_t part, entry;
};

/* The part of the entries that are shown under the same name, which is `part` for the first. */
static size_t part_of_name(struct names **parts, const struct view_options *options, char *name,
                           size_t part)
{
    char *group = view_group_name(options, &(struct timer){.name = name});
    part = group ? names_add(parts, group, part) : names_add_borrowed(parts, name, part);
    free(group);
    return part;
}

static int compare_members(const void *a, const void *b)
{
    const struct part_member *left = a, *right = b;
    int order = compare_numbers(left->part, right->part);
    return order ? order : compare_numbers(left->entry, right->entry);
}

struct parts parts_plan(const struct ledger *ledger, const struct view_options *options)
{
    const struct ledger_entry *entries = ledger->entries.items;
    struct names *by_name = NULL;
    for (size_t i = 0; i < ledger->entries.count; i++) {
        if (entries[i].activity != ACTIVITY_KERNEL)
            part_of_name(&by_name, options, entries[i].name, 0);
        if (entries[i].kernel != NO_PARENT)
            part_of_name(&by_name, options, entries[entries[i].kernel].name, 0);
    }
    struct parts parts = {0};
    for (size_t i = 0, kernels = 0; i < ledger->entries.count; i++) {
        size_t part = part_of_name(&by_name, options, entries[i].name, kernels / PART_KERNELS);
        kernels += entries[i].activity == ACTIVITY_KERNEL;
        MUST_PUSH(parts.members, (struct part_member){(uint32_t)part, (uint32_t)i});
    }
    names_free(&by_name);
    if (parts.members.count > 0)
        qsort(parts.members.items, parts.members.count, sizeof *parts.members.items,
              compare_members);
    return parts;
}

/* Moves an entry and its builds to the end of `part`, whose members begin at `first`. */
static void move_entry(struct ledger *part, struct ledger *whole, const struct part_member *first,
                       size_t index)
{
    struct ledger_entry entry = whole->entries.items[index];
    whole->entries.items[index] = (struct ledger_entry){0};
    for (size_t i = entry.build; i < whole->builds.count && whole->builds.items[i].entry == index;
         i++) {
        MUST_PUSH(part->builds, whole->builds.items[i]);
        part->builds.items[part->builds.count - 1].entry = part->entries.count;
    }
    if (entry.kernel != NO_PARENT) {
        const struct part_member kernel = {first->part, (uint32_t)entry.kernel};
        const struct part_member *found =
            bsearch(&kernel, first, part->entries.count, sizeof kernel, compare_members);
        entry.kernel = (size_t)(found - first);
    }
    MUST_PUSH(part->entries, entry);
}

struct capture *parts_take(struct parts *parts, struct ledger *ledger, const char *name,
                           const char *source)
{
    /* It borrows all but its entries and builds. */
    struct ledger part = *ledger;
    part.entries.items = NULL;
    part.builds.items = NULL;
    part.entries.count = part.entries.capacity = part.builds.count = part.builds.capacity = 0;

    const struct part_member *members = parts->members.items;
    for (size_t first = parts->taken;
         parts_remain(parts) && members[parts->taken].part == members[first].part; parts->taken++)
        move_entry(&part, ledger, &members[first], members[parts->taken].entry);
    if (!parts_remain(parts))
        ledger_free_entries(ledger);
    struct capture *capture = ledger_to_capture(&part, name, source);
    ledger_free_entries(&part);
    return capture;
}

void parts_free(struct parts *parts)
{
    ARRAY_FREE(parts->members);
}
