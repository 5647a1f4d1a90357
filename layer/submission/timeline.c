#include "layer/submission/timeline.h"

#include "core/base/order.h"
#include "layer/device/device.h"

void timeline_init(struct timeline *timeline, const struct settings *settings)
{
    os_lock_init(&timeline->lock);
    timeline->settings = settings;
    window_poll(&timeline->window, settings, 0);
    timeline->shown_state = timeline->window.state;
}

void mail_free(struct mail *mail)
{
    ARRAY_FREE(mail->frame_ends);
    ARRAY_FREE(mail->host_calls);
}

void timeline_destroy(struct timeline *timeline)
{
    mail_free(&timeline->mail);
}

bool timeline_is_near(struct timeline *timeline, uint64_t now_ns)
{
    uint64_t frame = atomic_load_explicit(&timeline->shown_frame, memory_order_relaxed);
    return !timeline_is_over(timeline) && window_is_near(timeline->settings, frame, now_ns);
}

uint64_t timeline_lock_at(struct timeline *timeline, uint64_t now_ns)
{
    os_lock_take(&timeline->lock);
    timeline->latest_ns = greater(timeline->latest_ns, now_ns);
    if (timeline->gated_calls == 0)
        window_poll(&timeline->window, timeline->settings, timeline->latest_ns);
    return timeline->latest_ns;
}

uint64_t timeline_lock(struct timeline *timeline, const struct device *device)
{
    return timeline_lock_at(timeline, device_now_ns(device));
}

void timeline_unlock(struct timeline *timeline, struct device *device)
{
    atomic_store_explicit(&timeline->shown_frame, timeline->window.frame, memory_order_relaxed);
    atomic_store_explicit(&timeline->shown_state, timeline->window.state, memory_order_relaxed);
    const struct mail *mail = &timeline->mail;
    bool has_mail = mail->first || mail->frame_ends.count || mail->host_calls.count;
    os_lock_release(&timeline->lock);
    if (has_mail)
        collector_wake(&device->collector);
}

void timeline_place_batch(struct timeline *timeline, struct batch *batch, uint64_t label_frames,
                          uint64_t now_ns)
{
    struct window *window = &timeline->window;
    batch->submit = ++timeline->submits;
    batch->first_frame = window->frame;
    batch->measured_from = window->state == WINDOW_OPEN ? window->frame : UINT64_MAX;
    batch->measured_until = UINT64_MAX;
    for (; label_frames > 0; label_frames--) {
        enum window_state before = window->state;
        timeline->frames_by = FRAMES_BY_LABEL;
        window_end_frame(window, timeline->settings, now_ns);
        if (window->state != before)
            *(window->state == WINDOW_OPEN ? &batch->measured_from : &batch->measured_until) =
                window->frame;
    }
    batch->last_frame = window->frame;
}

bool timeline_lose_batch(struct timeline *timeline, const struct batch *batch)
{
    struct mail *mail = &timeline->mail;
    if (batch->measured_from == UINT64_MAX)
        return false;
    if (mail->lost_batches++ == 0)
        mail->lost_first_frame = batch->first_frame;
    mail->lost_last_frame = batch->last_frame;
    return true;
}

void timeline_post(struct timeline *timeline, struct submission *submission)
{
    struct mail *mail = &timeline->mail;
    submission->next = NULL;
    *(mail->first ? &mail->last->next : &mail->first) = submission;
    mail->last = submission;
}

void timeline_add_host_call(struct timeline *timeline, const struct host_call *call)
{
    struct mail *mail = &timeline->mail;
    if (timeline->window.state != WINDOW_OPEN)
        return;
    if (mail->host_calls.count < MAX_LETTERS && ARRAY_PUSH(mail->host_calls, *call))
        mail->host_calls.items[mail->host_calls.count - 1].frame = timeline->window.frame;
    else
        mail->dropped_host_calls++;
}

void timeline_take_mail(struct device *device, struct mail *mail)
{
    struct timeline *timeline = &device->timeline;
    struct mail emptied = {
        .frame_ends = {mail->frame_ends.items, 0, mail->frame_ends.capacity},
        .host_calls = {mail->host_calls.items, 0, mail->host_calls.capacity},
    };
    uint64_t now_ns = timeline_lock(timeline, device);
    *mail = timeline->mail;
    mail->taken_ns = now_ns;
    timeline->mail = emptied;
    mail->window = timeline->window;
    mail->frames_by = timeline->frames_by;
    timeline_unlock(timeline, device);
}

void timeline_close(struct device *device)
{
    timeline_lock(&device->timeline, device);
    device->timeline.window.state = WINDOW_CLOSED;
    timeline_unlock(&device->timeline, device);
}
