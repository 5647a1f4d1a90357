/* A job's loader, instance and device. Here and in all that is built on this, a call that
 * fails ends the job, and one thread uses everything.
 *
 *     struct vulkan vk = vulkan_open(job);
 *     vulkan_open_device(&vk, VULKAN_PLAIN);
 *     REQUIRE(&vk, vkDeviceWaitIdle, vk.device);
 *     vulkan_close(&vk);
 */
#ifndef VKLAP_CLI_JOBS_VULKAN_H
#define VKLAP_CLI_JOBS_VULKAN_H

#include "cli/jobs/job.h"

struct vulkan {
    struct job *job;
    PFN_vkGetInstanceProcAddr get_function;
    VkInstance instance;
    VkPhysicalDevice listed[JOB_MAX_DEVICES]; /* as many as the job's `device_count` */
    VkPhysicalDevice physical;
    VkDevice device;
};

struct vulkan vulkan_open(struct job *job);

enum vulkan_features {
    VULKAN_PLAIN,
    VULKAN_ALL_FLOATS, /* 16 and 64 bits too, where the device has them */
};

/* Opens the job's `device_index`, and fills in what the job finds of it. */
void vulkan_open_device(struct vulkan *vk, enum vulkan_features features);

void vulkan_close(const struct vulkan *vk);

/* Looks a function up, and notes it as the job's step. */
PFN_vkVoidFunction vulkan_begin_call(const struct vulkan *vk, const char *name);

#define CALL(vk, name, ...) ((PFN_##name)vulkan_begin_call(vk, #name))(__VA_ARGS__)
#define REQUIRE(vk, name, ...) job_require((vk)->job, CALL(vk, name, __VA_ARGS__))

#endif
