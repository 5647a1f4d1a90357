/* Asks the CPU to load memory that will be needed soon. It is only a hint, and reads nothing. */
#ifndef VKLAP_CORE_BASE_PREFETCH_H
#define VKLAP_CORE_BASE_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

#define PREFETCH_LINE_BYTES 64

/* Always inlined, as gcc takes a call that only prefetches for one that does nothing. */
__attribute__((always_inline)) static inline void prefetch(const void *start, size_t bytes)
{
#pragma GCC unroll 8
    for (size_t at = 0; at < bytes; at += PREFETCH_LINE_BYTES)
        __builtin_prefetch((const char *)start + at);
    if (bytes > 0)
        __builtin_prefetch((const char *)start + bytes - 1);
}

/* For a reader that goes through an array. What it asks for may lie past the end. */
__attribute__((always_inline)) static inline void prefetch_ahead(const void *place)
{
    __builtin_prefetch((const void *)((uintptr_t)place + 12 * PREFETCH_LINE_BYTES));
}

#endif
