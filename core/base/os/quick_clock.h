/* The monotonic clock, for a thread that reads it every few hundred nanoseconds. The processor's
 * counter costs a third as much, so it fills in between readings that are 10 us apart.
 *
 * Nothing is assumed about the counter. It is used only while its rate has twice been measured
 * alike, and never for more than those 10 us, so a result is within about 1 us of the clock. It may
 * be that much less than the one before. One thread at a time may use a quick clock. */
#ifndef VKLAP_CORE_BASE_OS_QUICK_CLOCK_H
#define VKLAP_CORE_BASE_OS_QUICK_CLOCK_H

#include "core/base/os/clock.h"

#include <stdbool.h>

#define QUICK_CLOCK_SPAN_NS 10000
#define QUICK_CLOCK_RATE_BITS 24

/* All zeros is ready for use. */
struct quick_clock {
    uint64_t base_ns, base_ticks;
    uint64_t trusted_ticks; /* from the base; 0 while the rate is in doubt */
    uint64_t rate;          /* nanoseconds for each tick, in fixed point */
};

static inline uint64_t processor_ticks(void)
{
#if defined(__x86_64__) || defined(__i386__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return 0;
#endif
}

/* False if the clock itself must be read. */
static inline bool quick_clock_estimate(const struct quick_clock *clock, uint64_t ticks,
                                        uint64_t *now_ns)
{
    uint64_t since = ticks - clock->base_ticks;
    *now_ns = clock->base_ns + (since * clock->rate >> QUICK_CLOCK_RATE_BITS);
    return since < clock->trusted_ticks;
}

/* Takes a reading of both, at least half a span after the last. */
void quick_clock_rebase(struct quick_clock *clock, uint64_t ticks, uint64_t now_ns);

uint64_t quick_clock_read_slowly(struct quick_clock *clock);

static inline uint64_t quick_clock_ns(struct quick_clock *clock)
{
    uint64_t now_ns;
    return clock->trusted_ticks && quick_clock_estimate(clock, processor_ticks(), &now_ns)
               ? now_ns
               : quick_clock_read_slowly(clock);
}

#endif
