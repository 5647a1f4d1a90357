/* Instances and devices, and what a program can learn of them. */
#include "tests/hazards/studio.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static const VkAllocationCallbacks *allocator;

/* With no application info if `version` is 0. Every structure is read-only. */
static void open_instance(uint32_t version)
{
    const VkApplicationInfo *application = READ_ONLY(
        VkApplicationInfo, .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = version);
    const VkInstanceCreateInfo *info =
        READ_ONLY(VkInstanceCreateInfo, .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                  .pApplicationInfo = version ? application : NULL);
    VK_CHECK(vkCreateInstance(info, allocator, &gpu.instance));
    REQUIRE(vkEnumeratePhysicalDevices(gpu.instance, &(uint32_t){1}, &gpu.physical) >= 0);
}

static void open_device(const void *chain, const VkPhysicalDeviceFeatures *features)
{
    const VkDeviceQueueCreateInfo *queue =
        READ_ONLY(VkDeviceQueueCreateInfo, .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                  .queueCount = 1, .pQueuePriorities = READ_ONLY(float, 0));
    const VkDeviceCreateInfo *info = READ_ONLY(
        VkDeviceCreateInfo, .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = chain,
        .queueCreateInfoCount = 1, .pQueueCreateInfos = queue, .pEnabledFeatures = features);
    VK_CHECK(vkCreateDevice(gpu.physical, info, allocator, &gpu.device));
}

static void close_device(void)
{
    gpu_destroy_owned(&gpu);
    vkDestroyDevice(gpu.device, allocator);
    vkDestroyInstance(gpu.instance, allocator);
}

static void dispatch_and_close(uint32_t submits)
{
    if (!gpu.queue)
        vkGetDeviceQueue(gpu.device, 0, 0, &gpu.queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VK_CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    GPU_OWN(&gpu, COMMAND_POOL, gpu.pool);
    kernel = kernel_create(&gpu, &(struct kernel_options){0});
    for (uint32_t i = 0; i < submits; i++) {
        VkCommandBuffer commands = commands_begin(&gpu, 0);
        dispatch(commands, 2);
        commands_run(&gpu, commands);
    }
    kernel_print_checksum(&kernel);
    close_device();
}

/* The features that the layer must change are in the middle of a chain. */
static void chained(void)
{
    open_instance(VK_MAKE_API_VERSION(0, 1, given("newer") ? 4 : 3, 0));
    const void *chain = READ_ONLY(VkPhysicalDeviceVulkan13Features,
                                  .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                  .synchronization2 = VK_TRUE);
    chain =
        READ_ONLY(VkPhysicalDeviceFeatures2, .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                  .pNext = (void *)chain);
    chain = READ_ONLY(VkPhysicalDeviceVulkan12Features,
                      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                      .pNext = (void *)chain, .timelineSemaphore = VK_TRUE);
    if (given("newer")) {
        /* VkPhysicalDeviceMaintenance5Features, which the oldest headers lack. */
        struct maintenance5 {
            VkBaseInStructure start;
            VkBool32 enabled;
        };
        chain = READ_ONLY(struct maintenance5, {1000470000, chain}, VK_FALSE);
    }
    open_device(chain, NULL);

    /* Validation objects unless the features on both sides arrived. */
    vkGetDeviceQueue(gpu.device, 0, 0, &gpu.queue);
    timeline_create(&gpu, 0);
    VK_CHECK(vkQueueSubmit2(gpu.queue, 0, NULL, VK_NULL_HANDLE));
    dispatch_and_close(1);
}

static void plain_features(void)
{
    open_instance(VK_API_VERSION_1_1);
    open_device(NULL, READ_ONLY(VkPhysicalDeviceFeatures, .robustBufferAccess = VK_TRUE));
    dispatch_and_close(1);
}

static void first_version(void)
{
    open_instance(0);
    open_device(NULL, NULL);
    dispatch_and_close(1);
}

static void queue2(void)
{
    open_instance(VK_API_VERSION_1_1);
    VkDeviceGroupDeviceCreateInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO, NULL,
                                           1, &gpu.physical};
    open_device(given("group") ? &group : NULL, NULL);
    VkDeviceQueueInfo2 info = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2};
    VkQueue again;
    vkGetDeviceQueue2(gpu.device, &info, &gpu.queue);
    vkGetDeviceQueue2(gpu.device, &info, &again);
    REQUIRE(again == gpu.queue);
    dispatch_and_close(1);
}

/* Like vkd3d under Wine. It takes the minor version, the process's name and the application's. */
static void translated(void)
{
    REQUIRE(prctl(PR_SET_NAME, scenario_text(1, "")) == 0);
    gpu_open(&gpu, &(struct gpu_options){.api_version =
                                             VK_MAKE_API_VERSION(0, 1, scenario_number(0, 0), 0),
                                         .application = scenario_text(2, NULL),
                                         .engine = "vkd3d"});
    dispatch_and_close(1);
}

static atomic_uint calls_on_layer_thread;

static void check_thread(void)
{
    char name[16];
    REQUIRE(prctl(PR_GET_NAME, name) == 0);
    calls_on_layer_thread += strcmp(name, "vklap") == 0;
}

static VKAPI_ATTR void *VKAPI_CALL take(void *user, size_t size, size_t alignment,
                                        VkSystemAllocationScope scope)
{
    (void)user, (void)scope;
    check_thread();
    void *memory;
    return posix_memalign(&memory, alignment < 16 ? 16 : alignment, size) == 0 ? memory : NULL;
}

static VKAPI_ATTR void *VKAPI_CALL resize(void *user, void *memory, size_t size, size_t alignment,
                                          VkSystemAllocationScope scope)
{
    (void)user, (void)scope;
    check_thread();
    REQUIRE(alignment <= _Alignof(max_align_t));
    return realloc(memory, size);
}

static VKAPI_ATTR void VKAPI_CALL give_back(void *user, void *memory)
{
    (void)user;
    check_thread();
    free(memory);
}

/* Vulkan promises to call an allocator only on the program's threads. */
static void own_allocator(void)
{
    static const VkAllocationCallbacks callbacks = {NULL, take, resize, give_back, NULL, NULL};
    allocator = &callbacks;
    open_instance(VK_API_VERSION_1_3);
    open_device(NULL, NULL);
    dispatch_and_close(50);
    REQUIRE(calls_on_layer_thread == 0);
}

/* Prints where each function in the file "names" can be found, at that minor version. It also
 * compiles a kernel, which is all that some drivers can do. */
static void functions(void)
{
    open_instance(VK_MAKE_API_VERSION(0, 1, scenario_number(0, 0), 0));
    open_device(NULL, NULL);
    FILE *names = fopen("names", "r");
    REQUIRE(names);
    for (char name[128]; fscanf(names, "%127s", name) == 1;)
        printf("%s %d %d\n", name, vkGetInstanceProcAddr(gpu.instance, name) != NULL,
               vkGetDeviceProcAddr(gpu.device, name) != NULL);
    fclose(names);

    struct binding binding =
        binding_create(&gpu, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_SHADER_STAGE_COMPUTE_BIT);
    const VkComputePipelineCreateInfo *info = READ_ONLY(
        VkComputePipelineCreateInfo, .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = shader_stage(&gpu, VK_SHADER_STAGE_COMPUTE_BIT, kernel_default_code()),
        .layout = pipeline_layout_create(&gpu, VK_SHADER_STAGE_COMPUTE_BIT, binding.layout));
    VkPipeline pipeline;
    VK_CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    GPU_OWN(&gpu, PIPELINE, pipeline);
    close_device();
}

/* With "rooms", asks with each amount of room. It prints the full answer. */
static void list_tools(PFN_vkGetPhysicalDeviceToolProperties list)
{
    VkPhysicalDeviceToolProperties tools[8] = {0};
    uint32_t total;
    VK_CHECK(list(gpu.physical, &total, NULL));
    REQUIRE(total + 1 < COUNT_OF(tools));
    for (uint32_t room = given("rooms") ? 0 : total; room <= total + given("rooms"); room++) {
        for (size_t i = 0; i < COUNT_OF(tools); i++)
            tools[i] = (VkPhysicalDeviceToolProperties){
                .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
        uint32_t count = room;
        REQUIRE(list(gpu.physical, &count, tools) == (room < total ? VK_INCOMPLETE : VK_SUCCESS));
        REQUIRE(count == (room < total ? room : total) && !tools[count].name[0]);
    }
    for (uint32_t i = 0; i < total; i++)
        printf("%s,%s,%u\n", tools[i].name, tools[i].layer, tools[i].purposes);
}

static void tools(void)
{
    open_instance(VK_API_VERSION_1_3);
    if (given("EXT") && !has_device_extension(gpu.physical, VK_EXT_TOOLING_INFO_EXTENSION_NAME))
        skip("the driver lacks VK_EXT_tooling_info");
    list_tools(given("EXT") ? INSTANCE_FN(&gpu, vkGetPhysicalDeviceToolPropertiesEXT)
                            : INSTANCE_FN(&gpu, vkGetPhysicalDeviceToolProperties));
    vkDestroyInstance(gpu.instance, NULL);
}

static void extensions(void)
{
    static VkExtensionProperties list[1024];
    open_instance(VK_API_VERSION_1_3);
    uint32_t total;
    VK_CHECK(vkEnumerateDeviceExtensionProperties(gpu.physical, NULL, &total, NULL));
    REQUIRE(total > 2 && total < COUNT_OF(list));
    for (uint32_t room = total - 2; room <= total + 1; room++) {
        uint32_t count = room;
        VkResult result = vkEnumerateDeviceExtensionProperties(gpu.physical, NULL, &count, list);
        REQUIRE(result == (room < total ? VK_INCOMPLETE : VK_SUCCESS));
        REQUIRE(count == (room < total ? room : total));
    }
    for (uint32_t i = 0; i < total; i++)
        puts(list[i].extensionName);
    vkDestroyInstance(gpu.instance, NULL);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"chained", chained}, {"plain_features", plain_features}, {"first_version", first_version},
        {"queue2", queue2},   {"own_allocator", own_allocator},   {"functions", functions},
        {"tools", tools},     {"extensions", extensions},         {"translated", translated},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
