/* What the command adds to core's arithmetic on numbers that may be unknown. */
#ifndef VKLAP_CLI_SUPPORT_BLANK_H
#define VKLAP_CLI_SUPPORT_BLANK_H

#include "core/format/blank.h"

#include <math.h>

/* NaN for blank. */
static inline double known_real(uint64_t value)
{
    return known(value) ? (double)value : NAN;
}

/* NaN if either is blank, or if there is nothing to divide by. */
static inline double known_ratio(uint64_t part, uint64_t whole)
{
    return whole > 0 ? known_real(part) / known_real(whole) : NAN;
}

/* Rounds a result that is not negative. NaN is blank. */
static inline uint64_t known_round(double value)
{
    if (!(value >= 0))
        return BLANK;
    return value < (double)NUMBER_MAX ? (uint64_t)(value + 0.5) : NUMBER_MAX;
}

/* Blank if one of them is, or if the product is too large. */
static inline uint64_t size_product(const uint64_t sizes[3])
{
    uint64_t product = 1;
    for (int axis = 0; axis < 3; axis++)
        if (!known(sizes[axis]) || __builtin_mul_overflow(product, sizes[axis], &product))
            return BLANK;
    return product <= NUMBER_MAX ? product : BLANK;
}

#endif
