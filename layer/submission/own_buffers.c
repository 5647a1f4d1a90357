#include "layer/submission/own_buffers.h"

#include "core/base/linked_list.h"
#include "layer/submission/queue.h"

/* With so many, a program that submits at an ordinary rate never pays for asking the driver. */
#define MADE_WITHOUT_LOOKING 32

struct own_buffer {
    VkCommandBuffer handle;
    struct finish finish; /* of the submission that last used it */
    struct own_buffer *prev, *next;
};

void own_buffers_begin(struct queue *queue)
{
    struct own_buffers *buffers = &queue->own_buffers;
    DL_CONCAT(buffers->taken, buffers->waiting);
    buffers->waiting = buffers->taken;
    buffers->taken = NULL;
}

static bool is_free(struct queue *queue, const struct own_buffer *buffer)
{
    if (queue->own_buffers.count < MADE_WITHOUT_LOOKING)
        return buffer->finish.serial <= queue->finished_serial;
    return finish_is_known_reached(queue, buffer->finish);
}

static struct own_buffer *make(struct queue *queue)
{
    struct own_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer ||
        !(buffer->handle = family_new_command_buffer(queue->family, &queue->own_buffers.pool))) {
        free(buffer);
        return NULL;
    }
    queue->own_buffers.count++;
    return buffer;
}

VkCommandBuffer own_buffers_take(struct queue *queue)
{
    struct own_buffers *buffers = &queue->own_buffers;
    struct own_buffer *buffer = buffers->waiting;
    if (buffer && is_free(queue, buffer))
        DL_DELETE(buffers->waiting, buffer);
    else if (!(buffer = make(queue)))
        return VK_NULL_HANDLE;
    DL_APPEND(buffers->taken, buffer);
    return buffer->handle;
}

void own_buffers_submitted(const struct submission *submission)
{
    struct own_buffers *buffers = &submission->queue->own_buffers;
    for (struct own_buffer *buffer = buffers->taken; buffer; buffer = buffer->next)
        buffer->finish = submission->finish;
    DL_CONCAT(buffers->waiting, buffers->taken);
    buffers->taken = NULL;
}

void own_buffers_free(struct queue *queue)
{
    struct own_buffers *buffers = &queue->own_buffers;
    const struct device *device = queue->family->device;
    own_buffers_begin(queue);
    for (struct own_buffer *buffer = buffers->waiting, *next; buffer; buffer = next) {
        next = buffer->next;
        free(buffer);
    }
    if (buffers->pool)
        device->next.DestroyCommandPool(device->handle, buffers->pool, NULL);
}
