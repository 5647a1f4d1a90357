/* A helper thread that waits until each present is shown, as those of DXVK and vkd3d-proton do. It
 * serves one swapchain, whose present ids count up from 1. */
#ifndef VKLAP_TESTS_SIM_PLAYER_PRESENT_THREAD_H
#define VKLAP_TESTS_SIM_PLAYER_PRESENT_THREAD_H

#include "tests/sim/player/player.h"

/* Waits on the calling thread. `second` chooses vkWaitForPresent2KHR. */
void wait_for_present(VkSwapchainKHR swapchain, uint64_t id, bool second);

void present_thread_start(uint32_t frames_in_flight);

/* These do nothing if there is no thread. The first blocks, in no Vulkan call, until the next frame
 * may begin. The second blocks until every present has been shown. */
void present_thread_hand_over(VkSwapchainKHR swapchain, uint64_t id, bool second);
void present_thread_stop(void);

#endif
