/* A drain is a point at which all earlier work must finish before any later work starts. It takes
 * `drain_ticks`, and is logged as `drain <queue> <cause>`, with + before the cause if a layer added
 * the command. `drains=` in SIM_GPU lists the causes that apply:
 *
 *   query           either end of a statistics query
 *   geometry_query  the same, if its pool counts the primitives of geometry shaders
 *   stamp           a timestamp but at the top of the pipe, before it reads the clock
 *   after_stamp     a timestamp, after it has read the clock
 *   buffer_end      the end of a command buffer that has a timestamp or query
 *   reset, copy     of queries
 *
 * With any of them, a barrier that has work to wait for is logged too, as `barrier`. It takes only
 * its own time. These functions need the device's lock. */
#ifndef VKLAP_TESTS_SIM_DRIVER_DRAINS_H
#define VKLAP_TESTS_SIM_DRIVER_DRAINS_H

#include "tests/sim/driver/queue.h"

/* Before and after a command takes effect. */
void sim_drain_before(struct sim_queue *queue, const struct sim_command *command);
void sim_drain_after(struct sim_queue *queue, const struct sim_command *command);

#endif
