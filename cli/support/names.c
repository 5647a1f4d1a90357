#include "cli/support/names.h"

#include "cli/support/memory.h"
#include "core/base/hash.h"

struct names {
    UT_hash_handle hh;
    size_t index;
    char key[];
};

size_t names_find(const struct names *names, const char *key)
{
    const struct names *entry = NULL;
    HASH_FIND_STR(names, key, entry);
    return entry ? entry->index : NOT_NAMED;
}

size_t names_add(struct names **names, const char *key, size_t index)
{
    size_t found = names_find(*names, key), length = strlen(key);
    if (found != NOT_NAMED)
        return found;
    struct names *entry = must_calloc(1, sizeof *entry + length + 1);
    entry->index = index;
    memcpy(entry->key, key, length + 1);
    HASH_ADD_KEYPTR(hh, *names, entry->key, length, entry);
    must(entry->hh.tbl);
    return index;
}

void names_free(struct names **names)
{
    struct names *entry = *names;
    HASH_CLEAR(hh, *names);
    while (entry) {
        struct names *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
