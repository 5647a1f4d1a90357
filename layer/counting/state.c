#include "layer/device/device.h"

void counting_init(struct device *device, const struct counting_abilities *abilities)
{
    struct counting_state *counting = &device->counting;
    counting->abilities = *abilities;
    counting->gate.is_open = device->timeline.window.state == WINDOW_OPEN;
    count_table_init(&counting->table, device->settings.shaders_limit_bytes);
    os_lock_init(&counting->lock);
}
