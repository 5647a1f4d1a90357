/* The layer's part of a VkDevice. Members that are not atomic, and have no lock of their own, do
 * not change between creation and destruction. */
#ifndef VKLAP_LAYER_DEVICE_DEVICE_H
#define VKLAP_LAYER_DEVICE_DEVICE_H

#include "core/base/os/clock.h"
#include "core/base/os/thread.h"
#include "generated/commands.h"
#include "layer/collection/collector.h"
#include "layer/counting/state.h"
#include "layer/device/family.h"
#include "layer/device/quirks.h"
#include "layer/device/request.h"
#include "layer/hooks/thunks.h"
#include "layer/objects/pipelines.h"
#include "layer/occupancy/state.h"
#include "layer/submission/timeline.h"

#define MAX_FAMILIES 64

struct device {
    struct roster_entry entry;
    struct os_lock life_lock; /* between the collector's start, the device's end and exit */

    /* The members from here are cleared when the entry is reused. */
    VkDevice handle;
    const struct instance *instance;
    VkPhysicalDevice physical;
    bool active; /* else the layer only passes calls on */
    struct device_functions next;
    void *loader; /* held, as the collector calls into it; may be NULL */
    PFN_vkSetDeviceLoaderData set_loader_data;
    PFN_vkResetQueryPool reset_on_host; /* these four may be NULL */
    PFN_vkWaitSemaphores wait_for_semaphores;
    PFN_vkGetCalibratedTimestampsEXT read_clocks;
    PFN_vkGetPhysicalDeviceMemoryProperties2 read_heaps;
    const char *hidden[REQUEST_MAX_HIDDEN];

    struct settings settings;
    uint64_t origin_ns;
    double period_ns; /* 0 if the driver's is unusable */
    VkPhysicalDeviceMemoryProperties memory;
    unsigned quirks;
    uint32_t stamp_repeats; /* how many timestamps make one */
    uint32_t spare_queries; /* left unused after each piece of a chunk, for QUIRK_STALE_VIEWS */
    bool is_group, has_performance_queries, strips_frame_boundary, has_cache_control;
    bool has_module_identifiers;
    atomic_bool out_of_thunks; /* so the program may record commands that we do not see */
    atomic_bool lost;
    atomic_bool left_at_exit;           /* an exit hook has waited for it in vain */
    _Atomic(const char *) present_mode; /* of the swapchain that ends frames, or NULL */

    struct family *families; /* by index */
    uint32_t family_count;
    struct queue *queues;
    uint32_t queue_count;

    struct thunk_target thunk_targets[THUNK_COUNT];
    struct objects objects;
    struct text_pool attachment_names; /* which the writer reads, as it does the pipelines */
    struct code_store code;
    struct pipeline_table pipelines;
    struct occupancy_state occupancy;
    struct counting_state counting;
    struct overlay *overlay; /* NULL if it is off */
    struct timeline timeline;
    struct collector collector;
};

extern struct roster device_roster;

/* By a device, or one of its queues or command buffers. */
static inline struct device *device_find(const void *handle)
{
    return roster_find(&device_roster, handle);
}

/* On the capture's clock. */
static inline uint64_t device_now_ns(const struct device *device)
{
    return monotonic_ns() - device->origin_ns;
}

/* Notices the loss of the device. Returns `result`. */
static inline VkResult device_check(struct device *device, VkResult result)
{
    if (result == VK_ERROR_DEVICE_LOST)
        device->lost = true;
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical_handle,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle);
VKAPI_ATTR void VKAPI_CALL device_destroy(VkDevice handle, const VkAllocationCallbacks *allocator);
/* For the devices that a program leaves behind, before the loader unloads their driver. */
void devices_forget(const struct instance *instance);

#endif
