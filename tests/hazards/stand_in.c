/* A layer that stands in for what software drivers lack, for one instance and one device.
 *
 * It offers the commands in stand_in.h. It says on stderr what each swapchain is made with, which
 * modes each present asks for, and how many secondaries each call executes. These words in
 * STAND_IN_DISPLAY change its surfaces:
 *
 *     no_immediate   they lack that mode, as on many Wayland compositors
 *     incompatible   no mode can be switched to another
 *     fifo_scales    FIFO alone offers scaling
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

#define NEXT(name) ((PFN_##name)find_in_device(device, #name))

static bool display_is(const char *word)
{
    const char *words = getenv("STAND_IN_DISPLAY");
    return words && strstr(words, word);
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
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *handle)
{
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
