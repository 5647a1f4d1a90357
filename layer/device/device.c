#include "layer/device/device.h"

#include "core/base/os/process.h"
#include "core/format/run_link.h"
#include "layer/device/announce.h"
#include "layer/device/process.h"
#include "layer/hooks/function_table.h"
#include "layer/objects/attachments.h"
#include "layer/overlay/overlay.h"
#include "layer/submission/queue.h"
#include "layer/support/chain.h"
#include "layer/support/extension_list.h"

#include <errno.h>

static struct device reserve[ROSTER_RESERVE];
struct roster device_roster = {
    .reserve = reserve,
    .entry_bytes = sizeof(struct device),
    .kept_bytes = offsetof(struct device, handle),
};

/* One call of vkCreateDevice. */
struct creation {
    struct device *device;
    struct physical physical;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t family_count;
    struct request request;
};

static VkLayerDeviceCreateInfo *find_loader_node(const VkDeviceCreateInfo *info,
                                                 VkLayerFunction function)
{
    const void *node = info->pNext;
    while ((node = chain_find(node, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO))) {
        const VkLayerDeviceCreateInfo *loader = node;
        if (loader->function == function)
            break;
        node = loader->pNext;
    }
    return (VkLayerDeviceCreateInfo *)node;
}

static bool enables_multiview(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceVulkan11Features *all =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    const VkPhysicalDeviceMultiviewFeatures *one =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES);
    return (all && all->multiview) || (one && one->multiview);
}

static bool enables_cache_control(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceVulkan13Features *all =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    const VkPhysicalDevicePipelineCreationCacheControlFeatures *one = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES);
    return (all && all->pipelineCreationCacheControl) || (one && one->pipelineCreationCacheControl);
}

static void study(struct creation *creation, const VkDeviceCreateInfo *info)
{
    struct device *device = creation->device;
    const struct physical *physical = &creation->physical;
    const struct instance *instance = physical->instance;
    device->physical = physical->handle;
    device->settings = instance->settings;
    device->read_heaps = physical_heap_reader(physical);
    physical_describe(physical, &device->collector.facts);
    device->quirks = quirks_find(&device->collector.facts);
    device->stamp_repeats = device->quirks & QUIRK_LATE_STAMPS ? 2 : 1;
    if ((device->quirks & QUIRK_STALE_VIEWS) && enables_multiview(info))
        device->spare_queries = STALE_VIEWS_MAX - 1;
    device->strips_frame_boundary = announce_offers_frame_boundary(physical);

    float period_ns = physical->properties.limits.timestampPeriod;
    device->period_ns = period_ns > 1e-6F && period_ns < 1e9F ? period_ns : 0;
    instance->next.GetPhysicalDeviceMemoryProperties(physical->handle, &device->memory);
    creation->family_count = MAX_FAMILIES;
    instance->next.GetPhysicalDeviceQueueFamilyProperties(physical->handle, &creation->family_count,
                                                          creation->families);

    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    device->is_group = group && group->physicalDeviceCount > 1;
    const VkPhysicalDevicePerformanceQueryFeaturesKHR *performance =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR);
    device->has_performance_queries = performance && performance->performanceCounterQueryPools;
    device->has_cache_control = enables_cache_control(info);
    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *identifiers = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    device->has_module_identifiers =
        identifiers && identifiers->shaderModuleIdentifier &&
        extension_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                         VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME);
}

/* For a family that cannot reset queries, and for batches that are not measured in one that has
 * several queues. */
static bool wants_host_reset(const struct creation *creation, const VkDeviceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        uint32_t index = info->pQueueCreateInfos[i].queueFamilyIndex;
        if (info->pQueueCreateInfos[i].queueCount > 1 ||
            (index < creation->family_count && family_needs_host(&creation->families[index])))
            return !(creation->device->quirks & QUIRK_READ_BLOCKS);
    }
    return false;
}

static VkResult create_below(struct creation *creation, PFN_vkCreateDevice create,
                             const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link = find_loader_node(info, VK_LAYER_LINK_INFO);
    VkLayerDeviceLink *below = link->u.pLayerInfo;
    VkDevice unwritten = *handle;
    uint64_t words[1024];
    struct arena arena = ARENA_OVER(words);
    struct request *request = &creation->request;

    request_init(request, &arena, &creation->physical, info);
    if (!creation->device->is_group)
        request_extend(request, &arena, &creation->physical, wants_host_reset(creation, info));
    VkResult result = create(creation->physical.handle, &request->info, allocator, handle);
    if (result != VK_SUCCESS && request->changed) {
        link->u.pLayerInfo = below;
        *handle = unwritten;
        request_init(request, &arena, &creation->physical, info);
        result = create(creation->physical.handle, &request->info, allocator, handle);
    }
    arena_reset(&arena);
    return result;
}

/* All that the driver made for us. The rest is what the writer may still be reading. */
static void free_vulkan_parts(struct device *device)
{
    overlay_close(device);
    for (uint32_t i = 0; i < device->queue_count; i++)
        queue_free(&device->queues[i]);
    objects_free(&device->objects);
    window_gate_free(device);
    counter_memory_free(device);
    for (uint32_t i = 0; i < device->family_count; i++)
        family_free(&device->families[i]);
    os_library_release(device->loader);
}

static void free_other_parts(struct device *device)
{
    collector_free(&device->collector);
    free(device->queues);
    free(device->families);
    text_pool_free(&device->attachment_names);
    pipeline_table_free(&device->pipelines);
    code_store_free(&device->code);
    count_table_free(&device->counting.table);
    occupancy_free(&device->occupancy);
    timeline_destroy(&device->timeline);
}

static void retire(void *context)
{
    struct device *device = context;
    free_other_parts(device);
    roster_give_back(&device->entry);
}

static bool make_queues(struct creation *creation, const VkDeviceCreateInfo *info)
{
    struct device *device = creation->device;
    size_t total = 0;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        if (info->pQueueCreateInfos[i].queueFamilyIndex >= creation->family_count)
            return false;
        total += info->pQueueCreateInfos[i].queueCount;
    }
    device->families = calloc((size_t)creation->family_count + 1, sizeof *device->families);
    device->queues = calloc(total + 1, sizeof *device->queues);
    if (!device->families || !device->queues)
        return false;

    device->family_count = creation->family_count;
    for (uint32_t i = 0; i < device->family_count; i++)
        family_init(&device->families[i], device, i, &creation->families[i],
                    &creation->request.abilities);
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[i];
        struct family *family = &device->families[queues->queueFamilyIndex];
        for (uint32_t index = 0; index < queues->queueCount; index++)
            if (!queue_init(&device->queues[device->queue_count++], family, queues->flags, index))
                return false;
    }
    return true;
}

/* This makes no Vulkan object: some drivers can only compile, and crash if asked for more. */
static bool activate(struct creation *creation, const VkDeviceCreateInfo *info)
{
    struct device *device = creation->device;
    const struct abilities *abilities = &creation->request.abilities;
    PFN_vkGetDeviceProcAddr find = device->next.GetDeviceProcAddr;
    if (abilities->host_reset_function)
        device->reset_on_host =
            (PFN_vkResetQueryPool)find(device->handle, abilities->host_reset_function);
    if (abilities->semaphore_wait_function)
        device->wait_for_semaphores =
            (PFN_vkWaitSemaphores)find(device->handle, abilities->semaphore_wait_function);
    if (abilities->calibration_function)
        device->read_clocks =
            (PFN_vkGetCalibratedTimestampsEXT)find(device->handle, abilities->calibration_function);
    memcpy(device->hidden, creation->request.hidden, sizeof device->hidden);

    device->origin_ns = monotonic_ns();
    text_pool_init(&device->attachment_names, ATTACHMENT_NAMES_LIMIT_BYTES);
    code_store_init(&device->code, device->settings.shaders_limit_bytes);
    pipeline_table_init(&device->pipelines);
    occupancy_init(device, &creation->physical, abilities->compiler_statistics);
    timeline_init(&device->timeline, &device->settings);
    counting_init(device, &abilities->counting);
    collector_init(device, creation->physical.instance);
    if (!objects_init(&device->objects) || !make_queues(creation, info)) {
        free_vulkan_parts(device);
        free_other_parts(device);
        return false;
    }
    device->loader = os_library_hold((void *)device->set_loader_data);
    overlay_open(device);
    collector_make_thread(device);
    return true;
}

static void report_no_memory(void)
{
    static const char why[] = "the layer had no memory for this device";
    log_line("no capture: %s", why);
    run_progress(RUN_PROGRESS_FAILED, why);
}

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical_handle,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle)
{
    const struct instance *instance = instance_find(physical_handle);
    VkLayerDeviceCreateInfo *link = find_loader_node(info, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *callback = find_loader_node(info, VK_LOADER_DATA_CALLBACK);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct device *device = roster_take(&device_roster);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkLayerDeviceLink *ours = link->u.pLayerInfo;
    link->u.pLayerInfo = ours->pNext;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)ours->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");

    device->instance = instance;
    struct creation creation = {.device = device};
    bool wanted = instance->active && callback;
    bool known = wanted && physical_open(&creation.physical, physical_handle);
    if (wanted)
        study(&creation, info);
    VkResult result = wanted ? create_below(&creation, create, info, allocator, handle)
                             : create(physical_handle, info, allocator, handle);
    if (result != VK_SUCCESS) {
        physical_close(&creation.physical);
        roster_give_back(&device->entry);
        return result;
    }

    int saved_errno = errno;
    device->handle = *handle;
    function_table_fetch(device, instance, ours->pfnNextGetDeviceProcAddr);
    if (wanted) {
        run_progress(RUN_PROGRESS_DEVICE, NULL);
        device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
        /* Without the list of extensions, the driver's quirks may be unknown. */
        if ((device->active = known && activate(&creation, info)))
            process_watch();
        else
            report_no_memory();
    }
    physical_close(&creation.physical);
    device->entry.key = dispatch_key(*handle);
    errno = saved_errno;
    return result;
}

/* Completes the capture and frees the layer's part, if the device is one of that instance's. */
static void forget(struct device *device, const struct instance *instance)
{
    int saved_errno = errno;
    os_lock_take(&device->life_lock);
    bool wanted = device->entry.key && device->instance == instance;
    bool active = wanted && device->active;
    if (active)
        collector_ask_to_stop(device, STOP_AT_DESTROY);
    /* A collector that is stuck in the driver still uses the entry, so that is never given back. */
    bool stuck = active && !collector_wait(device);
    if (active && !stuck)
        free_vulkan_parts(device);
    if (wanted)
        device->entry.key = NULL;
    os_lock_release(&device->life_lock);
    if (active && !stuck)
        writer_when_done(&device->collector.writer, retire, device);
    else if (wanted && !active)
        roster_give_back(&device->entry);
    errno = saved_errno;
}

VKAPI_ATTR void VKAPI_CALL device_destroy(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    struct device *device = device_find(handle);
    PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    forget(device, device->instance);
    destroy(handle, allocator);
}

void devices_forget(const struct instance *instance)
{
    for (struct roster_entry *entry = device_roster.first; entry; entry = entry->next)
        forget((struct device *)entry, instance);
}
