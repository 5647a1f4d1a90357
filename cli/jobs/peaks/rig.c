#include "cli/jobs/peaks/rig.h"

#define MIB ((VkDeviceSize)1 << 20)

/* The largest cache of a discrete GPU has 128 MiB. Other devices share the host's memory. */
#define DISCRETE_BYTES (1024 * MIB)
#define SHARED_BYTES (512 * MIB)

/* As in shaders/peak_tally.glsl. */
struct tally {
    uint32_t right_groups, has_wrong;
};

void rig_open(struct rig *rig, const struct vulkan *vk)
{
    *rig = (struct rig){.vk = vk};
    rig->commands = job_commands_open(vk, job_stopwatch_find_family(vk, VK_QUEUE_COMPUTE_BIT));
    rig->stopwatch = job_stopwatch_open(&rig->commands);
    rig->kernels = kernels_open(vk);
    rig->tally = job_buffer_on_device(vk, sizeof(struct tally));
    rig->tally_on_host = job_buffer_on_host(vk, sizeof(struct tally));
}

void rig_close(const struct rig *rig)
{
    job_commands_close(&rig->commands);
    job_buffer_destroy(rig->vk, &rig->blocks);
    job_buffer_destroy(rig->vk, &rig->tally_on_host);
    job_buffer_destroy(rig->vk, &rig->tally);
    kernels_close(&rig->kernels);
    job_stopwatch_close(&rig->stopwatch);
}

struct rig_kernel rig_compile(const struct rig *rig, const struct variant *variant)
{
    struct rig_kernel kernel = {.variant = variant,
                                .pipeline = kernels_create_pipeline(&rig->kernels, &variant->code)};
    if (!peak_is_memory(variant->kind))
        kernel.inputs = variant_chain_inputs(variant);
    return kernel;
}

static uint64_t block_count(const struct rig *rig)
{
    return rig->blocks.bytes / BLOCK_BYTES;
}

static uint64_t dispatch_max_groups(const struct rig *rig, const struct rig_kernel *kernel)
{
    if (!peak_is_memory(kernel->variant->kind))
        return KERNEL_MAX_GROUPS;
    return lesser(block_count(rig) / 2,
                  rig->vk->job->device.limits.maxStorageBufferRange / BLOCK_BYTES);
}

/* Each half of the blocks may end in a short dispatch, and so may the round. */
uint64_t rig_max_groups(const struct rig *rig, const struct rig_kernel *kernel)
{
    return dispatch_max_groups(rig, kernel) * (KERNEL_MAX_BINDS / 2 - 2);
}

/* A copy goes to the other half. */
static uint64_t target_block(const struct rig *rig, const struct rig_kernel *kernel)
{
    uint64_t distance = kernel->variant->kind == PEAK_COPY ? block_count(rig) / 2 : 0;
    return (rig->next_block + distance) % block_count(rig);
}

/* Returns how many of the groups it could take. */
static uint64_t record_dispatch(struct rig *rig, const struct rig_kernel *kernel, uint64_t groups)
{
    VkDescriptorBufferInfo buffers[KERNEL_BUFFERS] = {{rig->tally.handle, 0, VK_WHOLE_SIZE}};
    bool is_memory = peak_is_memory(kernel->variant->kind);
    groups = lesser(groups, dispatch_max_groups(rig, kernel));
    if (is_memory) {
        uint64_t half = block_count(rig) / 2;
        groups = lesser(groups, half - rig->next_block % half);
        buffers[1] = (VkDescriptorBufferInfo){rig->blocks.handle, rig->next_block * BLOCK_BYTES,
                                              groups * BLOCK_BYTES};
        buffers[2] = buffers[1];
        buffers[2].offset = target_block(rig, kernel) * BLOCK_BYTES;
        rig->next_block = (rig->next_block + groups) % block_count(rig);
    }
    kernels_bind_buffers(&rig->kernels, &rig->commands, buffers, is_memory ? KERNEL_BUFFERS : 1);
    RECORD(&rig->commands, vkCmdDispatch, (uint32_t)groups, 1, 1);
    job_commands_barrier(&rig->commands);
    return groups;
}

struct round rig_run(struct rig *rig, const struct rig_kernel *kernel, uint64_t groups)
{
    const struct job_commands *commands = &rig->commands;
    job_commands_begin(commands);
    job_commands_barrier(commands);
    RECORD(commands, vkCmdFillBuffer, rig->tally.handle, 0, VK_WHOLE_SIZE, 0);
    RECORD(commands, vkCmdBindPipeline, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    RECORD(commands, vkCmdPushConstants, rig->kernels.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
           sizeof kernel->inputs, &kernel->inputs);
    job_stopwatch_start(&rig->stopwatch);
    for (uint64_t left = groups; left > 0;)
        left -= record_dispatch(rig, kernel, left);
    job_stopwatch_stop(&rig->stopwatch);
    job_buffer_download(commands, &rig->tally, &rig->tally_on_host);

    struct tally *tally = rig->tally_on_host.mapped;
    *tally = (struct tally){0};
    uint64_t host_ns = job_commands_run(commands);
    kernels_forget_buffers(&rig->kernels);
    return (struct round){tally->right_groups == groups && !tally->has_wrong,
                          job_stopwatch_read_ns(&rig->stopwatch), (double)host_ns};
}

void rig_fill_blocks(struct rig *rig, const struct rig_kernel *writer)
{
    const VkDeviceSize submit_bytes = 16 * MIB;
    VkDeviceSize bytes = rig->vk->job->device.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
                             ? DISCRETE_BYTES
                             : SHARED_BYTES;
    while (bytes > submit_bytes && bytes > job_buffer_device_heap_bytes(rig->vk) / 4)
        bytes /= 2;
    rig->blocks = job_buffer_on_device(rig->vk, bytes);
    for (VkDeviceSize done = 0; done < bytes; done += submit_bytes)
        rig_run(rig, writer, submit_bytes / BLOCK_BYTES);
}

bool rig_check_writer(struct rig *rig, const struct rig_kernel *writer,
                      const struct rig_kernel *reader)
{
    uint64_t target = target_block(rig, writer);
    job_commands_begin(&rig->commands);
    RECORD(&rig->commands, vkCmdFillBuffer, rig->blocks.handle, target * BLOCK_BYTES, BLOCK_BYTES,
           0);
    job_commands_run(&rig->commands);
    rig_run(rig, writer, 1);
    rig->next_block = target;
    return rig_run(rig, reader, 1).is_right;
}
