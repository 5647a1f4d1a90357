/* How long a command buffer took to record. Programs such as Zink begin one a frame before they
 * have anything to put in it, so the time from its begin to its end will not do.
 *
 * The watch starts at the first command. Inside a label or pass it runs freely, and so needs no
 * reading for a draw. Outside, it is read at each command, and a long pause since the one before is
 * left out. So is the pause after the last. In a rapid run of commands, a reading would cost more
 * than the command, so it is read at every sixteenth, and those sixteen are judged as one. Only the
 * thread that is recording may call these. */
#ifndef VKLAP_LAYER_RECORDING_STOPWATCH_H
#define VKLAP_LAYER_RECORDING_STOPWATCH_H

#include "core/base/order.h"
#include "core/base/os/clock.h"

#define STOPWATCH_PAUSE_NS MILLISECOND_NS
#define STOPWATCH_RAPID_NS 4000 /* for each command */
#define STOPWATCH_STRIDE 16

/* All zeros has not started. Times are on the capture's clock. */
struct stopwatch {
    bool has_started;
    bool in_pass;
    bool runs_freely;       /* it has started, and is in a pass or a label */
    uint8_t rapid_commands; /* in a row, up to a stride */
    uint8_t unread_commands;
    uint32_t open_labels; /* of those that this buffer began */
    uint64_t first_ns, last_ns;
    uint64_t elapsed_ns;
};

/* Whether a command can do without a reading. */
static inline bool stopwatch_passes(struct stopwatch *watch)
{
    if (watch->runs_freely)
        return true;
    if (watch->rapid_commands < STOPWATCH_STRIDE || watch->unread_commands == STOPWATCH_STRIDE - 1)
        return false;
    watch->unread_commands++;
    return true;
}

/* Whether the commands since the last reading, and one more, came in a rapid run. */
static inline bool stopwatch_is_rapid(const struct stopwatch *watch, uint64_t pause_ns)
{
    return pause_ns <= STOPWATCH_RAPID_NS * (watch->unread_commands + UINT64_C(1));
}

/* Returns the time so far. A pause that is left out still adds a nanosecond, since the replay takes
 * a label with no time at all for one that was not recorded. A quick clock can step back. */
static inline uint64_t stopwatch_read(struct stopwatch *watch, uint64_t now_ns)
{
    if (now_ns < watch->last_ns)
        return ++watch->elapsed_ns;
    uint64_t pause_ns = now_ns - watch->last_ns;
    watch->last_ns = now_ns;
    if (__builtin_expect(watch->runs_freely, 1))
        return watch->elapsed_ns += pause_ns;
    bool counts = watch->has_started && pause_ns <= STOPWATCH_PAUSE_NS;
    bool is_rapid = counts && stopwatch_is_rapid(watch, pause_ns);
    watch->rapid_commands = is_rapid ? LESSER(watch->rapid_commands + 1, STOPWATCH_STRIDE) : 0;
    watch->unread_commands = 0;
    if (!watch->has_started)
        watch->first_ns = now_ns;
    watch->has_started = true;
    watch->runs_freely = watch->in_pass;
    return watch->elapsed_ns += counts ? pause_ns : 1;
}

/* After a reading, where a label or pass begins or ends. */
static inline void stopwatch_enter(struct stopwatch *watch, bool in_pass, uint32_t open_labels)
{
    watch->in_pass = in_pass;
    watch->open_labels = open_labels;
    watch->runs_freely = in_pass || open_labels > 0;
}

/* For vkEndCommandBuffer, whose own time counts: some drivers do their encoding in it. */
static inline void stopwatch_stop(struct stopwatch *watch, uint64_t call_ns, uint64_t return_ns)
{
    bool ends_run =
        watch->unread_commands > 0 && stopwatch_is_rapid(watch, call_ns - watch->last_ns);
    if (!watch->has_started || ends_run || watch->runs_freely)
        stopwatch_read(watch, call_ns);
    watch->elapsed_ns += greater(return_ns, call_ns) - call_ns;
}

#endif
