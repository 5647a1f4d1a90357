/* Vulkan work of the command's own. Any of it may crash or hang, so it runs only through trial.h,
 * in a process that ends at the first failure. */
#ifndef VKLAP_CLI_JOBS_JOB_H
#define VKLAP_CLI_JOBS_JOB_H

#define VK_NO_PROTOTYPES
#include <limits.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define LOADER_FILE "libvulkan.so.1"
#define JOB_MAX_DEVICES 64
#define JOB_MAX_FAMILIES 16
#define JOB_WHOLE 1000

/* A device gets one queue of each family that has any of these. */
#define JOB_QUEUES (JOB_SHADER_QUEUES | VK_QUEUE_TRANSFER_BIT)
#define JOB_SHADER_QUEUES (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)

struct job {
    /* Given. */
    bool with_layer;
    const char *const *settings; /* the layer's, as "VKLAP_KEY=VALUE", then NULL; or NULL */
    bool presents;               /* it needs a swapchain, on a surface with no display */
    const char *library;         /* for probe_library */
    uint32_t device_index;
    const char *output; /* a scratch folder for the capture, or NULL */
    const char *title;  /* for a line that shows progress, or NULL */
    void *data; /* the task's own, or NULL. It is copied there and back, so it owns nothing */
    size_t data_bytes;

    /* How far it came. */
    const char *step;      /* the latest call's name, a literal */
    _Atomic unsigned done; /* out of JOB_WHOLE, if the task keeps count */
    uint64_t submits;      /* so the latest batch has this number in a capture */
    VkResult result;
    bool has_hung;
    char error[PATH_MAX]; /* the dynamic linker's, or the task's own */
    char said[PATH_MAX];  /* the start of what it printed */

    /* Found. */
    char loader[PATH_MAX], layer[PATH_MAX]; /* the files that were loaded, or "" */
    uint32_t loader_version;
    uint32_t device_count;
    VkPhysicalDeviceProperties device;
    VkPhysicalDeviceDriverProperties driver; /* zeros if the driver does not say */
    VkPhysicalDeviceFeatures features;
    bool has_float16;
    uint32_t family_count;
    VkQueueFamilyProperties families[JOB_MAX_FAMILIES];
};

typedef void job_task(struct job *job);

/* "graphics", "compute", "transfer" or "other". */
const char *job_family_role(VkQueueFlags flags);

/* Each of these ends the job's process on a failure, and leaves its cause in `job`. */
_Noreturn void job_fail(struct job *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void job_require(struct job *job, VkResult result);
void *job_load_function(struct job *job, const char *file, const char *name);

#endif
