/* Whole numbers in few bytes, for keeping many in memory. Each byte has seven bits, the lowest
 * first, and its top bit says that more follow. */
#ifndef VKLAP_CORE_BASE_PACKED_NUMBER_H
#define VKLAP_CORE_BASE_PACKED_NUMBER_H

#include <stdint.h>

#define PACKED_NUMBER_MAX_BYTES 10

/* Returns the end. */
static inline uint8_t *pack_number(uint8_t *out, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline uint64_t unpack_number(const uint8_t **next)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*next)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte <= 0x7f)
            return value;
    }
}

#endif
