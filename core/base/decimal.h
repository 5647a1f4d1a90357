/* Whole numbers as text. The trace has several in each row, so this is faster than printf. */
#ifndef VKLAP_CORE_BASE_DECIMAL_H
#define VKLAP_CORE_BASE_DECIMAL_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define DECIMAL_MAX_DIGITS 20
#define DECIMAL_GROUP UINT64_C(100000000)

/* The eight digits of a value below 10^8, one in each byte, the first in the lowest. Each step
 * halves every group of digits at once. */
static inline uint64_t decimal_spread(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t high = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t twos = high | (fours - high * 100) << 16;
    high = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return high | (twos - high * 10) << 8;
}

static inline char *decimal_store(char *out, uint64_t digits, unsigned skipped)
{
    uint64_t text = htole64((digits | UINT64_C(0x3030303030303030)) >> 8 * skipped);
    memcpy(out, &text, sizeof text);
    return out + sizeof text - skipped;
}

static inline char *decimal_short(char *out, uint32_t value)
{
    if (value < 10) {
        *out = (char)('0' + value);
        return out + 1;
    }
    uint64_t digits = decimal_spread(value);
    return decimal_store(out, digits, (unsigned)__builtin_ctzll(digits) / 8);
}

/* Writes the digits with no terminator, and returns their end. It may overwrite all of
 * DECIMAL_MAX_DIGITS. */
static inline char *format_decimal(char *out, uint64_t value)
{
    if (value < DECIMAL_GROUP)
        return decimal_short(out, (uint32_t)value);
    uint64_t high = value / DECIMAL_GROUP;
    if (high < DECIMAL_GROUP) {
        out = decimal_short(out, (uint32_t)high);
    } else {
        out = decimal_short(out, (uint32_t)(high / DECIMAL_GROUP));
        out = decimal_store(out, decimal_spread((uint32_t)(high % DECIMAL_GROUP)), 0);
    }
    return decimal_store(out, decimal_spread((uint32_t)(value % DECIMAL_GROUP)), 0);
}

/* Remembers the digits of a number's start, for a column whose values are near each other. All
 * zeros is an empty one. */
struct decimal_memo {
    uint64_t value;
    size_t bytes;
    char text[24];
};

/* Like format_decimal, but it may overwrite 24 bytes, and writes nothing for 0. */
static inline char *decimal_recall(char *out, struct decimal_memo *memo, uint64_t value)
{
    if (__builtin_expect(value != memo->value, 0)) {
        memo->value = value;
        memo->bytes = value ? (size_t)(format_decimal(memo->text, value) - memo->text) : 0;
    }
    memcpy(out, memo->text, sizeof memo->text);
    return out + memo->bytes;
}

/* Only the last eight digits are made anew. */
static inline char *decimal_near(char *out, struct decimal_memo *memo, uint64_t value)
{
    if (value < DECIMAL_GROUP)
        return decimal_short(out, (uint32_t)value);
    out = decimal_recall(out, memo, value / DECIMAL_GROUP);
    return decimal_store(out, decimal_spread((uint32_t)(value % DECIMAL_GROUP)), 0);
}

#endif
