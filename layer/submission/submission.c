#include "layer/submission/submission.h"

#include "layer/submission/queue.h"

struct submission *submission_take(struct queue *queue)
{
    if (!queue->idle)
        queue->idle = atomic_exchange(&queue->recycled, NULL);
    struct submission *submission = queue->idle;
    if (submission) {
        queue->idle = submission->next;
    } else if (queue->submission_count < MAX_SUBMISSIONS_IN_FLIGHT &&
               (submission = calloc(1, sizeof *submission))) {
        submission->queue = queue;
        queue->submission_count++;
    }
    return submission;
}

bool submission_is_finished(const struct submission *submission)
{
    struct queue *queue = submission->queue;
    struct device *device = queue->family->device;
    if (submission->finish.serial <= queue->finished_serial)
        return true;
    while (submission && !submission->will_signal)
        submission = submission->next;
    if (!submission)
        return device->lost || device->collector.stop == STOP_AT_DESTROY;

    os_lock_take(&device->collector.signal_lock);
    bool finished = finish_is_reached_locked(queue, submission->finish);
    os_lock_release(&device->collector.signal_lock);
    return finished;
}

static void land(struct submission *submission, const struct flight *flight)
{
    struct recording *recording = flight->recording;
    const struct readback_slice *results = &submission->results;
    if (!recording)
        return;
    if (flight->copied && recording->family->on_host && results->block) {
        os_lock_take(&recording->family->host_lock);
        if (recording->use.unread ==
            results->block->buffer.words + results->offset_words + flight->offset_words)
            recording->use.unread = NULL;
        os_lock_release(&recording->family->host_lock);
    }
    if (flight->copied)
        recording->use.copies_in_flight--;
    recording_release(recording);
}

void submission_clear(struct submission *submission)
{
    for (size_t i = 0; i < submission->flights.count; i++)
        land(submission, &submission->flights.items[i]);
    readback_give_back(submission->queue->family, &submission->results);
    submission->outline.events.count = submission->outline.names.count = 0;
    submission->batches.count = submission->executions.count = 0;
    submission->flights.count = submission->slices.count = 0;
    submission->label.events.count = submission->label.names.count = 0;
    submission->waits.count = submission->open_waits.count = 0;
    submission->finish = (struct finish){0};
    submission->batches_replayed = submission->batches_copied = 0;
    submission->own_ns = submission->added_command_buffers = submission->own_stamps = 0;
    submission->replay_begun = submission->added_submit = false;
}

void submission_recycle(struct submission *submission)
{
    struct queue *queue = submission->queue;
    const struct device *device = queue->family->device;
    bool fence_was_used = submission->will_signal && submission->finish.fence;
    submission_clear(submission);
    if (fence_was_used &&
        device->next.ResetFences(device->handle, 1, &submission->fence) != VK_SUCCESS) {
        device->next.DestroyFence(device->handle, submission->fence, NULL);
        submission->fence = VK_NULL_HANDLE;
    }
    submission->will_signal = false;

    submission->next = queue->recycled;
    while (!atomic_compare_exchange_weak(&queue->recycled, &submission->next, submission))
        ;
}

void submissions_free(struct submission *first)
{
    while (first) {
        struct submission *submission = first;
        const struct device *device = submission->queue->family->device;
        first = submission->next;
        if (submission->fence)
            device->next.DestroyFence(device->handle, submission->fence, NULL);
        ARRAY_FREE(submission->batches);
        ARRAY_FREE(submission->executions);
        ARRAY_FREE(submission->flights);
        ARRAY_FREE(submission->slices);
        ARRAY_FREE(submission->waits);
        ARRAY_FREE(submission->open_waits);
        event_list_free(&submission->label);
        event_list_free(&submission->outline);
        free(submission);
    }
}
