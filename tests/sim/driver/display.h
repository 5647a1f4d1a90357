/* When presents are shown. These functions need the device's lock. */
#ifndef VKLAP_TESTS_SIM_DRIVER_DISPLAY_H
#define VKLAP_TESTS_SIM_DRIVER_DISPLAY_H

#include "tests/sim/driver/device.h"

struct sim_present {
    const struct sim_object *swapchain; /* NULL if there is no present */
    uint64_t id;                        /* or 0 */
    VkPresentModeKHR mode;
    uint64_t shown_ticks;
};

/* Gives the display an image that was complete at `ready_ticks`. */
void sim_show(struct sim_present present, uint64_t ready_ticks);

/* Whether a present to the swapchain of `wanted` has been shown, with its id or a later one. */
bool sim_was_shown(const struct sim_device *device, const void *wanted);

#endif
