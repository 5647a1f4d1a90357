#include "cli/jobs/job.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In words, so that a build needs no shader compiler. */
/* clang-format off */
static const uint32_t empty_shader[] = {
    0x07230203, 0x10000, 0, 5, 0,      /* SPIR-V 1.0, with ids below 5 */
    2 << 16 | 17, 1,                   /* OpCapability Shader */
    3 << 16 | 14, 0, 1,                /* OpMemoryModel Logical GLSL450 */
    5 << 16 | 15, 5, 1, 0x6e69616d, 0, /* OpEntryPoint GLCompute %1 "main" */
    6 << 16 | 16, 1, 17, 64, 1, 1,     /* OpExecutionMode %1 LocalSize 64 1 1 */
    2 << 16 | 19, 2,                   /* %2 = OpTypeVoid */
    3 << 16 | 33, 3, 2,                /* %3 = OpTypeFunction %2 */
    5 << 16 | 54, 2, 1, 0, 3,          /* %1 = OpFunction %2 None %3 */
    2 << 16 | 248, 4,                  /* %4 = OpLabel */
    1 << 16 | 253,                     /* OpReturn */
    1 << 16 | 56,                      /* OpFunctionEnd */
};
/* clang-format on */

struct vulkan {
    struct job *job;
    PFN_vkGetInstanceProcAddr get_function;
    VkInstance instance;
    VkPhysicalDevice physical[JOB_MAX_DEVICES];
    VkDevice device;
};

static void require(struct job *job, VkResult result)
{
    if (result >= VK_SUCCESS)
        return;
    job->result = result;
    _exit(EXIT_FAILURE);
}

static PFN_vkVoidFunction begin_call(const struct vulkan *vk, const char *name)
{
    vk->job->step = name;
    return vk->get_function(vk->instance, name);
}

#define CALL(vk, name, ...) ((PFN_##name)begin_call(vk, #name))(__VA_ARGS__)
#define REQUIRE(vk, name, ...) require((vk)->job, CALL(vk, name, __VA_ARGS__))

static void *load_function(struct job *job, const char *file, const char *name)
{
    job->step = "dlopen";
    void *library = dlopen(file, RTLD_NOW), *function = library ? dlsym(library, name) : NULL;
    if (function)
        return function;
    snprintf(job->error, sizeof job->error, "%s", dlerror());
    _exit(EXIT_FAILURE);
}

void job_open_library(struct job *job)
{
    load_function(job, job->library, "vkNegotiateLoaderLayerInterfaceVersion");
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

static void open_instance(struct vulkan *vk)
{
    struct job *job = vk->job;
    vk->get_function =
        (PFN_vkGetInstanceProcAddr)load_function(job, LOADER_FILE, "vkGetInstanceProcAddr");
    dl_iterate_phdr(note_library, job);
    uint32_t version = VK_API_VERSION_1_0;
    if (vk->get_function(NULL, "vkEnumerateInstanceVersion"))
        REQUIRE(vk, vkEnumerateInstanceVersion, &version);
    job->loader_version = version;

    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "vklap doctor",
        .apiVersion = version < VK_API_VERSION_1_3 ? version : VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance;
    REQUIRE(vk, vkCreateInstance, &info, NULL, &instance);
    vk->instance = instance;
    dl_iterate_phdr(note_library, job);

    uint32_t count = JOB_MAX_DEVICES;
    REQUIRE(vk, vkEnumeratePhysicalDevices, instance, &count, vk->physical);
    job->device_count = count;
}

void job_list_devices(struct job *job)
{
    struct vulkan vk = {.job = job};
    open_instance(&vk);
    CALL(&vk, vkDestroyInstance, vk.instance, NULL);
}

static void open_device(struct vulkan *vk)
{
    struct job *job = vk->job;
    require(job, job->device_index < job->device_count ? VK_SUCCESS : VK_ERROR_DEVICE_LOST);
    VkPhysicalDevice physical = vk->physical[job->device_index];
    CALL(vk, vkGetPhysicalDeviceProperties, physical, &job->device);
    CALL(vk, vkGetPhysicalDeviceFeatures, physical, &job->features);
    /* SwiftShader leaves the count alone when it fills an array, so it is asked for first. */
    CALL(vk, vkGetPhysicalDeviceQueueFamilyProperties, physical, &job->family_count, NULL);
    if (job->family_count > JOB_MAX_FAMILIES)
        job->family_count = JOB_MAX_FAMILIES;
    CALL(vk, vkGetPhysicalDeviceQueueFamilyProperties, physical, &job->family_count, job->families);

    const float priority = 1;
    VkDeviceQueueCreateInfo queues[JOB_MAX_FAMILIES];
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pQueueCreateInfos = queues};
    for (uint32_t i = 0; i < job->family_count; i++)
        if (job->families[i].queueFlags & JOB_QUEUES)
            queues[info.queueCreateInfoCount++] = (VkDeviceQueueCreateInfo){
                .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                .queueFamilyIndex = i,
                .queueCount = 1,
                .pQueuePriorities = &priority,
            };
    REQUIRE(vk, vkCreateDevice, physical, &info, NULL, &vk->device);
}

static VkPipeline make_pipeline(const struct vulkan *vk, VkPipelineLayout layout)
{
    VkShaderModuleCreateInfo module_info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = sizeof empty_shader,
                                            .pCode = empty_shader};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = layout,
    };
    REQUIRE(vk, vkCreateShaderModule, vk->device, &module_info, NULL, &info.stage.module);
    VkPipeline pipeline;
    REQUIRE(vk, vkCreateComputePipelines, vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    CALL(vk, vkDestroyShaderModule, vk->device, info.stage.module, NULL);
    return pipeline;
}

static void run_on_family(const struct vulkan *vk, uint32_t family, VkPipeline pipeline)
{
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandBufferCount = 1};
    REQUIRE(vk, vkCreateCommandPool, vk->device, &pool_info, NULL, &info.commandPool);
    VkCommandBuffer commands;
    REQUIRE(vk, vkAllocateCommandBuffers, vk->device, &info, &commands);

    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    REQUIRE(vk, vkBeginCommandBuffer, commands, &begin);
    if (vk->job->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) {
        CALL(vk, vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        CALL(vk, vkCmdDispatch, commands, 16, 1, 1);
    }
    REQUIRE(vk, vkEndCommandBuffer, commands);

    VkQueue queue;
    CALL(vk, vkGetDeviceQueue, vk->device, family, 0, &queue);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    REQUIRE(vk, vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
    REQUIRE(vk, vkQueueWaitIdle, queue);
    CALL(vk, vkDestroyCommandPool, vk->device, info.commandPool, NULL);
}

void job_run(struct job *job)
{
    struct vulkan vk = {.job = job};
    open_instance(&vk);
    open_device(&vk);
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    VkPipelineLayout layout;
    REQUIRE(&vk, vkCreatePipelineLayout, vk.device, &info, NULL, &layout);
    VkPipeline pipeline = make_pipeline(&vk, layout);

    for (uint32_t i = 0; i < job->family_count; i++)
        if (job->families[i].queueFlags & JOB_QUEUES)
            run_on_family(&vk, i, pipeline);

    CALL(&vk, vkDestroyPipeline, vk.device, pipeline, NULL);
    CALL(&vk, vkDestroyPipelineLayout, vk.device, layout, NULL);
    CALL(&vk, vkDestroyDevice, vk.device, NULL);
    CALL(&vk, vkDestroyInstance, vk.instance, NULL);
}
