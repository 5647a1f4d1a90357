#include "tests/sim/player/present_thread.h"

#include <pthread.h>

typedef VkResult (*wait2_function)(VkDevice device, VkSwapchainKHR swapchain,
                                   const struct sim_present_wait2_info *info);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct helper {
    pthread_t thread;
    bool running, second;
    uint32_t frames_in_flight;
    VkSwapchainKHR swapchain;
    uint64_t presented_id, shown_id;
} helper;

void wait_for_present(VkSwapchainKHR swapchain, uint64_t id, bool second)
{
    const struct gpu *gpu = &player.gpu;
    struct sim_present_wait2_info info = {SIM_STRUCTURE_TYPE_PRESENT_WAIT_2_INFO, NULL, id,
                                          UINT64_MAX};
    sim_announce("vkWaitForPresent");
    if (second)
        VK_CHECK(((wait2_function)gpu_device_function(gpu, "vkWaitForPresent2KHR"))(
            gpu->device, swapchain, &info));
    else
        VK_CHECK(DEVICE_FN(gpu, vkWaitForPresentKHR)(gpu->device, swapchain, id, UINT64_MAX));
}

static void *wait_for_each(void *unused)
{
    pthread_mutex_lock(&lock);
    while (helper.running || helper.shown_id < helper.presented_id) {
        if (helper.shown_id == helper.presented_id) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        struct helper seen = helper;
        pthread_mutex_unlock(&lock);
        wait_for_present(seen.swapchain, seen.shown_id + 1, seen.second);
        pthread_mutex_lock(&lock);
        helper.shown_id++;
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

void present_thread_start(uint32_t frames_in_flight)
{
    REQUIRE(!helper.running && frames_in_flight);
    sim_hold_time(false); /* scripted time has room for only one thread of the program */
    pthread_mutex_lock(&lock);
    helper = (struct helper){.running = true, .frames_in_flight = frames_in_flight};
    REQUIRE(pthread_create(&helper.thread, NULL, wait_for_each, NULL) == 0);
    pthread_mutex_unlock(&lock);
}

void present_thread_hand_over(VkSwapchainKHR swapchain, uint64_t id, bool second)
{
    pthread_mutex_lock(&lock);
    helper.swapchain = swapchain;
    helper.presented_id = id;
    helper.second = second;
    pthread_cond_broadcast(&changed);
    while (helper.running && id - helper.shown_id >= helper.frames_in_flight)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

void present_thread_stop(void)
{
    if (!helper.running)
        return;
    pthread_mutex_lock(&lock);
    helper.running = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    pthread_join(helper.thread, NULL);
}
