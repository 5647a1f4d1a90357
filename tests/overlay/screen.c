/* A layer that stands in for screens that no software driver has, for one device and one queue. Its
 * swapchains are plain images, of any format, colour space and transform, and need no surface.
 * An acquire signals nothing, and a present only waits, so the program can read its images after
 * it.
 *
 * It says on stderr what each swapchain is made with, what each present has in its chain, and at
 * the end how many draws ran and how often the presenting thread waited for the GPU. With
 * SCREEN_FAIL=N, the Nth present fails for lack of memory. */
#include "core/base/array.h"
#include "layer/support/vulkan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IMAGES 3
#define MAX_WAITS 16

struct plain_swapchain {
    VkImage images[IMAGES];
    VkDeviceMemory memory[IMAGES];
    uint32_t acquires;
};

static VkInstance instance;
static VkDevice device;
static PFN_vkGetInstanceProcAddr find_in_instance;
static PFN_vkGetDeviceProcAddr find_in_device;
static PFN_vkQueueSubmit next_submit;
static unsigned presents, draws, host_waits;
static _Thread_local bool is_presenting_thread;

/* The command buffers that have had draws. */
static struct drawing {
    VkCommandBuffer commands;
    unsigned draws;
} drawings[256];

#define NEXT(name) ((PFN_##name)find_in_device(device, #name))
#define PLAIN(handle) ((struct plain_swapchain *)(uintptr_t)(handle))

static void *find_node(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *node = chain;
    while (node && node->sType != type)
        node = node->pNext;
    return (void *)node;
}

static void give_memory(struct plain_swapchain *swapchain, uint32_t index)
{
    VkMemoryRequirements needs;
    NEXT(vkGetImageMemoryRequirements)(device, swapchain->images[index], &needs);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                 (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    if (NEXT(vkAllocateMemory)(device, &info, NULL, &swapchain->memory[index]) != VK_SUCCESS ||
        NEXT(vkBindImageMemory)(device, swapchain->images[index], swapchain->memory[index], 0) !=
            VK_SUCCESS)
        abort();
}

static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *out)
{
    const VkImageUsageFlags2CreateInfoKHR *chained =
        find_node(info->pNext, VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR);
    VkImageUsageFlags usage = chained ? (VkImageUsageFlags)chained->usage : info->imageUsage;
    (void)fprintf(stderr, "usage %u\n", usage);
    struct plain_swapchain *swapchain = calloc(1, sizeof *swapchain);
    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = info->imageFormat,
                               .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage};
    for (uint32_t i = 0; i < IMAGES; i++) {
        if (!swapchain ||
            NEXT(vkCreateImage)(handle, &image, allocator, &swapchain->images[i]) != VK_SUCCESS)
            abort();
        if (!(info->flags & VK_SWAPCHAIN_CREATE_DEFERRED_MEMORY_ALLOCATION_BIT_EXT))
            give_memory(swapchain, i);
    }
    *out = (VkSwapchainKHR)(uintptr_t)swapchain;
    return VK_SUCCESS;
}

static void destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                              const VkAllocationCallbacks *allocator)
{
    for (uint32_t i = 0; i < IMAGES; i++) {
        NEXT(vkDestroyImage)(handle, PLAIN(swapchain)->images[i], allocator);
        NEXT(vkFreeMemory)(handle, PLAIN(swapchain)->memory[i], NULL);
    }
    free(PLAIN(swapchain));
    (void)fprintf(stderr, "draws %u\nhost_waits %u\n", draws, host_waits);
}

static VkResult list_images(VkDevice handle, VkSwapchainKHR swapchain, uint32_t *count,
                            VkImage *out)
{
    *count = IMAGES;
    if (out)
        memcpy(out, PLAIN(swapchain)->images, sizeof PLAIN(swapchain)->images);
    return VK_SUCCESS;
}

static VkResult acquire(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout_ns,
                        VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    is_presenting_thread = true;
    *index = PLAIN(swapchain)->acquires++ % IMAGES;
    if (!PLAIN(swapchain)->memory[*index])
        give_memory(PLAIN(swapchain), *index);
    return VK_SUCCESS;
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    const char *failing = getenv("SCREEN_FAIL");
    if (++presents == (failing ? strtoul(failing, NULL, 10) : 0))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkSwapchainPresentFenceInfoEXT *fences =
        find_node(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT);
    if (find_node(info->pNext, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR))
        (void)fprintf(stderr, "regions\n");
    if (info->waitSemaphoreCount > MAX_WAITS ||
        (fences && fences->swapchainCount != info->swapchainCount))
        abort();
    VkPipelineStageFlags stages[MAX_WAITS];
    for (size_t i = 0; i < MAX_WAITS; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = info->waitSemaphoreCount,
                          .pWaitSemaphores = info->pWaitSemaphores,
                          .pWaitDstStageMask = stages};
    return next_submit(queue, 1, &batch, fences ? fences->pFences[0] : VK_NULL_HANDLE);
}

/* Its entry, or else a free one. */
static struct drawing *drawing_of(VkCommandBuffer commands)
{
    struct drawing *drawing = drawings;
    while (drawing->commands && drawing->commands != commands)
        if (++drawing == drawings + COUNT_OF(drawings))
            abort();
    return drawing;
}

static void count_draw(VkCommandBuffer commands)
{
    struct drawing *drawing = drawing_of(commands);
    *drawing = (struct drawing){commands, drawing->draws + 1};
}

static VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    drawing_of(commands)->draws = 0;
    return NEXT(vkBeginCommandBuffer)(commands, info);
}

static void draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances,
                 uint32_t first_vertex, uint32_t first_instance)
{
    count_draw(commands);
    NEXT(vkCmdDraw)(commands, vertices, instances, first_vertex, first_instance);
}

static void draw_indexed(VkCommandBuffer commands, uint32_t indices, uint32_t instances,
                         uint32_t first_index, int32_t offset, uint32_t first_instance)
{
    count_draw(commands);
    NEXT(vkCmdDrawIndexed)(commands, indices, instances, first_index, offset, first_instance);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < batches[i].commandBufferCount; j++)
            draws += drawing_of(batches[i].pCommandBuffers[j])->draws;
    return next_submit(queue, count, batches, fence);
}

static VkResult wait_for_fences(VkDevice handle, uint32_t count, const VkFence *fences,
                                VkBool32 all, uint64_t timeout_ns)
{
    host_waits += is_presenting_thread && timeout_ns > 0;
    return NEXT(vkWaitForFences)(handle, count, fences, all, timeout_ns);
}

static VkResult wait_for_queue(VkQueue queue)
{
    host_waits += is_presenting_thread;
    return NEXT(vkQueueWaitIdle)(queue);
}

static VkResult wait_for_device(VkDevice handle)
{
    host_waits += is_presenting_thread;
    return NEXT(vkDeviceWaitIdle)(handle);
}

/* The loader's structures for instances and devices start alike. */
static void *find_link(const void *chain, VkStructureType type)
{
    const VkLayerDeviceCreateInfo *link = find_node(chain, type);
    while (link->function != VK_LAYER_LINK_INFO)
        link = find_node(link->pNext, type);
    return (void *)link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    find_in_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)find_in_instance(NULL, "vkCreateInstance"))(info, allocator, handle);
    instance = *handle;
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    find_in_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateDevice)find_in_instance(instance, "vkCreateDevice"))(
        physical, info, allocator, handle);
    if (result == VK_SUCCESS) {
        device = *handle;
        next_submit = NEXT(vkQueueSubmit);
    }
    return result;
}

#define OFFER(wanted, function)                                                                    \
    if (strcmp(name, wanted) == 0)                                                                 \
    return (PFN_vkVoidFunction)(function)

static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name)
{
    OFFER("vkGetDeviceProcAddr", get_device_function);
    OFFER("vkCreateSwapchainKHR", create_swapchain);
    OFFER("vkDestroySwapchainKHR", destroy_swapchain);
    OFFER("vkGetSwapchainImagesKHR", list_images);
    OFFER("vkAcquireNextImageKHR", acquire);
    OFFER("vkQueuePresentKHR", present);
    OFFER("vkBeginCommandBuffer", begin);
    OFFER("vkCmdDraw", draw);
    OFFER("vkCmdDrawIndexed", draw_indexed);
    OFFER("vkQueueSubmit", submit);
    OFFER("vkWaitForFences", wait_for_fences);
    OFFER("vkQueueWaitIdle", wait_for_queue);
    OFFER("vkDeviceWaitIdle", wait_for_device);
    return find_in_device(handle, name);
}

static PFN_vkVoidFunction get_instance_function(VkInstance handle, const char *name)
{
    OFFER("vkGetInstanceProcAddr", get_instance_function);
    OFFER("vkCreateInstance", create_instance);
    OFFER("vkCreateDevice", create_device);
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
