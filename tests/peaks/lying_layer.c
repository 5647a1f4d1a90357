/* Gives a real driver the faults that the variable LIES names. It serves one instance and one
 * device at a time.
 *
 *     lost_group    each dispatch leaves out a workgroup
 *     wrong_sums    each push constant is 1 too large
 *     slow_clock    the timestamp period is a million times too long
 *     frozen_clock  every timestamp reads 0
 *     few_floats    there are no floats of 16 or 64 bits
 *     long_period   the timestamp period is four times as long as it should be
 *     short_period  it is half as long as it should be
 *     few_bits      timestamps are said to have 20 bits, and so wrap every millisecond
 *     long_reads    timestamps that the host reads are doubled, but not those that are copied
 *     no_driver_id  the driver is unknown, and so has no quirks
 *     arm_vendor    the GPU is Arm's, which tiles
 *     compute_only  no queue can draw
 *     tiny_window   a surface has 4 x 4 pixels
 *     done_twice    each draw and indirect dispatch runs twice
 *     copy_crashes  copying the results of queries prints a path and crashes
 *     copy_hangs    it never returns
 *     draw_crashes  a draw crashes likewise
 *     under_vklap   the others happen only in a job that has vklap's layer */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static VkInstance the_instance;
static VkDevice the_device;
static PFN_vkGetPhysicalDeviceProperties next_get_properties;
static PFN_vkGetPhysicalDeviceProperties2 next_get_properties_2;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties next_get_families;
static PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR next_get_surface;
static PFN_vkGetPhysicalDeviceFeatures next_get_features;

#define NEXT_OF_INSTANCE(name) ((PFN_##name)next_instance_function(the_instance, #name))
#define NEXT_OF_DEVICE(name) ((PFN_##name)next_device_function(the_device, #name))

/* "" is for a hook that is always there. */
static bool tells(const char *lie)
{
    const char *lies = getenv("LIES");
    bool is_honest = !lies || (strstr(lies, "under_vklap") && getenv("VKLAP_DISABLE"));
    return !lie[0] || (!is_honest && strstr(lies, lie));
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = NEXT_OF_INSTANCE(vkCreateInstance)(info, allocator, instance);
    if (result != VK_SUCCESS)
        return result;
    the_instance = *instance;
    next_get_properties = NEXT_OF_INSTANCE(vkGetPhysicalDeviceProperties);
    next_get_properties_2 = NEXT_OF_INSTANCE(vkGetPhysicalDeviceProperties2);
    next_get_families = NEXT_OF_INSTANCE(vkGetPhysicalDeviceQueueFamilyProperties);
    next_get_surface = NEXT_OF_INSTANCE(vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
    next_get_features = NEXT_OF_INSTANCE(vkGetPhysicalDeviceFeatures);
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = NEXT_OF_INSTANCE(vkCreateDevice)(physical, info, allocator, device);
    the_device = *device;
    return result;
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    NEXT_OF_DEVICE(vkCmdDispatch)(commands, x - 1, y, z);
}

static void push_constants(VkCommandBuffer commands, VkPipelineLayout layout,
                           VkShaderStageFlags stages, uint32_t offset, uint32_t bytes,
                           const void *values)
{
    uint32_t words[64];
    for (uint32_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = ((const uint32_t *)values)[i] + 1;
    NEXT_OF_DEVICE(vkCmdPushConstants)(commands, layout, stages, offset, bytes, words);
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties)
{
    next_get_properties(physical, properties);
    properties->limits.timestampPeriod *= tells("slow_clock")     ? 1e6F
                                          : tells("long_period")  ? 4
                                          : tells("short_period") ? 0.5F
                                                                  : 1;
    if (tells("arm_vendor"))
        properties->vendorID = 0x13b5;
}

static void get_properties_2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    next_get_properties_2(physical, properties);
    get_properties(physical, &properties->properties);
    for (VkBaseOutStructure *node = properties->pNext; node; node = node->pNext)
        if (node->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES &&
            tells("no_driver_id"))
            ((VkPhysicalDeviceDriverProperties *)node)->driverID = VK_DRIVER_ID_MAX_ENUM;
}

static void get_families(VkPhysicalDevice physical, uint32_t *count,
                         VkQueueFamilyProperties *families)
{
    next_get_families(physical, count, families);
    for (uint32_t i = 0; families && i < *count; i++) {
        if (tells("few_bits"))
            families[i].timestampValidBits = 20;
        if (tells("compute_only"))
            families[i].queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
    }
}

static VkResult get_surface(VkPhysicalDevice physical, VkSurfaceKHR surface,
                            VkSurfaceCapabilitiesKHR *offered)
{
    VkResult result = next_get_surface(physical, surface, offered);
    offered->currentExtent = (VkExtent2D){4, 4};
    return result;
}

static void draw_twice(VkCommandBuffer commands, uint32_t vertices, uint32_t instances,
                       uint32_t first_vertex, uint32_t first_instance)
{
    NEXT_OF_DEVICE(vkCmdDraw)(commands, vertices, 2 * instances, first_vertex, first_instance);
}

static void dispatch_twice(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset)
{
    for (int i = 0; i < 2; i++)
        NEXT_OF_DEVICE(vkCmdDispatchIndirect)(commands, buffer, offset);
}

static void crash(void)
{
    fputs("cannot read /home/someone/secret\n", stderr);
    abort();
}

static void hang(void)
{
    for (;;)
        pause();
}

static VkResult get_doubled(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    VkResult result = NEXT_OF_DEVICE(vkGetQueryPoolResults)(device, pool, first, count, bytes, data,
                                                            stride, flags);
    for (size_t i = 0; i < bytes / sizeof(uint64_t); i++)
        ((uint64_t *)data)[i] *= 2;
    return result;
}

static VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    (void)device, (void)pool, (void)first, (void)count, (void)stride, (void)flags;
    memset(data, 0, bytes);
    return VK_SUCCESS;
}

static void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *features)
{
    next_get_features(physical, features);
    features->shaderFloat64 = VK_FALSE;
}

/* The features in the chain stay as they came, which is off. */
static void get_features_2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features)
{
    get_features(physical, &features->features);
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name);

static PFN_vkVoidFunction find_hook(const char *name)
{
    static const struct {
        const char *lie, *name;
        PFN_vkVoidFunction function;
    } hooks[] = {
        {"", "vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"", "vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"", "vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_function},
        {"lost_group", "vkCmdDispatch", (PFN_vkVoidFunction)dispatch},
        {"wrong_sums", "vkCmdPushConstants", (PFN_vkVoidFunction)push_constants},
        {"", "vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_properties},
        {"", "vkGetPhysicalDeviceProperties2", (PFN_vkVoidFunction)get_properties_2},
        {"", "vkGetPhysicalDeviceProperties2KHR", (PFN_vkVoidFunction)get_properties_2},
        {"", "vkGetPhysicalDeviceQueueFamilyProperties", (PFN_vkVoidFunction)get_families},
        {"tiny_window", "vkGetPhysicalDeviceSurfaceCapabilitiesKHR",
         (PFN_vkVoidFunction)get_surface},
        {"long_reads", "vkGetQueryPoolResults", (PFN_vkVoidFunction)get_doubled},
        {"done_twice", "vkCmdDraw", (PFN_vkVoidFunction)draw_twice},
        {"done_twice", "vkCmdDispatchIndirect", (PFN_vkVoidFunction)dispatch_twice},
        {"copy_crashes", "vkCmdCopyQueryPoolResults", crash},
        {"draw_crashes", "vkCmdDraw", crash},
        {"copy_hangs", "vkCmdCopyQueryPoolResults", hang},
        {"frozen_clock", "vkGetQueryPoolResults", (PFN_vkVoidFunction)get_results},
        {"few_floats", "vkGetPhysicalDeviceFeatures", (PFN_vkVoidFunction)get_features},
        {"few_floats", "vkGetPhysicalDeviceFeatures2", (PFN_vkVoidFunction)get_features_2},
    };
    for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++)
        if (strcmp(name, hooks[i].name) == 0 && tells(hooks[i].lie))
            return hooks[i].function;
    return NULL;
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name)
{
    return find_hook(name) ? find_hook(name) : next_device_function(device, name);
}

static PFN_vkVoidFunction get_instance_function(VkInstance instance, const char *name)
{
    return find_hook(name) ? find_hook(name) : next_instance_function(instance, name);
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_function;
    return VK_SUCCESS;
}
