/* Real structures that are newer than the oldest headers, under names that no headers have. */
#ifndef VKLAP_TESTS_SIM_DRIVER_NEWER_H
#define VKLAP_TESTS_SIM_DRIVER_NEWER_H

#include <vulkan/vulkan_core.h>

/* The first feature and the type of each structure. On a 64-bit host they all have the size of
 * `struct sim_future_features`. */
#define SIM_NEWER_FEATURES(X)                                                                      \
    X(deviceGeneratedCommands, 1000572000)                                                         \
    X(maintenance5, 1000470000)                                                                    \
    X(maintenance6, 1000545000)                                                                    \
    X(maintenance8, 1000574000)                                                                    \
    X(presentId2, 1000479002)                                                                      \
    X(presentWait2, 1000480001)                                                                    \
    X(descriptorHeap, 1000135009)

/* VkPresentId2KHR and VkPresentTimingsInfoEXT are both laid out as VkPresentIdKHR is. */
#define SIM_STRUCTURE_TYPE_PRESENT_ID_2 ((VkStructureType)1000479001)
#define SIM_STRUCTURE_TYPE_PRESENT_TIMINGS_INFO ((VkStructureType)1000208003)
#define SIM_STRUCTURE_TYPE_PRESENT_WAIT_2_INFO ((VkStructureType)1000480002)

struct sim_present_wait2_info {
    VkStructureType sType;
    const void *pNext;
    uint64_t presentId;
    uint64_t timeout;
};

#endif
