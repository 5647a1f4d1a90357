/* How long a command buffer took to record. Programs such as Zink begin one a frame before they
 * have anything to put in it, so the time from its begin to its end will not do.
 *
 * The watch starts at the first command. Inside a label or pass it runs freely, and so needs no
 * reading for a draw. Outside, it is read at each command, and a long pause since the one before is
 * left out. So is the pause after the last. Only the thread that is recording may call these. */
#ifndef VKLAP_LAYER_RECORDING_STOPWATCH_H
#define VKLAP_LAYER_RECORDING_STOPWATCH_H

#include "core/base/os/clock.h"

#define STOPWATCH_PAUSE_NS MILLISECOND_NS

/* All zeros has not started. Times are on the capture's clock. */
struct stopwatch {
    bool has_started;
    bool in_pass;
    uint32_t open_labels; /* of those that this buffer began */
    uint64_t first_ns, last_ns;
    uint64_t elapsed_ns;
};

static inline bool stopwatch_runs_freely(const struct stopwatch *watch)
{
    return watch->has_started && (watch->in_pass || watch->open_labels > 0);
}

/* For a command. Returns the time so far. A pause that is left out still adds a nanosecond, since
 * the replay takes a label with no time at all for one that was not recorded. */
static inline uint64_t stopwatch_read(struct stopwatch *watch, uint64_t now_ns)
{
    uint64_t pause_ns = now_ns - watch->last_ns;
    bool counts =
        stopwatch_runs_freely(watch) || (watch->has_started && pause_ns <= STOPWATCH_PAUSE_NS);
    watch->elapsed_ns += counts ? pause_ns : 1;
    if (!watch->has_started)
        watch->first_ns = now_ns;
    watch->has_started = true;
    watch->last_ns = now_ns;
    return watch->elapsed_ns;
}

/* For vkEndCommandBuffer, whose own time counts: some drivers do their encoding in it. */
static inline void stopwatch_stop(struct stopwatch *watch, uint64_t call_ns, uint64_t return_ns)
{
    if (!watch->has_started || stopwatch_runs_freely(watch))
        stopwatch_read(watch, call_ns);
    watch->elapsed_ns += return_ns - call_ns;
}

#endif
