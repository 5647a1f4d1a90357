/* A layer that stands in for what software drivers lack, for one instance and one device.
 *
 * It offers the commands in stand_in.h. It says on stderr what each swapchain is made with, which
 * modes each present asks for, and how many secondaries each call executes. These words in
 * STAND_IN_DISPLAY change its surfaces:
 *
 *     no_immediate   they lack that mode, as on many Wayland compositors
 *     incompatible   no mode can be switched to another
 *     fifo_scales    FIFO alone offers scaling
 *
 * These words in STAND_IN_DEVICE change its device:
 *
 *     no_int64       it lacks 64-bit integers and atomics
 *     no_addresses   it lacks buffer device addresses
 *     no_stores      it lacks stores in vertex and fragment shaders
 *     needs_cache    it cannot make a compute or graphics pipeline without a cache
 *     links_cached   it cannot link graphics libraries without a cache
 *     says_code      it says on stderr how large each new module is, and whether each compute
 *                    pipeline has a cache
 */
#include "tests/hazards/stand_in.h"

#include "core/base/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

static VkInstance instance;
static VkDevice device;
static PFN_vkGetInstanceProcAddr find_in_instance;
static PFN_vkGetDeviceProcAddr find_in_device;
static PFN_vkGetPhysicalDeviceSurfacePresentModesKHR next_list_modes;
static PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR next_get_limits;
static PFN_vkGetPhysicalDeviceFeatures next_get_features;
static PFN_vkGetPhysicalDeviceFeatures2 next_get_features2;

#define NEXT(name) ((PFN_##name)find_in_device(device, #name))

static bool has_word(const char *variable, const char *word)
{
    const char *words = getenv(variable);
    return words && strstr(words, word);
}

static bool display_is(const char *word)
{
    return has_word("STAND_IN_DISPLAY", word);
}

static bool device_is(const char *word)
{
    return has_word("STAND_IN_DEVICE", word);
}

static void *find_node(const void *chain, VkStructureType type)
{
    VkBaseInStructure start;
    for (; chain; chain = start.pNext) {
        memcpy(&start, chain, sizeof start);
        if (start.sType == type)
            break;
    }
    return (void *)chain;
}

static VKAPI_ATTR VkResult VKAPI_CALL list_modes(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                 uint32_t *count, VkPresentModeKHR *modes)
{
    VkPresentModeKHR all[16];
    uint32_t total = COUNT_OF(all), kept = 0;
    VkResult result = next_list_modes(physical, surface, &total, all);
    for (uint32_t i = 0; i < total && (!modes || kept < *count); i++) {
        if (all[i] == VK_PRESENT_MODE_IMMEDIATE_KHR && display_is("no_immediate"))
            continue;
        if (modes)
            modes[kept] = all[i];
        kept++;
    }
    *count = kept;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL get_limits(VkPhysicalDevice physical,
                                                 const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                 VkSurfaceCapabilities2KHR *limits)
{
    VkResult result = next_get_limits(physical, info, limits);
    const VkSurfacePresentModeEXT *mode =
        find_node(info->pNext, VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_EXT);
    VkSurfacePresentModeCompatibilityEXT *others =
        find_node(limits->pNext, VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_COMPATIBILITY_EXT);
    VkSurfacePresentScalingCapabilitiesEXT *scaling =
        find_node(limits->pNext, VK_STRUCTURE_TYPE_SURFACE_PRESENT_SCALING_CAPABILITIES_EXT);
    if (mode && others && display_is("incompatible")) {
        others->presentModeCount = 1;
        if (others->pPresentModes)
            others->pPresentModes[0] = mode->presentMode;
    }
    if (mode && scaling && display_is("fifo_scales"))
        scaling->supportedPresentScaling = mode->presentMode == VK_PRESENT_MODE_FIFO_KHR
                                               ? VK_PRESENT_SCALING_ONE_TO_ONE_BIT_EXT
                                               : 0;
    return result;
}

#define CORE(member) 0, offsetof(VkPhysicalDeviceFeatures, member)
#define CHAINED(type, Name, member)                                                                \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type##_FEATURES,                                           \
        offsetof(VkPhysicalDevice##Name##Features, member)

static const struct feature {
    const char *hidden_by;
    VkStructureType type; /* 0 for VkPhysicalDeviceFeatures */
    size_t offset;
} hideable[] = {
    {"no_int64", CORE(shaderInt64)},
    {"no_int64", CHAINED(VULKAN_1_2, Vulkan12, shaderBufferInt64Atomics)},
    {"no_int64", CHAINED(SHADER_ATOMIC_INT64, ShaderAtomicInt64, shaderBufferInt64Atomics)},
    {"no_addresses", CHAINED(VULKAN_1_2, Vulkan12, bufferDeviceAddress)},
    {"no_addresses", CHAINED(BUFFER_DEVICE_ADDRESS, BufferDeviceAddress, bufferDeviceAddress)},
    {"no_stores", CORE(vertexPipelineStoresAndAtomics)},
    {"no_stores", CORE(fragmentStoresAndAtomics)},
};

/* Where these structures hold the feature, or NULL if they do not or it is not hidden. */
static VkBool32 *find_hidden(const struct feature *feature, const VkPhysicalDeviceFeatures *core,
                             const void *chain)
{
    char *holder = feature->type ? find_node(chain, feature->type) : (char *)core;
    return holder && device_is(feature->hidden_by) ? (VkBool32 *)(holder + feature->offset) : NULL;
}

static void hide_features(VkPhysicalDeviceFeatures *core, void *chain)
{
    for (size_t i = 0; i < COUNT_OF(hideable); i++) {
        VkBool32 *offered = find_hidden(&hideable[i], core, chain);
        if (offered)
            *offered = VK_FALSE;
    }
}

static bool asks_for_hidden_feature(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceFeatures2 *all =
        find_node(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    for (size_t i = 0; i < COUNT_OF(hideable); i++) {
        const VkBool32 *wanted =
            find_hidden(&hideable[i], all ? &all->features : info->pEnabledFeatures, info->pNext);
        if (wanted && *wanted)
            return true;
    }
    return false;
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice physical,
                                               VkPhysicalDeviceFeatures *features)
{
    next_get_features(physical, features);
    hide_features(features, NULL);
}

static VKAPI_ATTR void VKAPI_CALL get_features2(VkPhysicalDevice physical,
                                                VkPhysicalDeviceFeatures2 *features)
{
    next_get_features2(physical, features);
    hide_features(&features->features, features->pNext);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice handle,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *module)
{
    if (device_is("says_code"))
        (void)fprintf(stderr, "module %zu\n", info->codeSize);
    return NEXT(vkCreateShaderModule)(handle, info, allocator, module);
}

static VkResult refuse(uint32_t count, VkPipeline *pipelines)
{
    for (uint32_t i = 0; i < count; i++)
        pipelines[i] = VK_NULL_HANDLE;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_compute(VkDevice handle, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *pipelines)
{
    if (device_is("says_code"))
        (void)fprintf(stderr, "pipeline %s\n", cache ? "cached" : "uncached");
    if (!cache && device_is("needs_cache"))
        return refuse(count, pipelines);
    return NEXT(vkCreateComputePipelines)(handle, cache, count, infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_graphics(VkDevice handle, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkGraphicsPipelineCreateInfo *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipeline *pipelines)
{
    bool links = find_node(infos->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (!cache && (device_is("needs_cache") || (links && device_is("links_cached"))))
        return refuse(count, pipelines);
    return NEXT(vkCreateGraphicsPipelines)(handle, cache, count, infos, allocator, pipelines);
}

static void say_modes(const char *call, const VkPresentModeKHR *modes, uint32_t count)
{
    char digits[16] = "-";
    for (uint32_t i = 0; i < count && i + 1 < sizeof digits; i++)
        digits[i] = (char)('0' + modes[i]);
    (void)fprintf(stderr, "%s %s\n", call, digits);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_swapchain(VkDevice handle,
                                                       const VkSwapchainCreateInfoKHR *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSwapchainKHR *swapchain)
{
    const VkSwapchainPresentModesCreateInfoEXT *list =
        find_node(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT);
    say_modes("made", list ? list->pPresentModes : &info->presentMode,
              list ? list->presentModeCount : 1);
    (void)fprintf(stderr, "images %u\n", info->minImageCount);
    VkSwapchainCreateInfoKHR plain = *info;
    plain.flags = 0; /* the driver lacks present timing */
    return NEXT(vkCreateSwapchainKHR)(handle, &plain, allocator, swapchain);
}

static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR *info)
{
    const VkSwapchainPresentModeInfoEXT *modes =
        find_node(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
    say_modes("presented", modes ? modes->pPresentModes : NULL, modes ? modes->swapchainCount : 0);
    VkPresentInfoKHR plain = *info;
    plain.pNext = modes; /* the program puts last what the driver knows */
    return NEXT(vkQueuePresentKHR)(queue, &plain);
}

static VKAPI_ATTR void VKAPI_CALL execute(VkCommandBuffer commands, uint32_t count,
                                          const VkCommandBuffer *children)
{
    (void)fprintf(stderr, "executed %u\n", count);
    NEXT(vkCmdExecuteCommands)(commands, count, children);
}

static VKAPI_ATTR VkResult VKAPI_CALL print(PRINT_PARAMETERS)
{
    (void)commands;
    printf("%u %g %" PRIx64 " %g %s %g %u %g %" PRIx64 " %g %d %g %" PRIx64 " %g %u %g %" PRIx64
           " %g %u %g %" PRIx64 "\n",
           a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u);
    return VK_INCOMPLETE;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *handle)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO;
    VkLayerInstanceCreateInfo *link = find_node(info->pNext, type);
    while (link->function != VK_LAYER_LINK_INFO)
        link = find_node(link->pNext, type);
    find_in_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)find_in_instance(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    instance = *handle;
    next_list_modes = (PFN_vkGetPhysicalDeviceSurfacePresentModesKHR)find_in_instance(
        instance, "vkGetPhysicalDeviceSurfacePresentModesKHR");
    next_get_limits = (PFN_vkGetPhysicalDeviceSurfaceCapabilities2KHR)find_in_instance(
        instance, "vkGetPhysicalDeviceSurfaceCapabilities2KHR");
    next_get_features =
        (PFN_vkGetPhysicalDeviceFeatures)find_in_instance(instance, "vkGetPhysicalDeviceFeatures");
    next_get_features2 = (PFN_vkGetPhysicalDeviceFeatures2)find_in_instance(
        instance, "vkGetPhysicalDeviceFeatures2");
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *handle)
{
    if (asks_for_hidden_feature(info))
        return VK_ERROR_FEATURE_NOT_PRESENT;
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *link = find_node(info->pNext, type);
    while (link->function != VK_LAYER_LINK_INFO)
        link = find_node(link->pNext, type);
    find_in_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateDevice)find_in_instance(instance, "vkCreateDevice"))(
        physical, info, allocator, handle);
    device = result == VK_SUCCESS ? *handle : NULL;
    return result;
}

#define OFFER(wanted, function)                                                                    \
    if (strcmp(name, wanted) == 0)                                                                 \
    return (PFN_vkVoidFunction)(function)

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_function(VkDevice handle,
                                                                    const char *name)
{
    static const char spares[SPARE_COMMANDS];
    OFFER("vkGetDeviceProcAddr", get_device_function);
    OFFER("vkCreateSwapchainKHR", create_swapchain);
    OFFER("vkQueuePresentKHR", present);
    OFFER("vkCmdExecuteCommands", execute);
    OFFER("vkCreateShaderModule", create_module);
    OFFER("vkCreateComputePipelines", create_compute);
    OFFER("vkCreateGraphicsPipelines", create_graphics);
    OFFER("vkCmdPrintTEST", print);
    if (strncmp(name, SPARE_COMMAND, strlen(SPARE_COMMAND)) == 0)
        return (
            PFN_vkVoidFunction)(uintptr_t)&spares[strtoul(name + strlen(SPARE_COMMAND), NULL, 10)];

    char real[256];
    const char *suffix = strstr(name, "TEST");
    (void)snprintf(real, sizeof real, "%.*s", suffix ? (int)(suffix - name) : (int)strlen(name),
                   name);
    return find_in_device(handle, real);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_function(VkInstance handle,
                                                                      const char *name)
{
    OFFER("vkGetInstanceProcAddr", get_instance_function);
    OFFER("vkCreateInstance", create_instance);
    OFFER("vkCreateDevice", create_device);
    OFFER("vkGetPhysicalDeviceFeatures", get_features);
    OFFER("vkGetPhysicalDeviceFeatures2", get_features2);
    OFFER("vkGetPhysicalDeviceSurfacePresentModesKHR", list_modes);
    OFFER("vkGetPhysicalDeviceSurfaceCapabilities2KHR", get_limits);
    OFFER("vkCmdPrintTEST", print); /* so that the loader makes a trampoline for it */
    return find_in_instance ? find_in_instance(handle, name) : NULL;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
