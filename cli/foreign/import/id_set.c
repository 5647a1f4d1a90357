#include "cli/foreign/import/id_set.h"

#include "cli/support/memory.h"
#include "core/base/hash.h"

#define PAGE_WORDS 8
#define PAGE_IDS (64 * PAGE_WORDS)

struct id_set {
    uint64_t key[2];
    uint64_t bits[PAGE_WORDS];
    UT_hash_handle hh;
};

bool id_set_add(struct id_set **set, uint64_t space, uint64_t id)
{
    const uint64_t key[] = {space, id / PAGE_IDS};
    struct id_set *page = NULL;
    HASH_FIND(hh, *set, key, sizeof key, page);
    if (!page) {
        page = must_calloc(1, sizeof *page);
        memcpy(page->key, key, sizeof key);
        HASH_ADD(hh, *set, key, sizeof key, page);
        must(page->hh.tbl);
    }
    uint64_t *word = &page->bits[id % PAGE_IDS / 64], bit = (uint64_t)1 << id % 64;
    bool is_new = !(*word & bit);
    *word |= bit;
    return is_new;
}

void id_set_free(struct id_set **set)
{
    struct id_set *page = *set;
    HASH_CLEAR(hh, *set);
    for (struct id_set *next = NULL; page; page = next) {
        next = page->hh.next;
        free(page);
    }
}
