/* The order of things on one device: it numbers batches and frames as they are submitted, keeps the
 * measuring window, and holds the collector's mail.
 *
 * One lock guards it, which is held for moments and never across a call to the driver. A queue's
 * lock is taken first. */
#ifndef VKLAP_LAYER_SUBMISSION_TIMELINE_H
#define VKLAP_LAYER_SUBMISSION_TIMELINE_H

#include "core/base/os/thread.h"
#include "core/measure/window.h"
#include "layer/submission/submission.h"

#define MAX_RIVAL_SWAPCHAINS 8
#define MAX_LETTERS 65536 /* of each kind, between two visits of the collector */

enum frames_by {
    FRAMES_BY_NOTHING,
    FRAMES_BY_PRESENT,
    FRAMES_BY_BOUNDARY,
    FRAMES_BY_SUBMIT,
    FRAMES_BY_LABEL,
};

struct frame_end {
    uint64_t frame, end_ns;
};

struct mail {
    struct submission *first, *last;
    ARRAY(struct frame_end) frame_ends;
    ARRAY(struct host_call) host_calls;
    uint64_t dropped_host_calls;
    uint64_t lost_batches, lost_first_frame, lost_last_frame;

    /* As they were when the mail was taken. */
    uint64_t taken_ns;
    struct window window;
    enum frames_by frames_by;
};

struct timeline {
    struct os_lock lock;
    const struct settings *settings;
    struct window window;
    _Atomic uint64_t shown_frame; /* copies, for those who take no lock */
    _Atomic enum window_state shown_state;
    uint64_t submits;
    uint64_t latest_ns;
    unsigned gated_calls; /* in progress; see layer/counting/gate.h */
    enum frames_by frames_by;
    VkSwapchainKHR swapchain; /* the one whose presents end frames */
    VkSwapchainKHR rivals[MAX_RIVAL_SWAPCHAINS];
    size_t rival_count;
    struct mail mail;
};

void timeline_init(struct timeline *timeline, const struct settings *settings);
void timeline_destroy(struct timeline *timeline);
void mail_free(struct mail *mail);

/* These three take no lock. */
static inline bool timeline_is_over(struct timeline *timeline)
{
    return atomic_load_explicit(&timeline->shown_state, memory_order_relaxed) == WINDOW_CLOSED;
}

static inline bool timeline_is_open(struct timeline *timeline)
{
    return atomic_load_explicit(&timeline->shown_state, memory_order_relaxed) == WINDOW_OPEN;
}

/* Whether the window is open, or may open soon. */
bool timeline_is_near(struct timeline *timeline, uint64_t now_ns);

/* Returns the time. */
uint64_t timeline_lock(struct timeline *timeline, const struct device *device);

/* The same for a caller who has just read the time. The timeline's own never goes back. */
uint64_t timeline_lock_at(struct timeline *timeline, uint64_t now_ns);

/* Wakes the collector if there is mail. */
void timeline_unlock(struct timeline *timeline, struct device *device);

/* The functions from here to the next comment need the lock. */

/* Numbers the batch and gives it its frames. Labels in it end `label_frames` of them. */
void timeline_place_batch(struct timeline *timeline, struct batch *batch, uint64_t label_frames,
                          uint64_t now_ns);
/* False if it was not to be measured anyway. */
bool timeline_lose_batch(struct timeline *timeline, const struct batch *batch);
void timeline_post(struct timeline *timeline, struct submission *submission);
void timeline_add_host_call(struct timeline *timeline, const struct host_call *call);

/* These take the lock themselves. */

/* Exchanges the mail for `mail`, which has been read. */
void timeline_take_mail(struct device *device, struct mail *mail);

/* Ends the measuring for good. */
void timeline_close(struct device *device);

#endif
