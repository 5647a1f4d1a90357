/* Whole numbers that may be unknown. Readers give BLANK for an empty cell, and never 0. */
#ifndef VKLAP_CORE_FORMAT_BLANK_H
#define VKLAP_CORE_FORMAT_BLANK_H

#include "core/base/order.h"
#include "core/format/schema.h"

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

#endif
