#ifndef VKLAP_LAYER_SUPPORT_HOST_CLOCK_H
#define VKLAP_LAYER_SUPPORT_HOST_CLOCK_H

#include "core/quantity.h"

#include <stdint.h>
#include <time.h>

static inline uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

static inline uint64_t monotonic_ns(void)
{
    return clock_ns(CLOCK_MONOTONIC);
}

static inline struct timespec deadline_after(clockid_t clock, uint64_t wait_ns)
{
    struct timespec now;
    clock_gettime(clock, &now);
    uint64_t ns = (uint64_t)now.tv_nsec + wait_ns;
    return (struct timespec){now.tv_sec + (time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
}

#endif
