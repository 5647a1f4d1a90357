/* The host's clocks. Any thread may call these functions. */
#ifndef VKLAP_CORE_BASE_OS_CLOCK_H
#define VKLAP_CORE_BASE_OS_CLOCK_H

#include "core/base/quantity.h"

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

static inline struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
}

static inline struct timespec deadline_after(clockid_t clock, uint64_t wait_ns)
{
    return timespec_of(clock_ns(clock) + wait_ns);
}

#endif
