/* What a test program may know of the simulated GPU. Any Vulkan program runs on it without this. */
#ifndef VKLAP_TESTS_SIM_DRIVER_PUBLIC_H
#define VKLAP_TESTS_SIM_DRIVER_PUBLIC_H

#include "tests/sim/driver/newer.h"
#include "tests/support/frame_boundary.h"

#include <stdbool.h>

#define SIM_EXPORT __attribute__((visibility("default")))

/* Names the Vulkan function that this thread is about to call. From then on the driver takes any
 * other call as one that a layer added, and holds it to a guest's rules. `name` must stay valid. */
SIM_EXPORT void sim_announce(const char *name);

/* Starts or ends scripted time (see scripted_time.c). The calling thread is the script's. */
SIM_EXPORT void sim_hold_time(bool hold);

/* Sleeps, or moves scripted time on. */
SIM_EXPORT void sim_spend_host_ns(uint64_t duration_ns);

/* Makes this thread's next call of that function take so long, if the function is one that calls
 * sim_block. `function` must stay valid. */
SIM_EXPORT void sim_block_next(const char *function, uint64_t duration_ns);

/* The commands that are only for looking up (see unused.c), from 0. NULL follows the last. */
SIM_EXPORT const char *sim_unused_command(size_t index);

/* An extension that is newer than any headers. */
#define SIM_FUTURE_EXTENSION "VK_SIM_future"
#define SIM_STRUCTURE_TYPE_FUTURE_FEATURES ((VkStructureType)1000999000)
#define SIM_FUTURE_ANSWER 42

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): Vulkan sets the order */
struct sim_future_features {
    VkStructureType sType;
    void *pNext;
    VkBool32 future;
};

typedef void (*PFN_vkCmdDrawFutureSIM)(VkCommandBuffer commands, uint32_t ticks);
typedef void (*PFN_vkCmdSetFutureSIM)(VkCommandBuffer commands, uint32_t value);
typedef uint32_t (*PFN_vkGetPhysicalDeviceFutureSIM)(VkPhysicalDevice gpu);

#endif
