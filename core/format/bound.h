/* What holds a frame, or a run, back. */
#ifndef VKLAP_CORE_FORMAT_BOUND_H
#define VKLAP_CORE_FORMAT_BOUND_H

#include "core/format/idle_causes.h"

#include <stdint.h>

enum bound {
    BOUND_GPU,
    BOUND_CPU,
    BOUND_DISPLAY,
    BOUND_UNCLEAR,
    BOUND_COUNT,
};

static inline const char *bound_name(enum bound bound)
{
    static const char *const names[] = {"gpu", "cpu", "display", "unclear"};
    return names[bound];
}

/* For a line of its own. BOUND_COUNT is for a bound that cannot be judged. */
static inline const char *bound_phrase(enum bound bound)
{
    static const char *const phrases[BOUND_COUNT + 1] = {
        [BOUND_GPU] = "bound by the GPU",         [BOUND_CPU] = "bound by the CPU",
        [BOUND_DISPLAY] = "bound by the display", [BOUND_UNCLEAR] = "no clear bound",
        [BOUND_COUNT] = "bound unknown",
    };
    return phrases[bound];
}

/* Idle time, by whom it was spent waiting for. BOUND_GPU holds the time in which the GPU ran the
 * layer's own commands. All zeros is none. */
struct idle_blame {
    uint64_t ns[BOUND_COUNT];
};

static inline void idle_blame_add(struct idle_blame *blame, enum idle_cause cause, uint64_t ns)
{
    /* Another queue's time is the GPU's already. A wait on an idle queue may be for anything. */
    if (cause == IDLE_HOST_PRESENTING || cause == IDLE_SWAPCHAIN)
        blame->ns[BOUND_DISPLAY] += ns;
    else if (cause == IDLE_HOST_WAITING || cause == IDLE_UNKNOWN)
        blame->ns[BOUND_UNCLEAR] += ns;
    else if (cause == IDLE_LAYER)
        blame->ns[BOUND_GPU] += ns;
    else if (cause != IDLE_OTHER_QUEUE)
        blame->ns[BOUND_CPU] += ns;
}

/* The GPU if it is busy nine tenths of the time; else whatever explains half of the idle time. The
 * layer's own commands keep the GPU busy too, but they count only up to the program's own share. */
static inline enum bound bound_judge(uint64_t busy_ns, uint64_t duration_ns,
                                     const struct idle_blame *blame)
{
    const uint64_t *ns = blame->ns;
    uint64_t layer_ns = ns[BOUND_GPU] < busy_ns ? ns[BOUND_GPU] : busy_ns;
    if (busy_ns > 0 && busy_ns + layer_ns >= duration_ns - duration_ns / 10)
        return BOUND_GPU;
    uint64_t unclear_ns = ns[BOUND_UNCLEAR] + ns[BOUND_GPU] - layer_ns;
    if (ns[BOUND_DISPLAY] > ns[BOUND_CPU] + unclear_ns)
        return BOUND_DISPLAY;
    return ns[BOUND_CPU] > ns[BOUND_DISPLAY] + unclear_ns ? BOUND_CPU : BOUND_UNCLEAR;
}

#endif
