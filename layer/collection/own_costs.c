#include "layer/collection/own_costs.h"

#include "layer/device/device.h"

atomic_size_t heap_peak_bytes;

void own_costs_add(struct own_costs *costs, const struct submission *submission)
{
    costs->submit_ns += submission->own_ns;
    costs->command_buffers += submission->added_command_buffers;
    costs->submits += submission->added_submit;
    costs->timestamps += submission->own_stamps;
    for (size_t i = 0; i < submission->flights.count; i++) {
        const struct recording *recording = submission->flights.items[i].recording;
        for (unsigned left = recording ? recording->queries.kinds : 0; left; left &= left - 1) {
            enum query_kind kind = __builtin_ctz(left);
            *(kind == QUERY_STAMP ? &costs->timestamps : &costs->statistics_queries) +=
                query_set_slots(&recording->queries, kind);
        }
    }
}

void own_costs_update(struct own_costs *costs, struct device *device)
{
    costs->thread_cpu_ns = thread_cpu_ns();
    costs->heap_bytes = heap_peak_bytes;
    costs->device_bytes = counters_total_bytes(device);
    for (uint32_t i = 0; i < device->family_count; i++) {
        struct readback *readback = &device->families[i].readback;
        os_lock_take(&readback->lock);
        costs->device_bytes += readback->total_words * sizeof(uint64_t);
        os_lock_release(&readback->lock);
    }
}
