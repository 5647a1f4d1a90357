/* When a device's measurements are handed to the writer. All but the first function run on the
 * collector's thread. */
#ifndef VKLAP_LAYER_COLLECTION_CAPTURE_H
#define VKLAP_LAYER_COLLECTION_CAPTURE_H

#include "layer/device/device.h"

/* Notes the time, the program and its run. The caller frees `tags`. */
void capture_note_start(struct capture_facts *facts, const struct instance *instance,
                        uint64_t origin_ns);

void capture_open(struct device *device);

/* Hands over what is new, if it is time to and the writer is free. */
void capture_update(struct device *device);

void capture_complete(struct device *device);

#endif
