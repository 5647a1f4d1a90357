/* Swapchains, which the caller destroys. */
#ifndef VKLAP_TESTS_SUPPORT_SWAPCHAIN_H
#define VKLAP_TESTS_SUPPORT_SWAPCHAIN_H

#include "tests/support/gpu.h"

/* `old` may be null. */
VkSwapchainKHR swapchain_create(struct gpu *gpu, VkSurfaceKHR surface, VkSwapchainKHR old);
/* The same in two steps, for a caller that changes the description. */
VkSwapchainCreateInfoKHR swapchain_describe(struct gpu *gpu, VkSurfaceKHR surface);
VkSwapchainKHR swapchain_create_from(struct gpu *gpu, const VkSwapchainCreateInfoKHR *info);

/* Clears an image of each, in a submit of its own, and presents them in one call. Up to two. */
void swapchains_present(struct gpu *gpu, uint32_t count, const VkSwapchainKHR *swapchains);
/* With a pNext chain for the present. */
void swapchains_present_chained(struct gpu *gpu, uint32_t count, const VkSwapchainKHR *swapchains,
                                const void *next);

#endif
