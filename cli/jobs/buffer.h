/* A job's buffers, for storage, transfers and indirect commands. */
#ifndef VKLAP_CLI_JOBS_BUFFER_H
#define VKLAP_CLI_JOBS_BUFFER_H

#include "cli/jobs/commands.h"

struct job_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize bytes;
    void *mapped; /* NULL for one on the device */
};

/* The size of the heap from which job_buffer_on_device takes its memory. */
VkDeviceSize job_buffer_device_heap_bytes(const struct vulkan *vk);

VkDeviceMemory job_allocate(const struct vulkan *vk, const VkMemoryRequirements *needs,
                            VkMemoryPropertyFlags flags);

struct job_buffer job_buffer_on_device(const struct vulkan *vk, VkDeviceSize bytes);
struct job_buffer job_buffer_on_host(const struct vulkan *vk, VkDeviceSize bytes);
void job_buffer_destroy(const struct vulkan *vk, const struct job_buffer *buffer);

/* Records a copy that fills `host`, which can be read once the commands have run. */
void job_buffer_download(const struct job_commands *commands, const struct job_buffer *source,
                         const struct job_buffer *host);

#endif
