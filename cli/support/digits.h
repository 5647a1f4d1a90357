/* How long a whole number is as text. */
#ifndef VKLAP_CLI_SUPPORT_DIGITS_H
#define VKLAP_CLI_SUPPORT_DIGITS_H

#include <stddef.h>
#include <stdint.h>

static inline size_t count_digits(uint64_t number)
{
    /* clang-format off */
    static const uint64_t powers[] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000,
        100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000,
        10000000000000000, 100000000000000000, 1000000000000000000, 10000000000000000000U};
    /* clang-format on */
    number |= 1; /* 0 has one digit too */

    /* A bit is worth 1233 / 4096 of a digit, which leaves two counts to choose from. */
    size_t fewer = (size_t)(64 - __builtin_clzll(number)) * 1233 / 4096;
    return fewer + (number >= powers[fewer]);
}

#endif
