/* Sorts by a whole number. An export sorts millions of items, where the calls that qsort makes to
 * compare them would take most of its time. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_KEYED_SORT_H
#define VKLAP_CLI_FOREIGN_EXPORT_KEYED_SORT_H

#include <stddef.h>
#include <stdint.h>

struct keyed {
    uint64_t key;
    size_t value;
};

/* The least key comes first. Items with one key keep their order. */
void keyed_sort(struct keyed *items, size_t count);

#endif
