#include "tests/sim/player/player.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define CHAIN_BYTES 16384
#define NODE_BYTES 512

#define NODE(name, TYPE, Type, ...)                                                                \
    {                                                                                              \
        name, sizeof(VkPhysicalDevice##Type), &(const VkPhysicalDevice##Type)                      \
        {                                                                                          \
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, __VA_ARGS__                         \
        }                                                                                          \
    }

/* The structures that `chain=` can name. */
static const struct {
    const char *name;
    size_t bytes;
    const void *contents;
} nodes[] = {
    NODE("features2", FEATURES_2, Features2, .features.geometryShader = VK_TRUE),
    NODE("vulkan12", VULKAN_1_2_FEATURES, Vulkan12Features, .timelineSemaphore = VK_TRUE),
    NODE("vulkan12_host_reset", VULKAN_1_2_FEATURES, Vulkan12Features, .timelineSemaphore = VK_TRUE,
         .hostQueryReset = VK_TRUE),
    NODE("vulkan13", VULKAN_1_3_FEATURES, Vulkan13Features, .dynamicRendering = VK_TRUE,
         .synchronization2 = VK_TRUE),
    NODE("timeline", TIMELINE_SEMAPHORE_FEATURES, TimelineSemaphoreFeatures,
         .timelineSemaphore = VK_TRUE),
    NODE("host_reset", HOST_QUERY_RESET_FEATURES, HostQueryResetFeatures,
         .hostQueryReset = VK_TRUE),
    NODE("no_host_reset", HOST_QUERY_RESET_FEATURES, HostQueryResetFeatures,
         .hostQueryReset = VK_FALSE),
    NODE("multiview", MULTIVIEW_FEATURES, MultiviewFeatures, .multiview = VK_TRUE),
    NODE("mesh", MESH_SHADER_FEATURES_EXT, MeshShaderFeaturesEXT, .meshShader = VK_TRUE),
    NODE("protected", PROTECTED_MEMORY_FEATURES, ProtectedMemoryFeatures,
         .protectedMemory = VK_TRUE),
    NODE("performance", PERFORMANCE_QUERY_FEATURES_KHR, PerformanceQueryFeaturesKHR,
         .performanceCounterQueryPools = VK_TRUE),
    NODE("presentId", PRESENT_ID_FEATURES_KHR, PresentIdFeaturesKHR, .presentId = VK_TRUE),
    NODE("presentWait", PRESENT_WAIT_FEATURES_KHR, PresentWaitFeaturesKHR, .presentWait = VK_TRUE),
    NODE("swapchainMaintenance1", SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT,
         SwapchainMaintenance1FeaturesEXT, .swapchainMaintenance1 = VK_TRUE),
    {"frame_boundary", sizeof(VkPhysicalDeviceFrameBoundaryFeaturesEXT),
     &(const VkPhysicalDeviceFrameBoundaryFeaturesEXT){
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT, NULL, VK_TRUE}},
    {"future", sizeof(struct sim_future_features),
     &(const struct sim_future_features){SIM_STRUCTURE_TYPE_FUTURE_FEATURES, NULL, VK_TRUE}},
#define X(name, type)                                                                              \
    {#name, sizeof(struct sim_future_features),                                                    \
     &(const struct sim_future_features){(VkStructureType)(type), NULL, VK_TRUE}},
    SIM_NEWER_FEATURES(X)
#undef X
};

/* In a read-only page, so that a layer that writes to it crashes. */
static void *build_chain(const struct line *names)
{
    char *page =
        mmap(NULL, CHAIN_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(page != MAP_FAILED && names->count <= CHAIN_BYTES / NODE_BYTES);
    for (size_t i = 0; i < names->count; i++) {
        size_t kind = 0;
        while (kind < COUNT_OF(nodes) && strcmp(nodes[kind].name, names->words[i]) != 0)
            kind++;
        REQUIRE(kind < COUNT_OF(nodes));
        VkBaseOutStructure *node =
            memcpy(page + i * NODE_BYTES, nodes[kind].contents, nodes[kind].bytes);
        if (i + 1 < names->count)
            node->pNext = (void *)(page + (i + 1) * NODE_BYTES);
    }
    REQUIRE(mprotect(page, CHAIN_BYTES, PROT_READ) == 0);
    return page;
}

static void create_instance(const struct line *line)
{
    static const char *const extensions[] = {"VK_EXT_debug_utils", "VK_KHR_surface",
                                             "VK_EXT_headless_surface"};
    uint32_t minor = line_option_number(line, "minor", 3);
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = line_option(line, "engine", NULL),
                                     .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0)};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = minor ? &application : NULL,
                                 .enabledExtensionCount = COUNT_OF(extensions),
                                 .ppEnabledExtensionNames = extensions};
    player = (struct player){.gpu.debug_utils = true};
    VK_CHECK(CALL(vkCreateInstance, &info, NULL, &player.gpu.instance));
}

static uint32_t choose_queues(const struct line *line, VkDeviceQueueCreateInfo *out)
{
    static const float priorities[16];
    struct list queues;
    line_list(line, "queues", "0:1", &queues);
    uint32_t family_count;
    vkGetPhysicalDeviceQueueFamilyProperties(player.gpu.physical, &family_count, NULL);
    for (size_t i = 0; i < queues.items.count; i++) {
        char *rest = queues.items.words[i];
        out[i] = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .pQueuePriorities = priorities};
        out[i].queueFamilyIndex = strtoul(rest, &rest, 10);
        REQUIRE(out[i].queueFamilyIndex < family_count);
        out[i].queueCount = strtoul(rest + 1, &rest, 10);
        out[i].flags = *rest == 'p' ? VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT : 0;
    }
    return queues.items.count;
}

/* device [minor=3] [queues=FAMILY:COUNT[p],...] [extensions=...] [chain=NODE,...]
 *        [features=geometry,statistics] [gpus=1] [engine=NAME] */
static void open_device(const struct line *line)
{
    sim_hold_time(getenv("SIM_SCRIPTED_TIME") != NULL);
    create_instance(line);
    VkPhysicalDevice gpus[2];
    uint32_t gpu_count = line_option_number(line, "gpus", 1);
    REQUIRE(vkEnumeratePhysicalDevices(player.gpu.instance, &gpu_count, gpus) >= 0 && gpu_count);
    player.gpu.physical = gpus[0];

    struct list extensions, names, basic;
    bool modern = line_option_number(line, "minor", 3) == 3;
    line_list(line, "extensions", "", &extensions);
    line_list(line, "chain", modern ? "vulkan13,timeline" : "", &names);
    line_list(line, "features", "", &basic);
    void *page = build_chain(&names.items);
    const void *chain = names.items.count ? page : NULL;
    VkPhysicalDeviceFeatures features = {.geometryShader = line_has(&basic.items, "geometry"),
                                         .pipelineStatisticsQuery =
                                             line_has(&basic.items, "statistics")};
    VkDeviceGroupDeviceCreateInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO, chain,
                                           gpu_count, gpus};
    VkDeviceQueueCreateInfo queues[LINE_MAX_WORDS];
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = line_option(line, "gpus", NULL) ? &group : chain,
        .queueCreateInfoCount = choose_queues(line, queues),
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = extensions.items.count,
        .ppEnabledExtensionNames = (const char *const *)extensions.items.words,
        .pEnabledFeatures = basic.items.count ? &features : NULL,
    };
    VkResult result = CALL(vkCreateDevice, gpus[0], &info, NULL, &player.gpu.device);
    munmap(page, CHAIN_BYTES);
    if (result != VK_SUCCESS) {
        printf("vkCreateDevice %d\n", result);
        sim_hold_time(false);
        vkDestroyInstance(player.gpu.instance, NULL);
        exit(EXIT_SUCCESS);
    }
    player.gpu.family = queues[0].queueFamilyIndex;
    if (!queues[0].flags)
        vkGetDeviceQueue(player.gpu.device, player.gpu.family, 0, &player.gpu.queue);
}

/* close: destroys everything, with no wait. */
static void close_device(const struct line *line)
{
    sim_hold_time(false); /* the layer waits for its threads from here on */
    announce("vkDestroyDevice");
    destroy_swapchains();
    gpu_destroy(&player.gpu);
    forget_names();
}

/* exit: leaves everything as it is. */
static void leave(const struct line *line)
{
    sim_hold_time(false);
    sim_announce("");
    exit(EXIT_SUCCESS);
}

/* sleep MILLISECONDS */
static void pause_program(const struct line *line)
{
    sim_spend_host_ns(line_number(line, 0) * 1000000);
}

/* has FUNCTION...: prints whether the device gives each. */
static void print_functions(const struct line *line)
{
    for (size_t i = 1; i < line->count; i++)
        printf("%s %d\n", line->words[i], !!vkGetDeviceProcAddr(player.gpu.device, line->words[i]));
}

/* look_up_unused: the device must give every command that is only for looking up. */
static void look_up_unused(const struct line *line)
{
    for (size_t i = 0; sim_unused_command(i); i++)
        REQUIRE(vkGetDeviceProcAddr(player.gpu.device, sim_unused_command(i)));
}

/* ask_future: prints the answer of a physical-device function that no headers know. */
static void ask_future(const struct line *line)
{
    printf("future %u\n",
           INSTANCE_FN(&player.gpu, vkGetPhysicalDeviceFutureSIM)(player.gpu.physical));
}

VkBuffer named_buffer(const char *name, VkDeviceSize size, VkMemoryPropertyFlags properties)
{
    uint64_t *handle = named("buffer", name);
    if (*handle)
        return (VkBuffer)*handle;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    CREATE_ONCE(handle, BUFFER, Buffer, &info);

    VkPhysicalDeviceMemoryProperties offered;
    VkMemoryRequirements needs;
    vkGetPhysicalDeviceMemoryProperties(player.gpu.physical, &offered);
    vkGetBufferMemoryRequirements(player.gpu.device, (VkBuffer)*handle, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    while ((offered.memoryTypes[allocation.memoryTypeIndex].propertyFlags & properties) !=
           properties)
        REQUIRE(++allocation.memoryTypeIndex < offered.memoryTypeCount);
    VkDeviceMemory memory;
    VK_CHECK(CALL(vkAllocateMemory, player.gpu.device, &allocation, NULL, &memory));
    VK_CHECK(CALL(vkBindBufferMemory, player.gpu.device, (VkBuffer)*handle, memory, 0));
    GPU_OWN(&player.gpu, DEVICE_MEMORY, memory);
    return (VkBuffer)*handle;
}

const struct verb device_verbs[] = {
    {"device", open_device},
    {"close", close_device},
    {"exit", leave},
    {"sleep", pause_program},
    {"has", print_functions},
    {"look_up_unused", look_up_unused},
    {"ask_future", ask_future},
    {0},
};
