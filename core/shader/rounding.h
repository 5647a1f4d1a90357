#ifndef VKLAP_CORE_SHADER_ROUNDING_H
#define VKLAP_CORE_SHADER_ROUNDING_H

#include "core/base/order.h"

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return divide_up(value, step) * step;
}

/* True of zero too. */
static inline bool is_power_of_two(uint64_t value)
{
    return (value & (value - 1)) == 0;
}

static inline uint64_t round_down(uint64_t value, uint64_t step)
{
    return value / step * step;
}

#endif
