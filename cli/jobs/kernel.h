/* Compute pipelines. They share one layout: storage buffers at the first bindings of set 0, and
 * push constants. */
#ifndef VKLAP_CLI_JOBS_KERNEL_H
#define VKLAP_CLI_JOBS_KERNEL_H

#include "cli/jobs/commands.h"

#define KERNEL_BUFFERS 3
#define KERNEL_CONSTANTS 4
#define KERNEL_PUSH_BYTES 128
#define KERNEL_MAX_GROUPS 65535 /* that every device can dispatch along one axis */
#define KERNEL_MAX_BINDS 256

struct kernel_code {
    const uint32_t *words;
    size_t bytes;
    uint32_t constants[KERNEL_CONSTANTS]; /* by their ids, for specialisation */
};

/* For the array that the build makes of a file in cli/jobs/shaders. */
#define KERNEL_WORDS(array) .words = (array), .bytes = sizeof(array)

VkShaderModule kernel_create_module(const struct vulkan *vk, const struct kernel_code *code);

struct kernels {
    const struct vulkan *vk;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool; /* made when a buffer is first bound */
    VkDescriptorSet latest_set;
};

struct kernels kernels_open(const struct vulkan *vk);
void kernels_close(const struct kernels *kernels);

VkPipeline kernels_create_pipeline(const struct kernels *kernels, const struct kernel_code *code);
void kernels_destroy_pipeline(const struct kernels *kernels, VkPipeline kernel);

/* Records the binding of the first `count` buffers. After KERNEL_MAX_BINDS of these, and once their
 * commands have run, call kernels_forget_buffers. */
void kernels_bind_buffers(struct kernels *kernels, const struct job_commands *commands,
                          const VkDescriptorBufferInfo *buffers, uint32_t count);
void kernels_forget_buffers(const struct kernels *kernels);

/* Records the latest of those bindings once more, which does not count toward the limit. */
void kernels_bind_again(const struct kernels *kernels, const struct job_commands *commands);

#endif
