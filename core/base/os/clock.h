/* The host's clocks. Any thread may call these functions. */
#ifndef VKLAP_CORE_BASE_OS_CLOCK_H
#define VKLAP_CORE_BASE_OS_CLOCK_H

#include "core/base/quantity.h"

#include <stdint.h>
#include <time.h>

static inline uint64_t os_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

static inline uint64_t monotonic_ns(void)
{
    return os_clock_ns(CLOCK_MONOTONIC);
}

/* Since 1970. */
static inline uint64_t calendar_ns(void)
{
    return os_clock_ns(CLOCK_REALTIME);
}

/* The CPU time that the calling thread has used. */
static inline uint64_t thread_cpu_ns(void)
{
    return os_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static inline void calendar_dates(uint64_t ns, struct tm *utc, struct tm *local)
{
    time_t seconds = (time_t)(ns / SECOND_NS);
    gmtime_r(&seconds, utc);
    localtime_r(&seconds, local);
}

#endif
