#include "layer/submission/submit.h"

#include "core/base/order.h"
#include "layer/submission/frame_ends.h"
#include "layer/submission/host_call.h"
#include "layer/submission/queue.h"

static struct omissions first_omissions(struct queue *queue, uint64_t now_ns)
{
    struct device *device = queue->family->device;
    struct omissions omissions = {NOTE_NONE, NOTE_NONE};
    if (device->lost)
        omissions.times = NOTE_DEVICE_LOST;
    else if (!timeline_is_near(&device->timeline, now_ns))
        omissions.times = NOTE_RECORDED_EARLY;
    else if (device->settings.detail != DETAIL_SUBMIT && backlog_is_full(queue))
        omissions.timers = NOTE_TIMERS_SHED;
    return omissions;
}

/* Tries for less and less: every timer, then the batches' times, then counts alone, then only the
 * resets. Returns the submission that describes the call, if any. */
static struct submission *plan_best(struct queue *queue, const struct submit_call *call,
                                    uint64_t now_ns, struct submit_call *rewritten)
{
    const struct omissions no_times = {NOTE_OUT_OF_RESOURCES, NOTE_NONE};
    bool wanted = call->count > 0 && !timeline_is_over(&queue->family->device->timeline);
    struct submission *submission = wanted ? submission_take(queue) : NULL;
    if (submission) {
        struct omissions first = first_omissions(queue, now_ns);
        const struct omissions tries[] = {first, {first.times, NOTE_OUT_OF_RESOURCES}, no_times};
        for (size_t i = 0; i < COUNT_OF(tries); i++) {
            if (plan_call(queue, call, submission, tries[i], rewritten))
                return submission;
            submission_clear(submission);
        }
        submission_recycle(submission);
    }
    if (!plan_call(queue, call, NULL, no_times, rewritten))
        *rewritten = *call;
    return NULL;
}

/* This must happen before the submit call: another thread may see the work finish, and submit the
 * same buffers again, before that call returns. */
static void expect_host_reads(const struct submission *submission)
{
    struct family *family = submission->queue->family;
    const struct readback_slice *results = &submission->results;
    os_lock_take(&family->host_lock);
    for (size_t i = 0; i < submission->flights.count; i++) {
        const struct flight *flight = &submission->flights.items[i];
        if (flight->copied)
            flight->recording->use.unread =
                results->block->buffer.words + results->offset_words + flight->offset_words;
    }
    os_lock_release(&family->host_lock);
}

/* Leaves the number of frames that each batch's labels end in its `last_frame`. */
static void count_label_frames(struct queue *queue, struct submission *submission)
{
    for (size_t i = 0; i < submission->batches.count; i++) {
        struct batch *batch = &submission->batches.items[i];
        uint64_t before_work = UINT64_MAX, before_last_work = 0;
        for (uint32_t index = batch->first_slice; index < batch->end_slice; index++) {
            const struct slice *slice = &submission->slices.items[index];
            const struct event_list *list = submission->executions.items[slice->execution].list;
            for (uint32_t at = slice->first_event; at < slice->end_event; at++) {
                const struct event *event = &list->events.items[at];
                batch->last_frame += frame_labels_follow(&queue->frame_labels, event);
                if (event->type == EVENT_WORK || event->type == EVENT_NEXT_DRAW ||
                    event->type == EVENT_UNSEEN) {
                    before_work = lesser(before_work, batch->last_frame);
                    before_last_work = batch->last_frame;
                }
            }
        }
        if (before_work != UINT64_MAX) {
            batch->frames_before_work = (uint32_t)before_work;
            batch->frames_after_work = (uint32_t)(batch->last_frame - before_last_work);
        }
    }
}

/* The plan has made room for the waits. */
static void follow_semaphores(struct queue *queue, const struct submit_call *call, uint32_t number,
                              const struct batch_view *view, struct submission *submission,
                              struct batch *batch)
{
    struct device *device = queue->family->device;
    if (submission && view->wait_semaphores)
        batch->waits = submission->waits.items + submission->waits.count;
    for (uint32_t i = 0; i < view->wait_semaphores; i++) {
        struct signaller *signaller =
            submission ? &submission->waits.items[submission->waits.count++] : NULL;
        struct open_wait *open =
            submission ? &submission->open_waits.items[submission->open_waits.count++] : NULL;
        semaphore_wait_locked(device, submit_call_semaphore(call, number, false, i), signaller,
                              open);
        if (submission && open->link)
            submission->has_open_waits = queue->has_waited_before_signal = true;
    }
    struct signaller ours = {
        SIGNALLED_BY_BATCH, (uint32_t)(queue - device->queues), {batch->submit}};
    for (uint32_t i = 0; i < view->signal_semaphores; i++)
        semaphore_signal_locked(device, submit_call_semaphore(call, number, true, i), ours);
}

static void commit(struct queue *queue, const struct submit_call *call,
                   struct submission *submission, struct host_call *host_call, uint64_t entered_ns,
                   enum passage passage)
{
    struct device *device = queue->family->device;
    struct timeline *timeline = &device->timeline;
    bool counts_frames = submission && device->settings.frame == FRAME_LABEL;
    if (counts_frames)
        count_label_frames(queue, submission);

    /* Else nothing has taken time since the driver returned, and the clock need not be read. */
    uint64_t done_ns = counts_frames || (submission && submission->added_submit)
                           ? device_now_ns(device)
                           : host_call->start_ns + host_call->duration_ns;
    uint64_t now_ns = timeline_lock_at(timeline, done_ns);
    host_call->submit = call->count > 0 ? timeline->submits + 1 : 0;
    timeline_add_host_call(timeline, host_call);
    if (submission) {
        submission->first_frame = timeline->window.frame;
        submission->own_ns =
            done_ns - lesser(entered_ns, host_call->start_ns) - host_call->duration_ns;
    }
    queue->labels.submit_calls++;
    bool has_work = false;
    for (uint32_t i = 0; i < call->count; i++) {
        struct batch *batch = submission ? &submission->batches.items[i] : &(struct batch){0};
        batch->thread = host_call->thread;
        batch->submit_ns = host_call->start_ns;
        batch->submit_end_ns = host_call->start_ns + host_call->duration_ns;
        timeline_place_batch(timeline, batch, batch->last_frame, now_ns);
        if (!submission && timeline_lose_batch(timeline, batch))
            queue->lost_batches = true;
        struct batch_view view = submit_call_view(call, i);
        follow_semaphores(queue, call, i, &view, submission, batch);
        if (view.chain)
            timeline_follow_boundary(timeline, view.chain, now_ns);
        if (passage != PASSAGE_NONE && view.command_buffers > 0)
            gate_check(device, passage, batch);
        has_work |= view.command_buffers > 0;
    }
    if (call->count > 0)
        queue_post(queue, submission);
    if (has_work)
        timeline_end_frame(timeline, FRAMES_BY_SUBMIT, now_ns);
    timeline_unlock(timeline, device);
}

VkResult submit(struct device *device, VkQueue handle, const struct submit_call *call)
{
    struct queue *queue = queue_find(device, handle);
    if (!queue)
        return submit_call_make(call, handle);

    os_lock_take(&queue->lock);
    uint64_t entered_ns = quick_clock_ns(&queue->clock) - device->origin_ns;
    enum passage passage = gate_enter(queue, handle);
    struct submit_call rewritten;
    struct submission *submission = plan_best(queue, call, entered_ns, &rewritten);
    bool has_steps = submission && submission->finish.serial;
    if (has_steps && queue->family->on_host)
        expect_host_reads(submission);
    const char *function = call->submit ? "vkQueueSubmit" : "vkQueueSubmit2";
    struct host_call host_call = host_call_begin(device, HOST_SUBMIT, function, call->count);
    VkResult result = device_check(device, submit_call_make(&rewritten, handle));
    host_call_stop(device, &host_call);

    if (result != VK_SUCCESS) {
        if (submission)
            submission_recycle(submission);
        host_call_post(device, &host_call, result);
    } else {
        if (has_steps)
            plan_was_submitted(submission, &rewritten);
        commit(queue, call, submission, &host_call, entered_ns, passage);
    }
    query_store_note_submit(&queue->family->queries, kits_next_turn(queue));
    gate_leave(device, passage);
    os_lock_release(&queue->lock);
    if (call->count > 0)
        collector_start(device);
    return result;
}
