/* Copies of shader code, one for each distinct content, which wait in memory until their pipeline
 * has run and they are saved. Any thread may keep and release code; only the writer's saves it. */
#ifndef VKLAP_CORE_MEASURE_CODE_STORE_H
#define VKLAP_CORE_MEASURE_CODE_STORE_H

#include "core/base/hash.h"
#include "core/base/os/thread.h"
#include "core/format/code_notes.h"

#include <stdbool.h>

enum code_kind {
    CODE_SPIRV,
    CODE_DISASSEMBLY,
};

struct kept_code {
    struct code_store *store;
    uint64_t hash;
    size_t bytes;
    enum code_kind kind;

    /* The writer's, once it is in the store. */
    void *data;             /* NULL once it is saved */
    enum code_note failure; /* of the latest try at that */

    unsigned holders;
    UT_hash_handle hh;
};

/* A hold on some code, or why there is none. */
struct code {
    struct kept_code *kept;
    enum code_note note;
};

struct code_store {
    struct os_lock lock;
    struct kept_code *by_hash;
    uint64_t limit_bytes, waiting_bytes;
    uint64_t saved_bytes; /* the writer's */
};

void code_store_init(struct code_store *store, uint64_t limit_bytes);

/* After every hold has been released. */
void code_store_free(struct code_store *store);

/* Disassembly gets at most half of the limit, so that it cannot crowd out the SPIR-V. */
struct code code_keep(struct code_store *store, enum code_kind kind, const void *data,
                      size_t bytes);
void code_release(struct code code);

/* Frees its data. The store remembers it, so that it is never copied or saved again. */
void code_mark_saved(struct kept_code *kept);

#endif
