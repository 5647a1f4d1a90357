#include "tests/sim/driver/queue.h"

#include "core/base/order.h"
#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/drains.h"
#include "tests/sim/driver/memory.h"
#include "tests/sim/driver/public.h"
#include "tests/sim/driver/query.h"

#include <string.h>
#include <utlist.h>

#define NEVER UINT64_MAX
#define RETRY_TICKS 100000
#define LEAP_TICKS (UINT64_C(1) << 44)
#define POLL_NS 200000

void sim_free_batch(struct sim_batch *batch)
{
    ARRAY_FREE(batch->waits);
    ARRAY_FREE(batch->signals);
    ARRAY_FREE(batch->commands);
    free(batch);
}

void sim_free_queue(struct sim_queue *queue)
{
    sim_check(!queue->batches || queue->device->lost, "still_in_use", "the device");
    for (struct sim_batch *batch = queue->batches, *next; batch; batch = next) {
        next = batch->next;
        sim_free_batch(batch);
    }
    free(queue);
}

bool sim_queue_will_write(const struct sim_queue *queue, const struct sim_object *pool,
                          uint32_t index)
{
    for (const struct sim_batch *batch = queue->batches; batch; batch = batch->next) {
        for (size_t i = batch->next_command; i < batch->commands.count; i++) {
            const struct sim_command *command = &batch->commands.items[i];
            if ((command->operation == SIM_STAMP || command->operation == SIM_END_QUERY) &&
                command->object == pool && index - command->first_query < command->query_count)
                return true;
        }
    }
    return false;
}

static uint64_t next_step_ticks(const struct sim_queue *queue)
{
    const struct sim_batch *batch = queue->batches;
    if (!batch)
        return NEVER;
    uint64_t ticks = greater(queue->ticks, batch->submitted_ticks);
    for (size_t i = 0; !batch->started && i < batch->waits.count; i++) {
        const struct sim_signal *semaphore = batch->waits.items[i].semaphore;
        if (semaphore->value < (semaphore->timeline ? batch->waits.items[i].value : 1))
            return NEVER;
        ticks = greater(ticks, semaphore->changed_ticks);
    }
    return ticks;
}

static void start_batch(struct sim_queue *queue, struct sim_batch *batch)
{
    queue->ticks = queue->work_start_ticks = next_step_ticks(queue);
    queue->rewound_ticks = 0;
    queue->can_overlap = false;
    queue->work_running = queue->after_dispatch = false;
    batch->started = true;
    for (size_t i = 0; i < batch->waits.count; i++) {
        if (!batch->waits.items[i].semaphore->timeline)
            batch->waits.items[i].semaphore->value = 0;
    }
    queue->device->lost = batch->loses_device;
    if (sim_config.log_stream)
        sim_log("run %u.%u batch", queue->family, queue->index);
}

static void finish_batch(struct sim_queue *queue, struct sim_batch *batch)
{
    for (size_t i = 0; i < batch->signals.count; i++)
        sim_set_signal(batch->signals.items[i].semaphore, batch->signals.items[i].value,
                       queue->ticks);
    if (batch->fence) {
        sim_check(!queue->host_lacks_barrier, "no_barrier_to_host", "after copying query results");
        queue->host_lacks_barrier = false;
        sim_set_signal(batch->fence, 1, queue->ticks);
    }
    if (batch->present.swapchain)
        sim_show(batch->present, queue->ticks);
    DL_DELETE(queue->batches, batch);
    sim_free_batch(batch);
}

static void spend_time(struct sim_queue *queue, const struct sim_command *command)
{
    uint64_t ticks = command->ticks;
    if (command->operation == SIM_BEGIN_PASS && !queue->in_pass)
        queue->pass_start_ticks = queue->ticks;
    if (command->operation == SIM_DRAW || command->operation == SIM_DISPATCH) {
        if (queue->can_overlap && ticks > sim_config.overlap_ticks)
            ticks -= sim_config.overlap_ticks;
        if (ticks == sim_config.rewind_ticks)
            queue->rewound_ticks += 2 * ticks;
        if (ticks && ticks == sim_config.leap_ticks)
            queue->leapt_ticks += LEAP_TICKS;
        queue->can_overlap = queue->work_running = true;
        queue->after_dispatch = command->operation == SIM_DISPATCH;
        queue->work_start_ticks = queue->ticks;
    }
    queue->ticks += ticks;
}

/* False if the command has to wait. */
static bool take_effect(struct sim_queue *queue, const struct sim_command *command)
{
    switch (command->operation) {
    case SIM_LEAVE:
        ((struct sim_command_buffer *)command->object)->pending--;
        return true;
    case SIM_BEGIN_PASS:
        queue->in_pass = true;
        return true;
    case SIM_END_PASS:
        queue->in_pass = command->flags & VK_RENDERING_SUSPENDING_BIT;
        return true;
    case SIM_DRAW:
    case SIM_DISPATCH:
        sim_count_work(queue, command);
        if (command->buffer)
            sim_save_instances(command->buffer, command->instance_bytes);
        return true;
    case SIM_BARRIER:
        queue->can_overlap = false;
        queue->host_lacks_barrier &= !command->reaches_host;
        return true;
    case SIM_FILL: {
        unsigned char *bytes = sim_buffer_bytes(command->buffer, command->offset, sizeof(uint32_t));
        if (bytes)
            memcpy(bytes, &(uint32_t){(uint32_t)command->flags}, sizeof(uint32_t));
        return true;
    }
    case SIM_SET_EVENT:
        sim_set_signal((struct sim_signal *)command->object, 1, queue->ticks);
        return true;
    default:
        return !command->query_count || sim_run_query_command(queue, command);
    }
}

static void step(struct sim_queue *queue)
{
    struct sim_batch *batch = queue->batches;
    if (!batch->started) {
        start_batch(queue, batch);
        return;
    }
    if (batch->next_command == batch->commands.count) {
        finish_batch(queue, batch);
        return;
    }
    const struct sim_command *command = &batch->commands.items[batch->next_command];
    if (!batch->time_spent) {
        sim_drain_before(queue, command);
        spend_time(queue, command);
        batch->time_spent = true;
    } else if (take_effect(queue, command)) {
        if (sim_config.log_stream)
            sim_log("run %u.%u %s%s", queue->family, queue->index, command->added ? "+" : "",
                    sim_operation_name(command->operation));
        sim_drain_after(queue, command);
        batch->next_command++;
        batch->time_spent = false;
    } else {
        queue->ticks += RETRY_TICKS;
    }
}

void sim_advance(struct sim_device *device)
{
    uint64_t now_ticks = sim_now_ticks();
    while (!device->lost) {
        struct sim_queue *behind = NULL;
        uint64_t earliest_ticks = now_ticks + 1;
        for (size_t i = 0; i < device->queues.count; i++) {
            uint64_t ticks = next_step_ticks(device->queues.items[i]);
            if (ticks < earliest_ticks) {
                earliest_ticks = ticks;
                behind = device->queues.items[i];
            }
        }
        if (!behind)
            return;
        step(behind);
    }
}

/* On scripted time, a wait goes straight to the GPU's next step, and so ends exactly when it can.
 */
static uint64_t pause_ns(const struct sim_device *device)
{
    uint64_t ticks = NEVER;
    for (size_t i = 0; sim_time_is_held() && i < device->queues.count; i++)
        ticks = lesser(ticks, next_step_ticks(device->queues.items[i]));
    return ticks == NEVER ? POLL_NS : sim_ns_until(ticks);
}

VkResult sim_wait(struct sim_device *device, const char *function, uint64_t timeout_ns,
                  bool (*done)(const struct sim_device *device, const void *context),
                  const void *context)
{
    sim_check(!timeout_ns || !sim_is_added(function) || !sim_in_program_call(),
              "wait_in_programs_call", function);
    for (uint64_t start_ns = sim_host_ns();;) {
        pthread_mutex_lock(&device->lock);
        sim_advance(device);
        bool finished = done(device, context);
        bool lost = device->lost;
        uint64_t next_ns = pause_ns(device);
        pthread_mutex_unlock(&device->lock);
        if (finished)
            return VK_SUCCESS;
        if (lost)
            return VK_ERROR_DEVICE_LOST;
        uint64_t waited_ns = sim_host_ns() - start_ns;
        if (waited_ns >= timeout_ns)
            return VK_TIMEOUT;
        sim_spend_host_ns(lesser(next_ns, timeout_ns - waited_ns));
    }
}
