#include "layer/submission/queue_labels.h"

#include "layer/submission/frame_ends.h"
#include "layer/submission/queue.h"

/* llama.cpp begins a label for each graph and ends none. So many of one name, each inside the last
 * and with work between, are taken for that mistake and not for nesting. */
#define LEAKED_LABELS 8

static struct submission *note_label(struct queue *queue, struct event event, const char *name)
{
    struct submission *submission = submission_take(queue);
    if (!submission)
        return NULL;
    bool named =
        event.type == EVENT_QUEUE_LABEL_END || event_list_name(&submission->label, &event, name);
    if (named && ARRAY_PUSH(submission->label.events, event))
        return submission;
    submission_recycle(submission);
    return NULL;
}

/* Returns whether a frame ends here. */
static bool post_label(struct queue *queue, struct event event, const char *name)
{
    struct device *device = queue->family->device;
    struct timeline *timeline = &device->timeline;
    bool ends_frame = frame_labels_follow(&queue->labels.frames, &event);
    struct submission *submission = note_label(queue, event, name);
    timeline_lock(timeline, device);
    if (submission) {
        submission->first_frame = timeline->window.frame;
        submission->label_measured = timeline->window.state == WINDOW_OPEN;
    }
    queue_post(queue, submission);
    timeline_unlock(timeline, device);
    return ends_frame;
}

static void end_frame(struct device *device)
{
    uint64_t now_ns = timeline_lock(&device->timeline, device);
    timeline_end_frame(&device->timeline, FRAMES_BY_LABEL, now_ns);
    timeline_unlock(&device->timeline, device);
}

/* How many open labels a new one of that name shows to have been left open by mistake. */
static uint64_t count_leaked(const struct queue_labels *labels, uint64_t name_hash)
{
    uint64_t depth = labels->frames.depth, count = 0, calls = labels->submit_calls;
    for (; depth <= LABEL_MAX_DEPTH && count < depth; count++) {
        const struct open_queue_label *open = &labels->open[depth - 1 - count];
        if (open->name_hash == name_hash && open->ends_owed && count == 0)
            return 1;
        if (open->name_hash != name_hash || open->submit_calls == calls)
            break;
        calls = open->submit_calls;
    }
    return count >= LEAKED_LABELS ? count : 0;
}

static void begin_label(struct queue *queue, struct event event, const char *name)
{
    struct queue_labels *labels = &queue->labels;
    struct open_queue_label label = {hash_bytes(name, strlen(name), 0), labels->submit_calls, 0};
    bool ends_frame = false;
    for (uint64_t left = count_leaked(labels, label.name_hash);
         left > 0 && labels->frames.depth > 0; left--) {
        label.ends_owed += labels->open[labels->frames.depth - 1].ends_owed + 1;
        ends_frame |= post_label(queue, (struct event){.type = EVENT_QUEUE_LABEL_END}, NULL);
    }
    if (ends_frame)
        end_frame(queue->family->device);
    if (labels->frames.depth < LABEL_MAX_DEPTH)
        labels->open[labels->frames.depth] = label;
    post_label(queue, event, name);
}

/* The program may end those labels after all, and such an end must not close the labels around
 * them. */
static bool end_label(struct queue *queue, struct event event)
{
    struct queue_labels *labels = &queue->labels;
    uint64_t depth = labels->frames.depth;
    if (labels->ends_to_ignore > 0 && depth == labels->ignore_at_depth) {
        labels->ends_to_ignore--;
        return false;
    }
    if (depth > 0 && depth <= LABEL_MAX_DEPTH && labels->open[depth - 1].ends_owed) {
        labels->ends_to_ignore = labels->open[depth - 1].ends_owed;
        labels->ignore_at_depth = depth - 1;
    }
    return post_label(queue, event, NULL);
}

void queue_label(struct queue *queue, enum event_type type, const char *name)
{
    struct device *device = queue->family->device;
    struct event event = {.type = type};
    if (type != EVENT_QUEUE_LABEL_END && label_ends_frame(&device->settings, name))
        event.flags = EVENT_ENDS_FRAME;
    if (timeline_is_over(&device->timeline) || (type == EVENT_FRAME_MARK && !event.flags))
        return;

    os_lock_take(&queue->lock);
    if (type == EVENT_QUEUE_LABEL_BEGIN)
        begin_label(queue, event, name ? name : "");
    else if (type == EVENT_FRAME_MARK || end_label(queue, event))
        end_frame(device);
    os_lock_release(&queue->lock);
}
