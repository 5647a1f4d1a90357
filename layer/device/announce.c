#include "layer/device/announce.h"

#include "core/format/run_link.h"
#include "layer/support/chain.h"

bool announce_offers_frame_boundary(const struct physical *physical)
{
    return physical->instance->settings.announce &&
           !physical_offers(physical, VK_EXT_FRAME_BOUNDARY_EXTENSION_NAME);
}

static bool adds_frame_boundary(VkPhysicalDevice handle)
{
    struct physical physical;
    physical_open(&physical, handle);
    bool adds = announce_offers_frame_boundary(&physical);
    physical_close(&physical);
    return adds;
}

static VKAPI_ATTR VkResult VKAPI_CALL list_extensions(VkPhysicalDevice handle, const char *layer,
                                                      uint32_t *count, VkExtensionProperties *list)
{
    static const VkExtensionProperties ours = {VK_EXT_FRAME_BOUNDARY_EXTENSION_NAME, 1};
    uint32_t room = list ? *count : 0;
    VkResult result =
        instance_find(handle)->next.EnumerateDeviceExtensionProperties(handle, layer, count, list);
    if (result != VK_SUCCESS || (layer && layer[0]))
        return result;
    for (uint32_t i = 0; list && i < *count; i++)
        if (strcmp(list[i].extensionName, ours.extensionName) == 0)
            return result;
    if (!list) {
        *count += adds_frame_boundary(handle);
        return result;
    }
    if (*count == room)
        return VK_INCOMPLETE;
    list[(*count)++] = ours;
    return result;
}

static void add_feature(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2 *features)
{
    VkPhysicalDeviceFrameBoundaryFeaturesEXT *boundary = (void *)chain_find(
        features->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT);
    if (boundary && adds_frame_boundary(handle))
        boundary->frameBoundary = VK_TRUE;
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice handle,
                                               VkPhysicalDeviceFeatures2 *features)
{
    instance_find(handle)->next.GetPhysicalDeviceFeatures2(handle, features);
    add_feature(handle, features);
}

static VKAPI_ATTR void VKAPI_CALL get_features_khr(VkPhysicalDevice handle,
                                                   VkPhysicalDeviceFeatures2 *features)
{
    instance_find(handle)->next.GetPhysicalDeviceFeatures2KHR(handle, features);
    add_feature(handle, features);
}

static VkResult add_tool(PFN_vkGetPhysicalDeviceToolProperties next, VkPhysicalDevice handle,
                         uint32_t *count, VkPhysicalDeviceToolProperties *tools)
{
    /* SwiftShader leaves the count alone when it fills an array, so it is asked for first. */
    uint32_t room = tools ? *count : 0, below = 0;
    VkResult result = next(handle, &below, NULL);
    *count = tools && room < below ? room : below;
    if (result == VK_SUCCESS && tools && *count > 0)
        result = next(handle, count, tools);
    if (result != VK_SUCCESS)
        return result;
    if (tools && *count >= room)
        return VK_INCOMPLETE;
    if (tools) {
        tools[*count] = (VkPhysicalDeviceToolProperties){
            .sType = tools[*count].sType,
            .pNext = tools[*count].pNext,
            .name = "vklap",
            .version = VKLAP_VERSION,
            .purposes = VK_TOOL_PURPOSE_PROFILING_BIT | VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT,
            .description = "A GPU profiler",
            .layer = LAYER_NAME,
        };
    }
    ++*count;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL get_tools(VkPhysicalDevice handle, uint32_t *count,
                                                VkPhysicalDeviceToolProperties *tools)
{
    return add_tool(instance_find(handle)->next.GetPhysicalDeviceToolProperties, handle, count,
                    tools);
}

static VKAPI_ATTR VkResult VKAPI_CALL get_tools_ext(VkPhysicalDevice handle, uint32_t *count,
                                                    VkPhysicalDeviceToolProperties *tools)
{
    return add_tool(instance_find(handle)->next.GetPhysicalDeviceToolPropertiesEXT, handle, count,
                    tools);
}

PFN_vkVoidFunction announce_hook(const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction hook;
    } hooks[] = {
        {"vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction)list_extensions},
        {"vkGetPhysicalDeviceFeatures2", (PFN_vkVoidFunction)get_features},
        {"vkGetPhysicalDeviceFeatures2KHR", (PFN_vkVoidFunction)get_features_khr},
        {"vkGetPhysicalDeviceToolProperties", (PFN_vkVoidFunction)get_tools},
        {"vkGetPhysicalDeviceToolPropertiesEXT", (PFN_vkVoidFunction)get_tools_ext},
    };
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (strcmp(name, hooks[i].name) == 0)
            return hooks[i].hook;
    return NULL;
}
