/* The library's entry, and the look-ups through which the loader finds the rest. */
#include "layer/device/announce.h"
#include "layer/hooks/function_table.h"
#include "layer/overlay/surfaces.h"

#define INTERFACE_VERSION 2

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice handle,
                                                                    const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    if (strcmp(name, "vkDestroyDevice") == 0)
        return (PFN_vkVoidFunction)device_destroy;
    struct device *device = handle ? device_find(handle) : NULL;
    return device ? function_table_resolve(device, name) : NULL;
}

static PFN_vkVoidFunction hook_or_next(const struct instance *instance, const char *name,
                                       PFN_vkVoidFunction next)
{
    if (!next || !instance->active)
        return next;
    PFN_vkVoidFunction hook = function_table_instance_hook(instance, name);
    if (!hook && instance->settings.announce)
        hook = announce_hook(name);
    if (!hook && instance->settings.overlay)
        hook = surfaces_hook(name);
    return hook ? hook : next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_physical_function(VkInstance handle,
                                                                      const char *name)
{
    const struct instance *instance = handle ? instance_find(handle) : NULL;
    if (!instance || !instance->next.GetPhysicalDeviceProcAddr)
        return NULL;
    return hook_or_next(instance, name, instance->next.GetPhysicalDeviceProcAddr(handle, name));
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance handle,
                                                                      const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } always[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_function},
        {"vk_layerGetPhysicalDeviceProcAddr", (PFN_vkVoidFunction)get_physical_function},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_function},
        {"vkCreateInstance", (PFN_vkVoidFunction)instance_create},
        {"vkDestroyInstance", (PFN_vkVoidFunction)instance_destroy},
        {"vkCreateDevice", (PFN_vkVoidFunction)device_create},
        {"vkDestroyDevice", (PFN_vkVoidFunction)device_destroy},
    };
    for (size_t i = 0; i < COUNT_OF(always); i++)
        if (strcmp(name, always[i].name) == 0)
            return always[i].function;
    const struct instance *instance = handle ? instance_find(handle) : NULL;
    if (!instance)
        return NULL;
    return hook_or_next(instance, name, instance->next.GetInstanceProcAddr(handle, name));
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = get_physical_function;
    return VK_SUCCESS;
}
