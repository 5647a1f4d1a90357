#include "layer/collection/readings.h"

#define CALIBRATION_TRIES 4
#define CALIBRATION_LIFE_NS SECOND_NS
/* Some drivers take milliseconds to give the memory budget. Asking may use only one part in this
 * many of the collector's time. */
#define HEAPS_REST 50

void readings_calibrate(struct device *device, uint64_t now_ns)
{
    struct collector *collector = &device->collector;
    if (!device->read_clocks ||
        (collector->calibrated_ns && now_ns < collector->calibrated_ns + CALIBRATION_LIFE_NS))
        return;
    collector->calibrated_ns = now_ns;

    const VkCalibratedTimestampInfoEXT domains[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
    };
    struct clock_pair best = {0};
    uint64_t least_error_ns = UINT64_MAX;
    for (int attempt = 0; attempt < CALIBRATION_TRIES; attempt++) {
        uint64_t readings[2], error_ns;
        if (device->read_clocks(device->handle, 2, domains, readings, &error_ns) == VK_SUCCESS &&
            error_ns < least_error_ns) {
            best = (struct clock_pair){readings[0], readings[1] - device->origin_ns};
            least_error_ns = error_ns;
        }
    }
    if (least_error_ns != UINT64_MAX)
        gpu_clock_calibrate(&collector->measurements.clock, best, least_error_ns);
}

void readings_take_heaps(struct device *device)
{
    uint64_t start_ns = device_now_ns(device);
    if (!device->read_heaps || start_ns < device->collector.heaps_due_ns)
        return;
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budget};
    device->read_heaps(device->physical, &memory);
    device->collector.heaps_due_ns = start_ns + HEAPS_REST * (device_now_ns(device) - start_ns);
    struct frames *frames = &device->collector.measurements.frames;
    frames->heaps_known = budget.heapBudget[0] > 0; /* else the answer was not filled in */
    for (size_t i = 0; i < MAX_HEAPS; i++)
        frames->heaps[i] = (struct heap_use){budget.heapUsage[i], budget.heapBudget[i]};
}
