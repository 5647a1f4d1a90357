/* Writing a timestamp, with what the driver and the settings need around it. The caller is
 * recording the command buffer. */
#ifndef VKLAP_LAYER_RECORDING_STAMPS_H
#define VKLAP_LAYER_RECORDING_STAMPS_H

#include "layer/device/device.h"

#define STAMP_STAGE VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT

/* Whether a timestamp outside a pass comes with a barrier. */
static inline bool stamps_need_barriers(const struct device *device)
{
    return (device->quirks & QUIRK_EARLY_STAMPS) || device->settings.isolate;
}

/* For QUIRK_EARLY_STAMPS: call it before a timestamp that may follow a dispatch. */
void stamp_await_dispatches(const struct family *family, VkCommandBuffer handle);

/* For the `isolate` setting: call it after a timestamp outside a pass. */
void stamp_isolate(const struct device *device, VkCommandBuffer handle);

static inline void stamp_write(const struct device_functions *next, VkCommandBuffer handle,
                               VkQueryPool pool, uint32_t query, uint32_t repeats, uint32_t views)
{
    next->CmdWriteTimestamp(handle, STAMP_STAGE, pool, query);
    if (repeats > 1)
        next->CmdWriteTimestamp(handle, STAMP_STAGE, pool, query + views);
}

#endif
