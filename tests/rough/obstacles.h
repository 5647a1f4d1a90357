/* Slows, holds or refuses what the layer asks of the system. These take the place of the C
 * library's functions in the whole process, and act only on the layer's own threads. Any thread may
 * use them. */
#ifndef VKLAP_TESTS_ROUGH_OBSTACLES_H
#define VKLAP_TESTS_ROUGH_OBSTACLES_H

#include <stdatomic.h>

struct obstacles {
    atomic_bool holds_collector; /* it does not wake from its next sleep */
    atomic_bool holds_disk;      /* no write returns */
    atomic_uint disk_mb_per_s;   /* 0 for full speed */
    atomic_bool refuses_close_range, refuses_attributes;
    atomic_uint folders_listed; /* by the layer, so far */
};

extern struct obstacles obstacles;

/* Returns once the collector has caught up with all finished work. */
void obstacles_await_collector(void);

/* Sets `holds_collector`, and returns once that has taken effect. A collector that was already
 * asleep would else wake once more, and take whatever had been submitted by then. */
void obstacles_hold_collector(void);

#endif
