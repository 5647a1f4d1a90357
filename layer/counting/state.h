/* A device's part in counting inside shaders.
 *
 *   twins.c      makes a counting version of each pipeline and shader object
 *   stages.c     rewrites their shaders, with core/shader/counting
 *   counters.c   holds the memory that the shaders add to
 *   gate.c       lets them count only inside the measuring window */
#ifndef VKLAP_LAYER_COUNTING_STATE_H
#define VKLAP_LAYER_COUNTING_STATE_H

#include "core/shader/counting/count_table.h"
#include "layer/counting/counters.h"
#include "layer/counting/gate.h"
#include "layer/device/request.h"

struct counting_state {
    struct counting_abilities abilities; /* which do not change */
    struct count_table table;
    struct os_lock lock; /* of the next two */
    struct counter_memory memory;
    struct window_gate gate;
};

/* After the timeline. It makes no Vulkan object. */
void counting_init(struct device *device, const struct counting_abilities *abilities);

#endif
