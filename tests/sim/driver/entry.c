/* The loader's way in. */
#include "tests/sim/driver/entry.h"

#include "core/base/array.h"
#include "tests/sim/driver/device.h"
#include "tests/sim/driver/public.h"

#include <string.h>

extern const struct sim_entry sim_instance_entries[], sim_physical_entries[], sim_device_entries[],
    sim_memory_entries[], sim_pipeline_entries[], sim_pass_entries[], sim_command_buffer_entries[],
    sim_work_entries[], sim_query_entries[], sim_submit_entries[], sim_sync_entries[],
    sim_clock_entries[], sim_swapchain_entries[], sim_executable_entries[],
    sim_ray_pipeline_entries[], sim_unused_entries[];

static const struct sim_entry *const lists[] = {
    sim_instance_entries,  sim_physical_entries,   sim_device_entries,         sim_memory_entries,
    sim_pipeline_entries,  sim_pass_entries,       sim_command_buffer_entries, sim_work_entries,
    sim_query_entries,     sim_submit_entries,     sim_sync_entries,           sim_clock_entries,
    sim_swapchain_entries, sim_executable_entries, sim_ray_pipeline_entries,   sim_unused_entries,
};

void *sim_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *node = chain;
    while (node && node->sType != type)
        node = node->pNext;
    return (void *)node;
}

VkResult sim_enumerate(const void *items, uint32_t item_count, size_t item_bytes, uint32_t *count,
                       void *out)
{
    if (!out || *count > item_count)
        *count = item_count;
    if (out)
        memcpy(out, items, *count * item_bytes);
    return *count < item_count ? VK_INCOMPLETE : VK_SUCCESS;
}

static const struct sim_entry *find_entry(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct sim_entry *entry = lists[i]; entry->name; entry++) {
            if (strcmp(entry->name, name) == 0)
                return entry;
        }
    }
    return NULL;
}

static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    const struct sim_device *device = sim_device(handle);
    const struct sim_entry *entry = find_entry(name);
    if (!entry || strstr(name, "PhysicalDevice") || entry->minor_version > device->minor_version ||
        (entry->extension && !sim_enabled(device, entry->extension)))
        return NULL;
    return entry->function;
}

/* NOLINTBEGIN(readability-redundant-declaration): only newer headers declare them */
SIM_EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion);
SIM_EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *pName);
SIM_EXPORT PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance,
                                                              const char *pName);
/* NOLINTEND(readability-redundant-declaration) */

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    if (*pVersion > 5)
        *pVersion = 5;
    return VK_SUCCESS;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    if (strcmp(pName, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    const struct sim_entry *entry = find_entry(pName);
    return entry ? entry->function : NULL;
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *pName)
{
    return strstr(pName, "vkGetPhysicalDevice") ? vk_icdGetInstanceProcAddr(instance, pName) : NULL;
}
