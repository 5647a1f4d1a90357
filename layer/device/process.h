/* What the layer does when the process exits, forks or unloads Vulkan. */
#ifndef VKLAP_LAYER_DEVICE_PROCESS_H
#define VKLAP_LAYER_DEVICE_PROCESS_H

#include <stdatomic.h>

/* Call it after each device is made: exit hooks run in reverse, and ours must run before those that
 * the layers below have just added. Any thread may call these two. */
void process_watch(void);

/* Call it after each call of one kind to the layers below, with that kind's counter. They add exit
 * hooks on first use too, which destroy what the collector's calls need, so ours is added again
 * after calls 1, 2, 4, 8 and so on. */
void process_watch_again(atomic_ulong *calls);

#endif
