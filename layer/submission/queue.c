#include "layer/submission/queue.h"

#include <stdio.h>

bool queue_init(struct queue *queue, struct family *family, VkDeviceQueueCreateFlags flags,
                uint32_t index)
{
    queue->family = family;
    queue->flags = flags;
    queue->index = index;
    os_lock_init(&queue->lock);
    own_stamps_init(&queue->own_stamps, family, family->queue_count++);
    return plan_memory_init(&queue->plan_memory);
}

void queue_free(struct queue *queue)
{
    for (struct submission *pending = queue->first_pending; pending; pending = pending->next)
        submission_clear(pending);
    submissions_free(queue->first_pending);
    submissions_free(queue->idle);
    submissions_free(queue->recycled);
    kits_free(&queue->kits);
    const struct device *device = queue->family->device;
    if (queue->semaphore)
        device->next.DestroySemaphore(device->handle, queue->semaphore, NULL);
    own_buffers_free(queue);
    plan_memory_free(&queue->plan_memory);
}

void queue_learn(struct device *device, uint32_t family_index, VkDeviceQueueCreateFlags flags,
                 uint32_t index, VkQueue handle)
{
    for (uint32_t i = 0; handle && i < device->queue_count; i++) {
        struct queue *queue = &device->queues[i];
        if (queue->family->index == family_index && queue->flags == flags && queue->index == index)
            queue->handle = handle;
    }
}

struct queue *queue_find(struct device *device, VkQueue handle)
{
    for (uint32_t i = 0; handle && i < device->queue_count; i++)
        if (device->queues[i].handle == handle)
            return &device->queues[i];
    return NULL;
}

void queue_rename(struct queue *queue, const char *name)
{
    os_lock_take(&queue->lock);
    queue->debug_name[0] = '\0';
    if (name && name[0])
        name_shorten(queue->debug_name, name);
    os_lock_release(&queue->lock);
}

static const char *role_of(VkQueueFlags flags)
{
    static const struct {
        VkQueueFlags flag;
        const char *role;
    } roles[] = {
        {VK_QUEUE_GRAPHICS_BIT, "graphics "},  {VK_QUEUE_COMPUTE_BIT, "compute "},
        {QUEUE_VIDEO_DECODE, "video decode "}, {QUEUE_VIDEO_ENCODE, "video encode "},
        {VK_QUEUE_TRANSFER_BIT, "transfer "},
    };
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (flags & roles[i].flag)
            return roles[i].role;
    return "";
}

/* The collector has not seen the queue yet, so this thread may still set up its part. */
static void fix_name(struct queue *queue)
{
    struct family *family = queue->family;
    struct device *device = family->device;
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s%squeue %u.%u",
             queue->flags & VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT ? "protected " : "",
             role_of(family->flags), family->index, queue->index);
    replay_init(&queue->replay, &device->collector.measurements, (uint32_t)(queue - device->queues),
                queue->debug_name[0] ? queue->debug_name : name, family->timestamp_bits);
    queue->used = true;
}

void queue_post(struct queue *queue, struct submission *submission)
{
    if (!submission) {
        queue->gap = true;
        queue->frame_labels.depth = queue->labels.frames.depth = 0;
        return;
    }
    if (!queue->used)
        fix_name(queue);
    submission->after_gap = queue->gap;
    queue->gap = false;
    backlog_add(submission);
    timeline_post(&queue->family->device->timeline, submission);
}
