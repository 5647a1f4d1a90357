/* The program's submit call, with the layer's commands added. */
#ifndef VKLAP_LAYER_SUBMISSION_SUBMIT_H
#define VKLAP_LAYER_SUBMISSION_SUBMIT_H

#include "layer/submission/submit_call.h"

struct device;

/* Returns the driver's result. It never waits for the GPU, and never touches the
 * program's fence. */
VkResult submit(struct device *device, VkQueue handle, const struct submit_call *call);

#endif
