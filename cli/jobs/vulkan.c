#include "cli/jobs/vulkan.h"

#include "cli/support/memory.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECENT_FUNCTIONS 4093

PFN_vkVoidFunction vulkan_begin_call(const struct vulkan *vk, const char *name)
{
    vk->job->step = name;
    /* A look-up takes far longer than recording a draw. A name is a literal, so its address is the
     * key, and each job has a process and an instance of its own. */
    static struct {
        const char *name;
        PFN_vkVoidFunction function;
    } recent[RECENT_FUNCTIONS];
    size_t slot = (uintptr_t)name % RECENT_FUNCTIONS;
    if (recent[slot].name != name) {
        recent[slot].name = name;
        recent[slot].function = vk->get_function(vk->instance, name);
    }
    if (!recent[slot].function)
        job_fail(vk->job, "the driver lacks %s", name);
    return recent[slot].function;
}

static int note_library(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct job *job = context;
    const char *name = basename(info->dlpi_name);
    char *path = strstr(name, "VkLayer_vklap")    ? job->layer
                 : strcmp(name, LOADER_FILE) == 0 ? job->loader
                                                  : NULL;
    if (path && !path[0] && !realpath(info->dlpi_name, path))
        snprintf(path, PATH_MAX, "%s", info->dlpi_name);
    return 0;
}

static void list_extensions(const struct vulkan *vk, uint32_t *count, VkExtensionProperties *list)
{
    if (vk->physical)
        REQUIRE(vk, vkEnumerateDeviceExtensionProperties, vk->physical, NULL, count, list);
    else
        REQUIRE(vk, vkEnumerateInstanceExtensionProperties, NULL, count, list);
}

/* Of the device, or of the instance until one is chosen. */
static bool offers_extension(const struct vulkan *vk, const char *name)
{
    uint32_t count = 0;
    list_extensions(vk, &count, NULL);
    VkExtensionProperties *extensions = must_calloc(count, sizeof *extensions);
    list_extensions(vk, &count, extensions);
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

struct vulkan vulkan_open(struct job *job)
{
    struct vulkan vk = {.job = job};
    vk.get_function =
        (PFN_vkGetInstanceProcAddr)job_load_function(job, LOADER_FILE, "vkGetInstanceProcAddr");
    dl_iterate_phdr(note_library, job);
    uint32_t version = VK_API_VERSION_1_0;
    if (vk.get_function(NULL, "vkEnumerateInstanceVersion"))
        REQUIRE(&vk, vkEnumerateInstanceVersion, &version);
    job->loader_version = version;

    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "vklap",
        .apiVersion = version < VK_API_VERSION_1_3 ? version : VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    const char *extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME,
                                VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME};
    if (job->presents) {
        if (!offers_extension(&vk, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME))
            job_fail(job, "the driver lacks " VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME);
        info.enabledExtensionCount = COUNT_OF(extensions);
        info.ppEnabledExtensionNames = extensions;
    }
    VkInstance instance;
    REQUIRE(&vk, vkCreateInstance, &info, NULL, &instance);
    vk.instance = instance;
    dl_iterate_phdr(note_library, job);

    uint32_t count = JOB_MAX_DEVICES;
    REQUIRE(&vk, vkEnumeratePhysicalDevices, instance, &count, vk.listed);
    job->device_count = count;
    return vk;
}

static bool has_version(const struct job *job, uint32_t version)
{
    return job->loader_version >= version && job->device.apiVersion >= version;
}

/* Whether the structures of an extension that became part of Vulkan 1.2 may be asked for. */
static bool offers_part_of_1_2(const struct vulkan *vk, const char *extension)
{
    return has_version(vk->job, VK_API_VERSION_1_2) ||
           (has_version(vk->job, VK_API_VERSION_1_1) && offers_extension(vk, extension));
}

static void describe_device(const struct vulkan *vk)
{
    struct job *job = vk->job;
    CALL(vk, vkGetPhysicalDeviceProperties, vk->physical, &job->device);
    CALL(vk, vkGetPhysicalDeviceFeatures, vk->physical, &job->features);
    if (offers_part_of_1_2(vk, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
        job->driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
        VkPhysicalDeviceProperties2 properties = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &job->driver};
        CALL(vk, vkGetPhysicalDeviceProperties2, vk->physical, &properties);
    }
    if (offers_part_of_1_2(vk, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME)) {
        VkPhysicalDeviceShaderFloat16Int8Features small = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
        VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                              .pNext = &small};
        CALL(vk, vkGetPhysicalDeviceFeatures2, vk->physical, &features);
        job->has_float16 = small.shaderFloat16;
    }

    /* SwiftShader leaves the count alone when it fills an array, so it is asked for first. */
    CALL(vk, vkGetPhysicalDeviceQueueFamilyProperties, vk->physical, &job->family_count, NULL);
    if (job->family_count > JOB_MAX_FAMILIES)
        job->family_count = JOB_MAX_FAMILIES;
    CALL(vk, vkGetPhysicalDeviceQueueFamilyProperties, vk->physical, &job->family_count,
         job->families);
}

void vulkan_open_device(struct vulkan *vk, enum vulkan_features features)
{
    struct job *job = vk->job;
    job_require(job, job->device_index < job->device_count ? VK_SUCCESS : VK_ERROR_DEVICE_LOST);
    vk->physical = vk->listed[job->device_index];
    describe_device(vk);

    const float priority = 1;
    VkDeviceQueueCreateInfo queues[JOB_MAX_FAMILIES];
    VkPhysicalDeviceFeatures enabled = {.shaderFloat64 = features == VULKAN_ALL_FLOATS &&
                                                         job->features.shaderFloat64};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pQueueCreateInfos = queues,
                               .pEnabledFeatures = &enabled};
    for (uint32_t i = 0; i < job->family_count; i++)
        if (job->families[i].queueFlags & JOB_QUEUES)
            queues[info.queueCreateInfoCount++] = (VkDeviceQueueCreateInfo){
                .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                .queueFamilyIndex = i,
                .queueCount = 1,
                .pQueuePriorities = &priority,
            };

    const char *extensions[2];
    info.ppEnabledExtensionNames = extensions;
    if (job->presents)
        extensions[info.enabledExtensionCount++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkPhysicalDeviceShaderFloat16Int8Features small = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
        .shaderFloat16 = VK_TRUE};
    if (features == VULKAN_ALL_FLOATS && job->has_float16) {
        info.pNext = &small;
        if (!has_version(job, VK_API_VERSION_1_2))
            extensions[info.enabledExtensionCount++] = VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME;
    }
    REQUIRE(vk, vkCreateDevice, vk->physical, &info, NULL, &vk->device);
}

void vulkan_close(const struct vulkan *vk)
{
    if (vk->device)
        CALL(vk, vkDestroyDevice, vk->device, NULL);
    CALL(vk, vkDestroyInstance, vk->instance, NULL);
}
