/* Counts frames, and decides which part of the run is measured. The caller serialises its use. */
#ifndef VKLAP_CORE_MEASURE_WINDOW_H
#define VKLAP_CORE_MEASURE_WINDOW_H

#include "core/settings/settings.h"

enum window_state {
    WINDOW_WAITING,
    WINDOW_OPEN,
    WINDOW_CLOSED,
};

/* All zeros is the start of a run. */
struct window {
    enum window_state state;
    uint64_t frame; /* how many have ended */
    uint64_t frame_end_ns;
    uint64_t opened_ns, opened_frame;
};

/* Opens or closes it by the clock, unless frames are coming: then that waits for a frame's end. */
void window_poll(struct window *window, const struct settings *settings, uint64_t now_ns);

void window_end_frame(struct window *window, const struct settings *settings, uint64_t now_ns);

/* Whether what is recorded now may be submitted inside a window that has not closed. */
bool window_is_near(const struct settings *settings, uint64_t frame, uint64_t now_ns);

#endif
