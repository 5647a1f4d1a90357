/* How many bytes the captures in an output folder take, shared by all the programs that write
 * there.
 *
 * The figure is kept in the folder's record, and each program adds what it writes. So programs that
 * run at once see each other's bytes, and a new one need not look at every capture. A program that
 * cannot store the figure keeps it to itself.
 *
 * One thread uses a ledger. It holds no descriptor between calls. */
#ifndef VKLAP_CORE_WRITER_LEDGER_H
#define VKLAP_CORE_WRITER_LEDGER_H

#include "core/base/os/folder_record.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* As it is stored. */
struct ledger_record {
    uint64_t used_bytes;
    uint64_t added_bytes; /* only ever grows, so a count can allow for what came while it ran */
    uint64_t counted_ns;  /* since 1970; 0 if something else has changed the folder since */
    uint64_t changed_ns;  /* the folder's time of change, as the last new capture left it */
};

/* Set the first, and leave the rest zero. */
struct usage_ledger {
    char output[PATH_MAX];
    struct ledger_record record;
    struct os_folder_record store;
    bool is_private; /* a change could not be stored */
};

/* Makes a capture's folder, in such a way that it is not taken for an outside change. Returns 0 or
 * an errno value. */
int ledger_make_folder(struct usage_ledger *ledger, const char *path);

/* Counts the captures again if they are few, or the figure is old, or the folder has changed. A
 * long count is left to a later program once the monotonic clock passes `*give_up_ns`, or a little
 * later if the figure cannot be trusted. Returns the bytes used. */
uint64_t ledger_refresh(struct usage_ledger *ledger, uint64_t limit_bytes,
                        const _Atomic uint64_t *give_up_ns);

/* Adds `written_bytes`, which may be negative, and then `wanted_bytes` if the total would stay
 * within `ceiling_bytes`. Returns whether it would. */
bool ledger_add(struct usage_ledger *ledger, int64_t written_bytes, uint64_t wanted_bytes,
                uint64_t ceiling_bytes);

/* Looks at every capture, and writes nothing. */
uint64_t ledger_count_bytes(const char *output);

#endif
