/* Asks the driver for its own listings of a new pipeline's code. Any thread may call this, inside
 * the call that hands the pipeline to the program. */
#ifndef VKLAP_LAYER_OCCUPANCY_DISASSEMBLY_H
#define VKLAP_LAYER_OCCUPANCY_DISASSEMBLY_H

#include "core/measure/code_store.h"
#include "layer/support/vulkan.h"

struct device;

/* One text, with a heading for each listing of each executable. The pipeline must have been made
 * with the flag for them. The caller releases the result. */
struct code disassembly_take(struct device *device, VkPipeline pipeline);

#endif
