#include "tests/support/gpu.h"

#include <stdlib.h>
#include <string.h>

#define MAX_FAMILIES 16
#define MAX_QUEUES 64

struct owned_object {
    VkObjectType type;
    uint64_t handle;
    struct owned_object *next;
};

static uint32_t count_names(const char *const names[GPU_MAX_EXTENSIONS])
{
    uint32_t count = 0;
    while (count < GPU_MAX_EXTENSIONS && names[count])
        count++;
    return count;
}

bool has_device_extension(VkPhysicalDevice physical, const char *name)
{
    uint32_t count = 0;
    VK_CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL));
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    REQUIRE(extensions);
    VK_CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions));
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

static void create_instance(struct gpu *gpu, const struct gpu_options *options, uint32_t version)
{
    const char *extensions[GPU_MAX_EXTENSIONS + 1];
    uint32_t count = count_names(options->instance_extensions);
    memcpy(extensions, options->instance_extensions, count * sizeof *extensions);
    if (gpu->debug_utils)
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = options->application,
                                     .pEngineName = options->engine,
                                     .apiVersion = version};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = options->instance_next,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = options->layer ? 1 : 0,
                                 .ppEnabledLayerNames = &options->layer,
                                 .enabledExtensionCount = count,
                                 .ppEnabledExtensionNames = extensions};
    VkResult result = vkCreateInstance(&info, NULL, &gpu->instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        skip("the driver lacks an instance extension, such as %s", count ? extensions[0] : "");
    VK_CHECK(result);
}

static void choose_device(struct gpu *gpu, const struct gpu_options *options, uint32_t version)
{
    uint32_t count = 1;
    REQUIRE(vkEnumeratePhysicalDevices(gpu->instance, &count, &gpu->physical) >= 0 && count == 1);
    vkGetPhysicalDeviceProperties(gpu->physical, &gpu->properties);
    if (gpu->properties.apiVersion < version)
        skip("the driver lacks Vulkan 1.%u", VK_API_VERSION_MINOR(version));
    for (uint32_t i = 0; i < count_names(options->device_extensions); i++) {
        if (!has_device_extension(gpu->physical, options->device_extensions[i]))
            skip("the driver lacks %s", options->device_extensions[i]);
    }

    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(gpu->physical, &features);
    const VkBool32 *offered = (const VkBool32 *)&features;
    const VkBool32 *wanted = (const VkBool32 *)&options->features;
    for (size_t i = 0; i < sizeof features / sizeof *offered; i++) {
        if (wanted[i] && !offered[i])
            skip("the driver lacks member %zu of VkPhysicalDeviceFeatures", i);
    }
}

static uint32_t choose_queues(struct gpu *gpu, const struct gpu_options *options,
                              VkDeviceQueueCreateInfo *queues)
{
    bool all = options->all_queues;
    static const float priorities[MAX_QUEUES];
    const VkQueueFlags universal = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t family_count = 0, count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &family_count, NULL);
    REQUIRE(family_count <= MAX_FAMILIES);
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &family_count, families);
    while (gpu->family < family_count &&
           (families[gpu->family].queueFlags & universal) != universal)
        gpu->family++;
    if (gpu->family == family_count)
        skip("the driver lacks a queue for both graphics and compute");

    for (uint32_t i = 0; i < family_count; i++) {
        REQUIRE(families[i].queueCount <= MAX_QUEUES);
        if (all || i == gpu->family)
            queues[count++] =
                (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .flags = options->queue_flags,
                                          .queueFamilyIndex = i,
                                          .queueCount = all ? families[i].queueCount : 1,
                                          .pQueuePriorities = priorities};
    }
    return count;
}

static void chain_if(bool wanted, VkDeviceCreateInfo *info, void *structure)
{
    if (!wanted)
        return;
    memcpy((char *)structure + offsetof(VkBaseInStructure, pNext), &info->pNext, sizeof(void *));
    info->pNext = structure;
}

static void create_device(struct gpu *gpu, const struct gpu_options *options)
{
    VkDeviceQueueCreateInfo queues[MAX_FAMILIES];
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = options->device_next,
                               .queueCreateInfoCount = choose_queues(gpu, options, queues),
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = count_names(options->device_extensions),
                               .ppEnabledExtensionNames = options->device_extensions,
                               .pEnabledFeatures = &options->features};
    VkPhysicalDeviceDynamicRenderingFeatures rendering = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceSynchronization2Features synchronization = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, NULL, VK_TRUE};
    chain_if(options->dynamic_rendering, &info, &rendering);
    chain_if(options->synchronization2, &info, &synchronization);
    chain_if(options->timeline_semaphores, &info, &timeline);

    VkResult result = vkCreateDevice(gpu->physical, &info, NULL, &gpu->device);
    if (result == VK_ERROR_FEATURE_NOT_PRESENT)
        skip("the driver lacks a feature that this scenario needs");
    VK_CHECK(result);
}

void gpu_open(struct gpu *gpu, const struct gpu_options *options)
{
    static const struct gpu_options modern = {
        .dynamic_rendering = true, .synchronization2 = true, .timeline_semaphores = true};
    options = options ? options : &modern;
    uint32_t version = options->api_version ? options->api_version : VK_API_VERSION_1_3;
    *gpu = (struct gpu){.debug_utils = !options->no_debug_utils};
    create_instance(gpu, options, version);
    choose_device(gpu, options, version);
    create_device(gpu, options);
    VkDeviceQueueInfo2 queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, options->queue_flags,
                                gpu->family, 0};
    if (queue.flags)
        vkGetDeviceQueue2(gpu->device, &queue, &gpu->queue);
    else
        vkGetDeviceQueue(gpu->device, gpu->family, 0, &gpu->queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu->family};
    VK_CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->pool));
    GPU_OWN(gpu, COMMAND_POOL, gpu->pool);
}

static void destroy_object(VkDevice device, const struct owned_object *object)
{
#define DESTROY(type, Name)                                                                        \
    case VK_OBJECT_TYPE_##type:                                                                    \
        vkDestroy##Name(device, (Vk##Name)object->handle, NULL);                                   \
        break;

    switch (object->type) {
        DESTROY(BUFFER, Buffer)
        DESTROY(COMMAND_POOL, CommandPool)
        DESTROY(DESCRIPTOR_POOL, DescriptorPool)
        DESTROY(DESCRIPTOR_SET_LAYOUT, DescriptorSetLayout)
        DESTROY(EVENT, Event)
        DESTROY(FENCE, Fence)
        DESTROY(FRAMEBUFFER, Framebuffer)
        DESTROY(IMAGE, Image)
        DESTROY(IMAGE_VIEW, ImageView)
        DESTROY(PIPELINE, Pipeline)
        DESTROY(PIPELINE_CACHE, PipelineCache)
        DESTROY(PIPELINE_LAYOUT, PipelineLayout)
        DESTROY(QUERY_POOL, QueryPool)
        DESTROY(RENDER_PASS, RenderPass)
        DESTROY(SAMPLER, Sampler)
        DESTROY(SEMAPHORE, Semaphore)
        DESTROY(SHADER_MODULE, ShaderModule)
    case VK_OBJECT_TYPE_DEVICE_MEMORY:
        vkFreeMemory(device, (VkDeviceMemory)object->handle, NULL);
        break;
    default:
        fail("cannot destroy an object of type %d", object->type);
    }
#undef DESTROY
}

void gpu_close(struct gpu *gpu)
{
    VK_CHECK(vkDeviceWaitIdle(gpu->device));
    gpu_destroy(gpu);
}

void gpu_destroy_owned(struct gpu *gpu)
{
    while (gpu->owned) {
        struct owned_object *object = gpu->owned;
        gpu->owned = object->next;
        destroy_object(gpu->device, object);
        free(object);
    }
}

void gpu_destroy(struct gpu *gpu)
{
    gpu_destroy_owned(gpu);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

void gpu_own(struct gpu *gpu, VkObjectType type, uint64_t handle)
{
    struct owned_object *object = malloc(sizeof *object);
    REQUIRE(object);
    *object = (struct owned_object){type, handle, gpu->owned};
    gpu->owned = object;
}

void gpu_disown(struct gpu *gpu, VkObjectType type, uint64_t handle)
{
    struct owned_object **link = &gpu->owned;
    while (*link && ((*link)->type != type || (*link)->handle != handle))
        link = &(*link)->next;
    struct owned_object *object = *link;
    REQUIRE(object);
    *link = object->next;
    free(object);
}

PFN_vkVoidFunction gpu_device_function(const struct gpu *gpu, const char *name)
{
    PFN_vkVoidFunction function = vkGetDeviceProcAddr(gpu->device, name);
    if (!function)
        fail("the device has no %s", name);
    return function;
}

PFN_vkVoidFunction gpu_instance_function(const struct gpu *gpu, const char *name)
{
    PFN_vkVoidFunction function = vkGetInstanceProcAddr(gpu->instance, name);
    if (!function)
        fail("the instance has no %s", name);
    return function;
}

void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name)
{
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          type, handle, name};
    if (gpu->debug_utils)
        VK_CHECK(INSTANCE_FN(gpu, vkSetDebugUtilsObjectNameEXT)(gpu->device, &info));
}
