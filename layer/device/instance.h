/* The layer's part of a VkInstance. It does not change between creation and destruction. */
#ifndef VKLAP_LAYER_DEVICE_INSTANCE_H
#define VKLAP_LAYER_DEVICE_INSTANCE_H

#include "core/writer/summaries.h"
#include "layer/support/roster.h"
#include "layer/support/vulkan.h"

/* Any window system's, so that the layer needs none of their headers for it. */
typedef VkResult(VKAPI_PTR *PFN_create_surface)(VkInstance, const void *,
                                                const VkAllocationCallbacks *, VkSurfaceKHR *);

/* The next layer's. Some loaders cannot look them up once destruction has begun. */
struct instance_functions {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_GetPhysicalDeviceProcAddr GetPhysicalDeviceProcAddr;
    PFN_vkDestroyInstance DestroyInstance;
    PFN_vkEnumerateDeviceExtensionProperties EnumerateDeviceExtensionProperties;
    PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties;
    PFN_vkGetPhysicalDeviceFeatures GetPhysicalDeviceFeatures;
    PFN_vkGetPhysicalDeviceMemoryProperties GetPhysicalDeviceMemoryProperties;
    PFN_vkGetPhysicalDeviceQueueFamilyProperties GetPhysicalDeviceQueueFamilyProperties;
    PFN_vkGetPhysicalDeviceFormatProperties GetPhysicalDeviceFormatProperties;
    /* The rest may be NULL. */
    PFN_create_surface CreateXcbSurfaceKHR, CreateXlibSurfaceKHR, CreateWaylandSurfaceKHR;
    PFN_vkDestroySurfaceKHR DestroySurfaceKHR;
    PFN_vkGetPhysicalDeviceProperties2 GetPhysicalDeviceProperties2,
        GetPhysicalDeviceProperties2KHR;
    PFN_vkGetPhysicalDeviceFeatures2 GetPhysicalDeviceFeatures2, GetPhysicalDeviceFeatures2KHR;
    PFN_vkGetPhysicalDeviceMemoryProperties2 GetPhysicalDeviceMemoryProperties2,
        GetPhysicalDeviceMemoryProperties2KHR;
    PFN_vkGetPhysicalDeviceSurfacePresentModesKHR GetPhysicalDeviceSurfacePresentModesKHR;
    PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR GetPhysicalDeviceSurfaceCapabilities2KHR;
    PFN_vkGetPhysicalDeviceToolProperties GetPhysicalDeviceToolProperties,
        GetPhysicalDeviceToolPropertiesEXT;
    PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT GetPhysicalDeviceCalibrateableTimeDomainsEXT,
        GetPhysicalDeviceCalibrateableTimeDomainsKHR;
};

struct instance {
    struct roster_entry entry;
    VkInstance handle;
    bool active; /* else the layer only passes calls on */
    struct settings settings;
    char program[FACT_BYTES], application[FACT_BYTES], engine[FACT_BYTES];
    uint32_t api_version;        /* the program's */
    uint32_t passed_api_version; /* what the driver was told */
    bool has_properties2_extension;
    bool has_surface_maintenance; /* so a surface can be asked about one present mode */
    struct instance_functions next;
};

/* By an instance or one of its physical devices. */
struct instance *instance_find(const void *handle);

VKAPI_ATTR VkResult VKAPI_CALL instance_create(const VkInstanceCreateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkInstance *handle);
VKAPI_ATTR void VKAPI_CALL instance_destroy(VkInstance handle,
                                            const VkAllocationCallbacks *allocator);

#endif
