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

#endif
