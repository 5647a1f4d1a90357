#include "tests/sim/driver/command_buffer.h"

#include "tests/sim/driver/entry.h"
#include "tests/sim/driver/query.h"

enum place {
    ANYWHERE,
    INSIDE_PASS,
    OUTSIDE_PASS,
};

static const struct {
    const char *name;
    VkQueueFlags queues;
    enum place place;
} operations[] = {
#define X(id, name, queues, place) {#name, queues, place},
    SIM_OPERATIONS(X)
#undef X
};

const char *sim_operation_name(enum sim_operation operation)
{
    return operations[operation].name;
}

static void check_place(const struct sim_command_buffer *buffer, const struct sim_command *command)
{
    enum sim_operation operation = command->operation;
    const struct sim_scope *scope = &buffer->scope;
    const char *name = operations[operation].name;
    enum place place = operations[operation].place;
    bool leaves_contents =
        operation == SIM_EXECUTE || operation == SIM_NEXT_SUBPASS || operation == SIM_END_PASS;

    sim_check(sim_config.families[buffer->pool->family].queueFlags & operations[operation].queues,
              "unsupported_by_family", name);
    sim_check(place == ANYWHERE || (place == INSIDE_PASS) == scope->in_pass, "wrong_side_of_pass",
              name);
    sim_check(!scope->secondary_contents || leaves_contents, "command_in_secondary_contents", name);
    if (!command->added)
        return;
    sim_check(operation != SIM_BARRIER || !scope->in_pass, "wrong_side_of_pass", name);
    sim_check(!(buffer->pool->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT),
              "added_to_protected_work", name);
    sim_check(buffer->object.device->gpu_count == 1, "added_to_device_group", name);
    sim_check(!scope->per_tile, "added_to_per_tile_execution", name);
}

void sim_record(struct sim_command_buffer *buffer, struct sim_command command)
{
    if (!sim_check(buffer->state == SIM_RECORDING, "not_recording",
                   operations[command.operation].name))
        return;
    command.added |= buffer->object.added;
    command.views = buffer->scope.views;
    check_place(buffer, &command);
    SIM_PUSH(buffer->commands, command);
}

static void reset(struct sim_command_buffer *buffer)
{
    struct sim_device *device = buffer->object.device;
    pthread_mutex_lock(&device->lock);
    sim_check(!buffer->pending || device->lost, "still_in_use", "a command buffer");
    pthread_mutex_unlock(&device->lock);
    ARRAY_FREE(buffer->commands);
    buffer->recording++;
    buffer->state = SIM_INITIAL;
    buffer->scope = (struct sim_scope){.views = 1};
}

static VkResult reset_buffer(VkCommandBuffer handle, VkCommandBufferResetFlags flags)
{
    struct sim_command_buffer *buffer = sim_commands(handle);
    sim_check(buffer->pool->flags & VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
              "pool_forbids_reset", "vkResetCommandBuffer");
    reset(buffer);
    return VK_SUCCESS;
}

static void inherit_pass(struct sim_scope *scope, const VkCommandBufferInheritanceInfo *info)
{
    const VkCommandBufferInheritanceRenderingInfo *rendering =
        sim_find(info->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    scope->in_pass = true;
    if (rendering && rendering->viewMask)
        scope->views = __builtin_popcount(rendering->viewMask);
}

static VkResult begin_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    struct sim_command_buffer *buffer = sim_commands(handle);
    sim_check_alive(&buffer->object);
    sim_check(buffer->object.loader_data == buffer->object.device->loader_data, "no_loader_data",
              "a command buffer");
    sim_check(buffer->state != SIM_RECORDING, "already_recording", "vkBeginCommandBuffer");
    if (buffer->state != SIM_INITIAL)
        reset_buffer(handle, 0);
    if (sim_fails(buffer->object.added, "vkBeginCommandBuffer"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (buffer->object.added)
        sim_log("added vkBeginCommandBuffer");
    buffer->state = SIM_RECORDING;
    buffer->usage = info->flags;
    if (buffer->secondary && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
        inherit_pass(&buffer->scope, info->pInheritanceInfo);
    return VK_SUCCESS;
}

/* A program may take its last command's event as the end of the command buffer, and a performance
 * query must span the whole of one. */
static void check_ends(const struct sim_command_buffer *buffer)
{
    const struct sim_command *commands = buffer->commands.items;
    size_t count = buffer->commands.count;
    size_t programs_end = count;
    while (programs_end && commands[programs_end - 1].added)
        programs_end--;
    if (programs_end && commands[programs_end - 1].operation == SIM_SET_EVENT)
        sim_check(programs_end == count, "added_after_last_event", "vkEndCommandBuffer");

    for (size_t i = 0; i < count; i++) {
        enum sim_operation operation = commands[i].operation;
        if ((operation == SIM_BEGIN_QUERY || operation == SIM_END_QUERY) &&
            sim_pool_of(&commands[i])->type == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR)
            sim_check(i == (operation == SIM_BEGIN_QUERY ? 0 : count - 1),
                      "outside_performance_query", operations[operation].name);
    }
}

static VkResult end_buffer(VkCommandBuffer handle)
{
    struct sim_command_buffer *buffer = sim_commands(handle);
    sim_check(buffer->state == SIM_RECORDING, "not_recording", "vkEndCommandBuffer");
    sim_check(!buffer->scope.statistics, "query_left_active", "vkEndCommandBuffer");
    check_ends(buffer);
    bool fails = sim_fails(buffer->object.added, "vkEndCommandBuffer");
    buffer->state = fails ? SIM_INVALID : SIM_EXECUTABLE;
    return fails ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
}

static void free_buffers(VkDevice device, VkCommandPool pool_handle, uint32_t count,
                         const VkCommandBuffer *handles)
{
    struct sim_command_pool *pool = SIM_OBJECT(sim_command_pool, pool_handle);
    for (uint32_t i = 0; i < count; i++) {
        struct sim_command_buffer *buffer = sim_commands(handles[i]);
        if (!buffer)
            continue;
        reset(buffer);
        sim_destroy(&buffer->object);
        for (size_t j = pool->buffers.count; j-- > 0;) {
            if (pool->buffers.items[j] == buffer) {
                pool->buffers.items[j] = pool->buffers.items[--pool->buffers.count];
                break;
            }
        }
    }
}

static VkResult allocate_buffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                 VkCommandBuffer *out)
{
    struct sim_command_pool *pool = SIM_OBJECT(sim_command_pool, info->commandPool);
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        struct sim_command_buffer *buffer =
            sim_create(device, "vkAllocateCommandBuffers", sizeof *buffer, 0);
        if (!buffer) {
            free_buffers(device, info->commandPool, i, out);
            for (uint32_t j = 0; j < info->commandBufferCount; j++)
                out[j] = VK_NULL_HANDLE;
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        }
        buffer->pool = pool;
        buffer->secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
        reset(buffer);
        SIM_PUSH(pool->buffers, buffer);
        out[i] = (VkCommandBuffer)buffer;
    }
    return VK_SUCCESS;
}

static VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkCommandPool *out)
{
    struct sim_command_pool *pool = sim_create(device, "vkCreateCommandPool", sizeof *pool, 0);
    if (pool) {
        pool->family = info->queueFamilyIndex;
        pool->flags = info->flags;
    }
    *out = SIM_HANDLE(VkCommandPool, pool);
    return sim_created(pool);
}

static VkResult reset_pool(VkDevice device, VkCommandPool handle, VkCommandPoolResetFlags flags)
{
    const struct sim_command_pool *pool = SIM_OBJECT(sim_command_pool, handle);
    for (size_t i = 0; i < pool->buffers.count; i++)
        reset(pool->buffers.items[i]);
    return VK_SUCCESS;
}

static void destroy_pool(VkDevice device, VkCommandPool handle,
                         const VkAllocationCallbacks *allocator)
{
    struct sim_command_pool *pool = sim_destroy(SIM_OBJECT(sim_object, handle));
    if (!pool)
        return;
    reset_pool(device, handle, 0);
    for (size_t i = 0; i < pool->buffers.count; i++)
        sim_destroy(&pool->buffers.items[i]->object);
    ARRAY_FREE(pool->buffers);
}

static void execute_commands(VkCommandBuffer handle, uint32_t count,
                             const VkCommandBuffer *secondaries)
{
    struct sim_command_buffer *buffer = sim_commands(handle);
    sim_check(!buffer->scope.statistics, "query_left_active", "vkCmdExecuteCommands");
    for (uint32_t i = 0; i < count; i++) {
        struct sim_command_buffer *secondary = sim_commands(secondaries[i]);
        sim_record(buffer, (struct sim_command){.operation = SIM_EXECUTE,
                                                .added = secondary->object.added,
                                                .object = &secondary->object,
                                                .recording = secondary->recording});
    }
}

const struct sim_entry sim_command_buffer_entries[] = {
    SIM_LIFETIME(pool, CommandPool),
    SIM_CORE(vkResetCommandPool, reset_pool),
    SIM_CORE(vkAllocateCommandBuffers, allocate_buffers),
    SIM_CORE(vkFreeCommandBuffers, free_buffers),
    SIM_CORE(vkResetCommandBuffer, reset_buffer),
    SIM_CORE(vkBeginCommandBuffer, begin_buffer),
    SIM_CORE(vkEndCommandBuffer, end_buffer),
    SIM_CORE(vkCmdExecuteCommands, execute_commands),
    {0},
};
