#include "tests/sim/driver/clock.h"

#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/public.h"
#include "tests/sim/driver/queue.h"

#include <math.h>
#include <time.h>

/* How far apart the counters of two queues are, where Vulkan does not tie them together. */
#define QUEUE_SKEW_TICKS UINT64_C(7000000000)

static uint64_t origin_ns;

uint64_t sim_host_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void set_origin(void)
{
    origin_ns = sim_host_ns();
}

void sim_start_clock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_origin);
}

static double tick_ns(void)
{
    double period = isnormal(sim_config.period) ? sim_config.period : 1;
    return period * (1 + (double)sim_config.drift_ppm / 1e6);
}

static uint64_t ticks_at(uint64_t host_ns)
{
    return (uint64_t)((double)(host_ns - origin_ns) / tick_ns());
}

uint64_t sim_ns_until(uint64_t ticks)
{
    uint64_t now_ticks = sim_now_ticks();
    return ticks > now_ticks ? (uint64_t)((double)(ticks - now_ticks) * tick_ns()) + 1 : 1;
}

uint64_t sim_now_ticks(void)
{
    return ticks_at(sim_host_ns());
}

static uint64_t keep_valid_bits(uint64_t counter, uint32_t family)
{
    uint32_t bits = sim_config.families[family].timestampValidBits;
    return bits < 64 ? counter & ((UINT64_C(1) << bits) - 1) : counter;
}

uint64_t sim_read_counter(const struct sim_queue *queue, uint64_t ticks)
{
    if (!sim_enabled(queue->device, "VK_EXT_calibrated_timestamps") &&
        !sim_enabled(queue->device, "VK_KHR_calibrated_timestamps"))
        ticks += (queue->family * 16 + queue->index) * QUEUE_SKEW_TICKS;
    return keep_valid_bits(sim_config.first_tick + ticks, queue->family);
}

static VkResult list_domains(VkPhysicalDevice gpu, uint32_t *count, VkTimeDomainEXT *out)
{
    static const VkTimeDomainEXT domains[] = {VK_TIME_DOMAIN_DEVICE_EXT,
                                              VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT};
    return sim_enumerate(domains, COUNT_OF(domains), sizeof *domains, count, out);
}

static VkResult calibrate(VkDevice device, uint32_t count,
                          const VkCalibratedTimestampInfoEXT *infos, uint64_t *out,
                          uint64_t *deviation_ns)
{
    static atomic_uint calls;
    if (sim_fails(sim_is_added("vkGetCalibratedTimestamps"), "vkGetCalibratedTimestamps"))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    uint64_t now_ns = sim_host_ns();
    uint64_t error_ns = calls++ % 2 ? 0 : sim_config.deviation_ns;
    for (uint32_t i = 0; i < count; i++) {
        out[i] = infos[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT
                     ? keep_valid_bits(
                           sim_config.first_tick + sim_config.offset_ticks + ticks_at(now_ns), 0)
                     : now_ns + error_ns;
    }
    *deviation_ns = error_ns + 1;
    return VK_SUCCESS;
}

const struct sim_entry sim_clock_entries[] = {
    SIM_CORE(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, list_domains),
    SIM_EXTENSION("VK_EXT_calibrated_timestamps", vkGetCalibratedTimestampsEXT, calibrate),
    /* The oldest headers have no types for these. */
    {"vkGetPhysicalDeviceCalibrateableTimeDomainsKHR", (PFN_vkVoidFunction)list_domains, 0, NULL},
    {"vkGetCalibratedTimestampsKHR", (PFN_vkVoidFunction)calibrate, 0,
     "VK_KHR_calibrated_timestamps"},
    {0},
};

void sim_spend_host_ms(uint64_t duration_ms)
{
    sim_spend_host_ns(duration_ms * 1000000);
}
