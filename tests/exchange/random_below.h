/* Seeded numbers that are the same on every machine. */
#ifndef VKLAP_TESTS_EXCHANGE_RANDOM_BELOW_H
#define VKLAP_TESTS_EXCHANGE_RANDOM_BELOW_H

#include <stdint.h>

/* `bound` is at most 2^31. */
static inline uint64_t random_below(uint64_t *state, uint64_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 33) % bound;
}

#endif
