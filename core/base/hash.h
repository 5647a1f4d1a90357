/* XXH3, inlined, and uthash set up to use it and to survive a shortage of memory. After a failed
 * HASH_ADD the item's hh.tbl is NULL. */
#ifndef VKLAP_CORE_BASE_HASH_H
#define VKLAP_CORE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The same in every run and on every machine. Chain calls through `seed`. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, size, result) ((result) = (unsigned)hash_bytes(key, size, 0))
#include <uthash.h>

#endif
