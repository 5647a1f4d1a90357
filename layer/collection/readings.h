/* What the collector's thread asks the driver for, besides whether work has finished. */
#ifndef VKLAP_LAYER_COLLECTION_READINGS_H
#define VKLAP_LAYER_COLLECTION_READINGS_H

#include "layer/device/device.h"

/* Pairs the GPU's clock with the host's, unless that was done within the last second. */
void readings_calibrate(struct device *device, uint64_t now_ns);

/* Reads each heap's use and budget, for the frames that end next, unless it is too soon. */
void readings_take_heaps(struct device *device);

#endif
