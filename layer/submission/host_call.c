#include "layer/submission/host_call.h"

#include "core/base/os/thread.h"
#include "layer/device/device.h"
#include "layer/device/process.h"

struct host_call host_call_begin(const struct device *device, enum host_kind kind,
                                 const char *function, uint32_t count)
{
    return (struct host_call){
        .kind = kind,
        .function = function,
        .count = count,
        .thread = os_thread_id(),
        .start_ns = device_now_ns(device),
    };
}

static void stop_at(struct host_call *call, uint64_t now_ns)
{
    static atomic_ulong calls[HOST_KIND_COUNT];
    call->duration_ns = now_ns - call->start_ns;
    process_watch_again(&calls[call->kind]);
}

void host_call_stop(const struct device *device, struct host_call *call)
{
    stop_at(call, device_now_ns(device));
}

void host_call_post(struct device *device, const struct host_call *call, VkResult result)
{
    device_check(device, result);
    timeline_lock(&device->timeline, device);
    timeline_add_host_call(&device->timeline, call);
    timeline_unlock(&device->timeline, device);
}

VkResult host_call_end(struct device *device, struct host_call *call, VkResult result)
{
    host_call_stop(device, call);
    host_call_post(device, call, result);
    return result;
}

VkResult host_call_end_if_slow(struct device *device, struct host_call *call, VkResult result)
{
    uint64_t now_ns = device_now_ns(device);
    if (now_ns - call->start_ns < HOST_CALL_SLOW_NS)
        return device_check(device, result);
    stop_at(call, now_ns);
    host_call_post(device, call, result);
    return result;
}
