#include "cli/jobs/commands.h"

#include "core/base/os/clock.h"

struct job_commands job_commands_open(const struct vulkan *vk, uint32_t family)
{
    struct job_commands commands = {.vk = vk, .family = family};
    CALL(vk, vkGetDeviceQueue, vk->device, family, 0, &commands.queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family};
    REQUIRE(vk, vkCreateCommandPool, vk->device, &pool, NULL, &commands.pool);
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = commands.pool,
                                        .commandBufferCount = 1};
    REQUIRE(vk, vkAllocateCommandBuffers, vk->device, &info, &commands.buffer);
    return commands;
}

void job_commands_close(const struct job_commands *commands)
{
    CALL(commands->vk, vkDestroyCommandPool, commands->vk->device, commands->pool, NULL);
}

void job_commands_begin(const struct job_commands *commands)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    REQUIRE(commands->vk, vkBeginCommandBuffer, commands->buffer, &info);
}

void job_commands_barrier(const struct job_commands *commands)
{
    VkAccessFlags writes = VK_ACCESS_TRANSFER_WRITE_BIT, reads = VK_ACCESS_TRANSFER_READ_BIT;
    if (commands->vk->job->families[commands->family].queueFlags & JOB_SHADER_QUEUES) {
        writes |= VK_ACCESS_SHADER_WRITE_BIT;
        reads |= VK_ACCESS_SHADER_READ_BIT;
    }
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = writes,
                               .dstAccessMask = writes | reads};
    RECORD(commands, vkCmdPipelineBarrier, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

uint64_t job_commands_submit(const struct job_commands *commands, VkSubmitInfo batch, VkFence fence)
{
    const struct vulkan *vk = commands->vk;
    REQUIRE(vk, vkEndCommandBuffer, commands->buffer);
    batch.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    batch.commandBufferCount = 1;
    batch.pCommandBuffers = &commands->buffer;
    vk->job->submits++;
    uint64_t start_ns = monotonic_ns();
    REQUIRE(vk, vkQueueSubmit, commands->queue, 1, &batch, fence);
    return start_ns;
}

uint64_t job_commands_run(const struct job_commands *commands)
{
    uint64_t start_ns = job_commands_submit(commands, (VkSubmitInfo){0}, VK_NULL_HANDLE);
    REQUIRE(commands->vk, vkQueueWaitIdle, commands->queue);
    return monotonic_ns() - start_ns;
}
