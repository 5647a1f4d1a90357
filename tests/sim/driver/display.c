#include "tests/sim/driver/display.h"

#include "tests/sim/driver/clock.h"

void sim_show(struct sim_present present, uint64_t ready_ticks)
{
    struct sim_device *device = present.swapchain->device;
    uint64_t refresh_ticks = sim_config.refresh_ticks;
    if (refresh_ticks && present.mode == VK_PRESENT_MODE_FIFO_KHR) {
        uint64_t next = ready_ticks / refresh_ticks + 1;
        device->last_refresh = next > device->last_refresh ? next : device->last_refresh + 1;
        ready_ticks = device->last_refresh * refresh_ticks;
    }
    present.shown_ticks = ready_ticks + sim_config.compositor * refresh_ticks;
    if (present.id)
        SIM_PUSH(device->presents, present);
}

bool sim_was_shown(const struct sim_device *device, const void *wanted)
{
    const struct sim_present *awaited = wanted;
    uint64_t now_ticks = sim_now_ticks();
    for (size_t i = device->presents.count; i-- > 0;) {
        const struct sim_present *present = &device->presents.items[i];
        if (present->swapchain == awaited->swapchain && present->shown_ticks <= now_ticks)
            return present->id >= awaited->id;
    }
    return false;
}
