/* Decides what a wait for a present says about the display, when a helper thread makes it.
 *
 * DXVK and vkd3d-proton wait for every present on a thread of their own, whether or not the game is
 * held up, and they hold the game by a lock that no layer can see. So the wait alone proves
 * nothing, but its pace does. The waits end at the display's refreshes. A game that the display
 * holds back presents at that same pace, while a slower one keeps a pace of its own.
 *
 * It belongs to the collector's thread. All zeros is the start of a capture. */
#ifndef VKLAP_CORE_MEASURE_PRESENT_WAITS_H
#define VKLAP_CORE_MEASURE_PRESENT_WAITS_H

#include "core/format/idle_causes.h"
#include "core/measure/busy_time.h"

#define PACE_EVENTS 33
#define SAME_PACE_PARTS 16 /* times within one part in this of the pace are the same */

/* When the latest events of one kind happened. */
struct pace {
    uint64_t events;
    uint64_t times_ns[PACE_EVENTS]; /* a ring */
};

struct present_waits {
    struct pace presents, wait_ends;
};

/* What one wait explains of another thread's idle time. */
struct wait_meaning {
    /* IDLE_HOST_WAITING if it cannot be told, and IDLE_CAUSE_COUNT if it explains nothing. */
    enum idle_cause cause;
    uint64_t pace_ns; /* the usual time from one wait's end to the next; 0 if there is none yet */
};

void present_waits_add_present(struct present_waits *waits, uint64_t start_ns);
struct wait_meaning present_waits_add(struct present_waits *waits, struct interval wait);

#endif
