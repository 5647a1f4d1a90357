/* Times a call of the program's, for host.csv. Any thread may call these functions. */
#ifndef VKLAP_LAYER_SUBMISSION_HOST_CALL_H
#define VKLAP_LAYER_SUBMISSION_HOST_CALL_H

#include "core/measure/batch.h"
#include "layer/support/vulkan.h"

struct device;

struct host_call host_call_begin(const struct device *device, enum host_kind kind,
                                 const char *function, uint32_t count);
void host_call_stop(const struct device *device, struct host_call *call);

/* Takes the timeline's lock. */
void host_call_post(struct device *device, const struct host_call *call, VkResult result);

/* Stops and posts it. Returns `result`. */
VkResult host_call_end(struct device *device, struct host_call *call, VkResult result);

/* For a call that usually returns at once. A program can spin on one, which would fill the trace
 * and push the calls that explain idle time out of memory. So these post it only if it took long,
 * and take no lock otherwise. */
#define HOST_CALL_SLOW_NS 100000
VkResult host_call_end_if_slow(struct device *device, struct host_call *call, VkResult result);

#endif
