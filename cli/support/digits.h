/* How long a whole number is as text. */
#ifndef VKLAP_CLI_SUPPORT_DIGITS_H
#define VKLAP_CLI_SUPPORT_DIGITS_H

#include <stddef.h>
#include <stdint.h>

static inline size_t count_digits(uint64_t number)
{
    /* A double holds each of these exactly. */
    static const uint64_t powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    number |= 1; /* 0 has one digit too */

    /* A bit is worth 1233 / 4096 of a digit, which leaves two counts to choose from. */
    size_t fewer = (size_t)(64 - __builtin_clzll(number)) * 1233 / 4096;
    return fewer + (number >= powers[fewer]);
}

#endif
