/* The lesser and the greater of two numbers, and their order. */
#ifndef VKLAP_CORE_BASE_ORDER_H
#define VKLAP_CORE_BASE_ORDER_H

#include <stdint.h>

/* Each evaluates one of its arguments twice. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t lesser(uint64_t a, uint64_t b)
{
    return LESSER(a, b);
}

static inline uint64_t greater(uint64_t a, uint64_t b)
{
    return GREATER(a, b);
}

/* For sorting in rising order. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
