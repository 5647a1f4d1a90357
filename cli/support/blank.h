/* Whole numbers that may be unknown. Readers give BLANK for an empty cell, and never 0. */
#ifndef VKLAP_CLI_SUPPORT_BLANK_H
#define VKLAP_CLI_SUPPORT_BLANK_H

#include "core/base/order.h"
#include "core/format/schema.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* No cell or sum is larger, so that adding two never wraps. */
#define NUMBER_MAX ((uint64_t)INT64_MAX)

static inline bool known(uint64_t value)
{
    return value != BLANK;
}

static inline uint64_t or_zero(uint64_t value)
{
    return known(value) ? value : 0;
}

/* These three ignore a blank operand, and are blank if both are. */

static inline uint64_t known_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t known_max(uint64_t a, uint64_t b)
{
    return !known(a) || (known(b) && b > a) ? b : a;
}

static inline uint64_t known_sum(uint64_t a, uint64_t b)
{
    return known(a) && known(b) ? known_min(a + b, NUMBER_MAX) : known_min(a, b);
}

/* Blank if either is. */
static inline uint64_t whole_sum(uint64_t a, uint64_t b)
{
    return known(a) && known(b) ? known_sum(a, b) : BLANK;
}

/* What is left of `a` without `b`: at least 0, and blank if `a` is. */
static inline uint64_t known_less(uint64_t a, uint64_t b)
{
    return known(a) ? a - known_min(a, or_zero(b)) : BLANK;
}

/* Rounded to the nearest. Blank if either is, or if there is nothing to divide by. */
static inline uint64_t known_quotient(uint64_t total, uint64_t count)
{
    return known(total) && known(count) && count > 0 ? (total + count / 2) / count : BLANK;
}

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
