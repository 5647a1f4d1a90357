#include "cli/jobs/probes.h"

#include "cli/jobs/kernel.h"

#include <empty.comp.h>
#include <string.h>

void probe_library(struct job *job)
{
    job_load_function(job, job->library, "vkNegotiateLoaderLayerInterfaceVersion");
}

void probe_devices(struct job *job)
{
    struct vulkan vk = vulkan_open(job);
    struct device_names *names = job->data;
    for (uint32_t i = 0; names && i < job->device_count; i++) {
        VkPhysicalDeviceProperties properties;
        CALL(&vk, vkGetPhysicalDeviceProperties, vk.listed[i], &properties);
        memcpy(names->of[i], properties.deviceName, sizeof names->of[i]);
    }
    vulkan_close(&vk);
}

void probe_device(struct job *job)
{
    struct vulkan vk = vulkan_open(job);
    vulkan_open_device(&vk, VULKAN_PLAIN);
    vulkan_close(&vk);
}

static void run_on_family(const struct vulkan *vk, uint32_t family, VkPipeline kernel)
{
    struct job_commands commands = job_commands_open(vk, family);
    job_commands_begin(&commands);
    if (vk->job->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) {
        RECORD(&commands, vkCmdBindPipeline, VK_PIPELINE_BIND_POINT_COMPUTE, kernel);
        RECORD(&commands, vkCmdDispatch, 16, 1, 1);
    }
    job_commands_run(&commands);
    job_commands_close(&commands);
}

void probe_each_family(struct job *job)
{
    struct vulkan vk = vulkan_open(job);
    vulkan_open_device(&vk, VULKAN_PLAIN);
    struct kernels kernels = kernels_open(&vk);
    VkPipeline kernel =
        kernels_create_pipeline(&kernels, &(struct kernel_code){KERNEL_WORDS(empty_comp)});
    for (uint32_t i = 0; i < job->family_count; i++)
        if (job->families[i].queueFlags & JOB_QUEUES)
            run_on_family(&vk, i, kernel);
    kernels_destroy_pipeline(&kernels, kernel);
    kernels_close(&kernels);
    vulkan_close(&vk);
}
