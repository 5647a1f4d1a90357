#include "core/base/os/quick_clock.h"

/* Two rates are alike if they differ by at most one part in so many. */
#define ALIKE_PARTS 32

void quick_clock_rebase(struct quick_clock *clock, uint64_t ticks, uint64_t now_ns)
{
    uint64_t span_ns = now_ns - clock->base_ns, span_ticks = ticks - clock->base_ticks;
    clock->base_ns = now_ns;
    clock->base_ticks = ticks;
    /* A thread that reads so seldom saves nothing, and may have moved or slept. */
    uint64_t rate = span_ns <= 4 * QUICK_CLOCK_SPAN_NS && span_ticks > 0
                        ? (span_ns << QUICK_CLOCK_RATE_BITS) / span_ticks
                        : 0;
    uint64_t change = rate > clock->rate ? rate - clock->rate : clock->rate - rate;
    clock->trusted_ticks =
        rate > 0 && change <= rate / ALIKE_PARTS ? span_ticks * QUICK_CLOCK_SPAN_NS / span_ns : 0;
    clock->rate = rate;
}

/* A clock that moves in steps would give a false rate. */
static bool is_smooth(void)
{
    struct timespec step;
    return clock_getres(CLOCK_MONOTONIC, &step) == 0 && step.tv_sec == 0 && step.tv_nsec == 1;
}

uint64_t quick_clock_read_slowly(struct quick_clock *clock)
{
    uint64_t now_ns = monotonic_ns();
    bool was_trusted = clock->trusted_ticks > 0;
    clock->trusted_ticks = 0;
    if (now_ns - clock->base_ns >= QUICK_CLOCK_SPAN_NS / 2)
        quick_clock_rebase(clock, processor_ticks(), now_ns);
    if (clock->trusted_ticks && !was_trusted && !is_smooth())
        clock->trusted_ticks = 0;
    return now_ns;
}
