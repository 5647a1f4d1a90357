#include "core/base/text_pool.h"

#include "core/base/hash.h"

#include <string.h>

struct pooled_text {
    UT_hash_handle hh;
    char text[];
};

void text_pool_init(struct text_pool *pool, size_t limit_bytes)
{
    *pool = (struct text_pool){.lock = OS_LOCK_FREE, .room_bytes = limit_bytes};
}

void text_pool_free(struct text_pool *pool)
{
    struct pooled_text *kept = pool->texts;
    HASH_CLEAR(hh, pool->texts);
    while (kept) {
        struct pooled_text *next = kept->hh.next;
        free(kept);
        kept = next;
    }
}

static const char *find_or_add(struct text_pool *pool, const char *text)
{
    struct pooled_text *kept;
    size_t length = strlen(text), bytes = sizeof *kept + length + 1;
    HASH_FIND(hh, pool->texts, text, length, kept);
    if (kept)
        return kept->text;
    if (bytes > pool->room_bytes || !(kept = malloc(bytes)))
        return NULL;
    memcpy(kept->text, text, length + 1);
    HASH_ADD_KEYPTR(hh, pool->texts, kept->text, length, kept);
    if (!kept->hh.tbl) {
        free(kept);
        return NULL;
    }
    pool->room_bytes -= bytes;
    return kept->text;
}

const char *text_pool_keep(struct text_pool *pool, const char *text)
{
    if (!text || !text[0])
        return "";
    os_lock_take(&pool->lock);
    const char *kept = find_or_add(pool, text);
    os_lock_release(&pool->lock);
    return kept;
}
