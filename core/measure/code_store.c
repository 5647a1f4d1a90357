#include "core/measure/code_store.h"

#include <stdlib.h>
#include <string.h>

void code_store_init(struct code_store *store, uint64_t limit_bytes)
{
    *store = (struct code_store){.lock = OS_LOCK_FREE, .limit_bytes = limit_bytes};
}

void code_store_free(struct code_store *store)
{
    struct kept_code *kept = store->by_hash;
    HASH_CLEAR(hh, store->by_hash);
    while (kept) {
        struct kept_code *next = kept->hh.next;
        free(kept->data);
        free(kept);
        kept = next;
    }
}

static struct code add(struct code_store *store, struct kept_code wanted, const void *data)
{
    uint64_t limit_bytes = store->limit_bytes / (wanted.kind == CODE_DISASSEMBLY ? 2 : 1);
    if (store->waiting_bytes + wanted.bytes > limit_bytes)
        return (struct code){.note = CODE_MEMORY_LIMIT};
    struct kept_code *kept = malloc(sizeof *kept);
    wanted.data = malloc(wanted.bytes);
    if (kept && wanted.data) {
        memcpy(wanted.data, data, wanted.bytes);
        *kept = wanted;
        HASH_ADD(hh, store->by_hash, hash, sizeof kept->hash, kept);
        if (kept->hh.tbl) {
            store->waiting_bytes += kept->bytes;
            return (struct code){.kept = kept};
        }
    }
    free(wanted.data);
    free(kept);
    return (struct code){.note = CODE_NO_ROOM};
}

struct code code_keep(struct code_store *store, enum code_kind kind, const void *data, size_t bytes)
{
    struct kept_code wanted = {
        .store = store, .hash = hash_bytes(data, bytes, kind), .bytes = bytes, .kind = kind};
    struct code code = {0};
    os_lock_take(&store->lock);
    HASH_FIND(hh, store->by_hash, &wanted.hash, sizeof wanted.hash, code.kept);
    if (!code.kept)
        code = add(store, wanted, data);
    if (code.kept)
        code.kept->holders++;
    os_lock_release(&store->lock);
    return code;
}

void code_release(struct code code)
{
    struct kept_code *kept = code.kept;
    if (!kept)
        return;
    struct code_store *store = kept->store;
    os_lock_take(&store->lock);
    if (--kept->holders == 0 && kept->data) {
        HASH_DELETE(hh, store->by_hash, kept);
        store->waiting_bytes -= kept->bytes;
        free(kept->data);
        free(kept);
    }
    os_lock_release(&store->lock);
}

void code_mark_saved(struct kept_code *kept)
{
    struct code_store *store = kept->store;
    os_lock_take(&store->lock);
    free(kept->data);
    kept->data = NULL;
    store->waiting_bytes -= kept->bytes;
    store->saved_bytes += kept->bytes;
    os_lock_release(&store->lock);
}
