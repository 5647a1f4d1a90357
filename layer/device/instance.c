#include "layer/device/instance.h"

#include "core/base/os/file_io.h"
#include "core/base/os/process.h"
#include "core/base/os/user_paths.h"
#include "core/format/run_link.h"
#include "layer/device/device.h"
#include "layer/device/program_settings.h"
#include "layer/overlay/surfaces.h"
#include "layer/support/extension_list.h"

#include <errno.h>
#include <stdio.h>

static struct instance reserve[ROSTER_RESERVE];
static struct roster instances = {
    .reserve = reserve,
    .entry_bytes = sizeof(struct instance),
    .kept_bytes = sizeof(struct roster_entry),
};

struct instance *instance_find(const void *handle)
{
    return roster_find(&instances, handle);
}

static void copy_name(char out[FACT_BYTES], const char *name)
{
    snprintf(out, FACT_BYTES, "%s", name ? name : "");
}

static bool is_wine(const char *program)
{
    static const char *const names[] = {"wine", "wine64", "wine-preloader", "wine64-preloader"};
    return extension_listed(names, COUNT_OF(names), program);
}

/* Takes the name from the Unix or Windows path that a file starts with, if it has one. */
static void read_base_name(char name[FACT_BYTES], const char *file)
{
    char path[PATH_MAX] = "";
    size_t bytes = 0;
    if (file_read(file, path, sizeof path - 1, &bytes) != 0)
        return;
    size_t start = strcspn(path, "\n");
    path[start] = '\0';
    while (start > 0 && path[start - 1] != '/' && path[start - 1] != '\\')
        start--;
    if (bytes > 0 && path[start])
        copy_name(name, path + start);
}

/* Returns whether it runs under Wine. */
static bool name_program(char name[FACT_BYTES])
{
    os_program_name(name, FACT_BYTES);
    if (!is_wine(name))
        return false;

    /* Every program has Wine's executable. Wine makes the .exe its first argument where it can,
     * and always its process name, of which the kernel keeps only 15 bytes. */
    read_base_name(name, "/proc/self/cmdline");
    if (is_wine(name))
        read_base_name(name, "/proc/self/comm");
    return true;
}

static void load_settings(struct instance *instance, const VkInstanceCreateInfo *info)
{
    struct settings_loader loader = {
        .settings = &instance->settings,
        .executable_name = instance->program,
        .application_name = instance->application[0] ? instance->application : NULL,
    };
    settings_defaults(&instance->settings);
    program_settings_read(&loader, info);
    settings_read_all(&loader);
}

static void configure(struct instance *instance, const VkInstanceCreateInfo *info)
{
    const VkApplicationInfo *application = info->pApplicationInfo;
    int saved_errno = errno;
    instance->api_version =
        application && application->apiVersion ? application->apiVersion : VK_API_VERSION_1_0;
    const char *const *extensions = info->ppEnabledExtensionNames;
    instance->has_surface_maintenance =
        extension_listed(extensions, info->enabledExtensionCount, "VK_EXT_surface_maintenance1") ||
        extension_listed(extensions, info->enabledExtensionCount, "VK_KHR_surface_maintenance1");
    /* A loader may let a request by name override the manifest's switch. */
    if (!getenv("VKLAP_DISABLE") && !user_is_privileged()) {
        copy_name(instance->application, application ? application->pApplicationName : NULL);
        copy_name(instance->engine, application ? application->pEngineName : NULL);
        bool under_wine = name_program(instance->program);
        load_settings(instance, info);
        if (under_wine && instance->application[0])
            memcpy(instance->program, instance->application, FACT_BYTES);
        instance->active = instance->settings.enabled;
    }
    run_progress(instance->active ? RUN_PROGRESS_INSTANCE : RUN_PROGRESS_DISABLED, NULL);
    errno = saved_errno;
}

static void fetch_functions(struct instance *instance)
{
    struct instance_functions *next = &instance->next;
#define FETCH(name)                                                                                \
    next->name = (__typeof__(next->name))next->GetInstanceProcAddr(instance->handle, "vk" #name)
    FETCH(DestroyInstance);
    FETCH(EnumerateDeviceExtensionProperties);
    FETCH(GetPhysicalDeviceProperties);
    FETCH(GetPhysicalDeviceFeatures);
    FETCH(GetPhysicalDeviceMemoryProperties);
    FETCH(GetPhysicalDeviceQueueFamilyProperties);
    FETCH(GetPhysicalDeviceFormatProperties);
    FETCH(CreateXcbSurfaceKHR);
    FETCH(CreateXlibSurfaceKHR);
    FETCH(CreateWaylandSurfaceKHR);
    FETCH(DestroySurfaceKHR);
    FETCH(GetPhysicalDeviceProperties2);
    FETCH(GetPhysicalDeviceProperties2KHR);
    FETCH(GetPhysicalDeviceFeatures2);
    FETCH(GetPhysicalDeviceFeatures2KHR);
    FETCH(GetPhysicalDeviceMemoryProperties2);
    FETCH(GetPhysicalDeviceMemoryProperties2KHR);
    FETCH(GetPhysicalDeviceSurfacePresentModesKHR);
    FETCH(GetPhysicalDeviceSurfaceCapabilities2KHR);
    FETCH(GetPhysicalDeviceToolProperties);
    FETCH(GetPhysicalDeviceToolPropertiesEXT);
    FETCH(GetPhysicalDeviceCalibrateableTimeDomainsEXT);
    FETCH(GetPhysicalDeviceCalibrateableTimeDomainsKHR);
#undef FETCH
}

static VkLayerInstanceCreateInfo *find_link(const VkInstanceCreateInfo *info)
{
    VkLayerInstanceCreateInfo *node = (void *)info->pNext;
    while (node && (node->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
                    node->function != VK_LAYER_LINK_INFO))
        node = (void *)node->pNext;
    return node;
}

/* A Vulkan 1.0 instance needs this extension for the driver's name and for calibration. To count
 * inside shaders it must be raised to 1.1, which takes nothing away. */
static VkResult create_below(struct instance *instance, VkLayerInstanceCreateInfo *node,
                             const VkInstanceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    static const char wanted[] = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->next.GetInstanceProcAddr(NULL, "vkCreateInstance");
    VkLayerInstanceLink *below = node->u.pLayerInfo = node->u.pLayerInfo->pNext;
    instance->has_properties2_extension =
        extension_listed(info->ppEnabledExtensionNames, info->enabledExtensionCount, wanted);

    instance->passed_api_version = instance->api_version;
    bool raises =
        (instance->settings.shaders & SHADERS_COUNT) && instance->api_version < VK_API_VERSION_1_1;
    if (instance->active && (!instance->has_properties2_extension || raises)) {
        uint64_t words[128];
        struct arena arena = ARENA_OVER(words);
        VkInstanceCreateInfo extended = *info;
        VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
        if (raises) {
            application = info->pApplicationInfo ? *info->pApplicationInfo : application;
            application.apiVersion = VK_API_VERSION_1_1;
            extended.pApplicationInfo = &application;
        }
        VkInstance unwritten = *handle;
        bool made = (instance->has_properties2_extension ||
                     extension_add(&arena, &extended.ppEnabledExtensionNames,
                                   &extended.enabledExtensionCount, wanted)) &&
                    create(&extended, allocator, handle) == VK_SUCCESS;
        arena_reset(&arena);
        if (made) {
            instance->has_properties2_extension = true;
            instance->passed_api_version = raises ? VK_API_VERSION_1_1 : instance->api_version;
            return VK_SUCCESS;
        }
        node->u.pLayerInfo = below;
        *handle = unwritten;
    }
    return create(info, allocator, handle);
}

VKAPI_ATTR VkResult VKAPI_CALL instance_create(const VkInstanceCreateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkInstance *handle)
{
    VkLayerInstanceCreateInfo *node = find_link(info);
    if (!node)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct instance *instance = roster_take(&instances);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->next.GetInstanceProcAddr = node->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    instance->next.GetPhysicalDeviceProcAddr = node->u.pLayerInfo->pfnNextGetPhysicalDeviceProcAddr;
    configure(instance, info);

    VkResult result = create_below(instance, node, info, allocator, handle);
    if (result != VK_SUCCESS) {
        roster_give_back(&instance->entry);
        return result;
    }
    instance->handle = *handle;
    fetch_functions(instance);
    instance->entry.key = dispatch_key(*handle);
    return result;
}

VKAPI_ATTR void VKAPI_CALL instance_destroy(VkInstance handle,
                                            const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    struct instance *instance = instance_find(handle);
    PFN_vkDestroyInstance destroy = instance->next.DestroyInstance;
    devices_forget(instance);
    surfaces_forget(instance);
    roster_give_back(&instance->entry);
    destroy(handle, allocator);
}
