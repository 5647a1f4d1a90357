/* Keeps one copy of each text, which never changes or moves until the pool is freed. So any thread
 * may read a copy with no lock, and equal texts have equal addresses. Any thread may add one. */
#ifndef VKLAP_CORE_BASE_TEXT_POOL_H
#define VKLAP_CORE_BASE_TEXT_POOL_H

#include "core/base/os/thread.h"

#include <stddef.h>

struct pooled_text;

struct text_pool {
    struct os_lock lock;
    struct pooled_text *texts;
    size_t room_bytes;
};

void text_pool_init(struct text_pool *pool, size_t limit_bytes);
void text_pool_free(struct text_pool *pool);

/* "" for NULL. NULL if there is no room or memory. */
const char *text_pool_keep(struct text_pool *pool, const char *text);

#endif
