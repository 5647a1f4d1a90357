/* Whole numbers as text. The trace has several in each row, so this is faster than printf. */
#ifndef VKLAP_CORE_BASE_DECIMAL_H
#define VKLAP_CORE_BASE_DECIMAL_H

#include <stdint.h>
#include <string.h>

#define DECIMAL_MAX_DIGITS 20
#define DECIMAL_MILLION 1000000
#define DECIMAL_BILLION 1000000000

/* "000" to "999" in four bytes each, and padding. */
extern const char decimal_triples[4004];

/* Each of these four takes a value of no more digits than its name says, and may overwrite three
 * bytes past the end that it returns. Those with no "up_to" write leading zeros. */
static inline char *decimal_three(char *out, size_t value)
{
    memcpy(out, decimal_triples + 4 * value, 4);
    return out + 3;
}

static inline char *decimal_up_to_three(char *out, size_t value)
{
    size_t zeros = value < 10 ? 2 : value < 100;
    memcpy(out, decimal_triples + 4 * value + zeros, 4);
    return out + 3 - zeros;
}

static inline char *decimal_nine(char *out, uint32_t value)
{
    uint32_t thousands = value / 1000, millions = value / DECIMAL_MILLION;
    out = decimal_three(decimal_three(out, millions), thousands - 1000 * millions);
    return decimal_three(out, value - 1000 * thousands);
}

__attribute__((always_inline)) static inline char *decimal_up_to_six(char *out, uint32_t value)
{
    if (value < 1000)
        return decimal_up_to_three(out, value);
    return decimal_three(decimal_up_to_three(out, value / 1000), value % 1000);
}

/* For format_decimal alone. */
char *decimal_of_millions(char *out, uint64_t value);

/* Writes the digits with no terminator, and returns their end. It may overwrite all of
 * DECIMAL_MAX_DIGITS. */
__attribute__((always_inline)) static inline char *format_decimal(char *out, uint64_t value)
{
    if (value < 10) {
        *out = (char)('0' + value);
        return out + 1;
    }
    return value < DECIMAL_MILLION ? decimal_up_to_six(out, (uint32_t)value)
                                   : decimal_of_millions(out, value);
}

/* Remembers digits from one cell of a column to the next. Use it with only one of the two functions
 * below. All zeros is an empty one. */
struct decimal_memo {
    uint64_t value;
    size_t bytes;
    char text[24];
};

/* For values that repeat. Like format_decimal, but it may overwrite 24 bytes, and writes nothing
 * for 0. */
static inline char *decimal_recall(char *out, struct decimal_memo *memo, uint64_t value)
{
    if (__builtin_expect(value != memo->value, 0)) {
        memo->value = value;
        memo->bytes = value ? (size_t)(format_decimal(memo->text, value) - memo->text) : 0;
    }
    memcpy(out, memo->text, sizeof memo->text);
    return out + memo->bytes;
}

/* For values that are near each other: only the last nine digits are made anew. Like
 * format_decimal, but it may overwrite one more byte. */
__attribute__((always_inline)) static inline char *
decimal_near(char *out, struct decimal_memo *memo, uint64_t value)
{
    if (value < DECIMAL_BILLION)
        return format_decimal(out, value);
    if (__builtin_expect(value < memo->value || value - memo->value >= DECIMAL_BILLION, 0)) {
        memo->value = value - value % DECIMAL_BILLION;
        memo->bytes = (size_t)(format_decimal(memo->text, value / DECIMAL_BILLION) - memo->text);
    }
    uint32_t rest = (uint32_t)(value - memo->value);
    size_t bytes = memo->bytes;
    return decimal_nine((char *)memcpy(out, memo->text, 16) + bytes, rest);
}

#endif
