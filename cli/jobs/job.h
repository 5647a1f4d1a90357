/* What the doctor asks of Vulkan. Any of it may crash or hang, so it runs only through trial.h. */
#ifndef VKLAP_CLI_JOBS_JOB_H
#define VKLAP_CLI_JOBS_JOB_H

#define VK_NO_PROTOTYPES
#include <limits.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define LOADER_FILE "libvulkan.so.1"
#define JOB_MAX_DEVICES 64
#define JOB_MAX_FAMILIES 16

/* The job runs on each family that has any of these. */
#define JOB_QUEUES (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT)

struct job {
    /* Given. */
    bool with_layer;
    const char *library; /* for job_open_library */
    uint32_t device_index;
    const char *output; /* a scratch folder for the capture, or NULL */

    /* How far it came. */
    const char *step; /* the latest call's name, a literal */
    VkResult result;
    char error[PATH_MAX]; /* the dynamic linker's */

    /* Found. */
    char loader[PATH_MAX], layer[PATH_MAX]; /* the files that were loaded, or "" */
    uint32_t loader_version;
    uint32_t device_count;
    VkPhysicalDeviceProperties device;
    VkPhysicalDeviceFeatures features;
    uint32_t family_count;
    VkQueueFamilyProperties families[JOB_MAX_FAMILIES];
};

/* Each ends its process on failure. */
typedef void job_task(struct job *job);

job_task job_open_library;
job_task job_list_devices;

/* Submits one command buffer on each family, with an empty dispatch where it can take one. */
job_task job_run;

#endif
