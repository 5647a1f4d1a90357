/* Tells which frames are hitches. The layer and the command both use it, so they agree.
 *
 * A frame is judged against the median of those around it, so that a heavier scene is no hitch. Its
 * verdict therefore comes HITCH_REACH_FRAMES frames late. Start-up is no hitch: that is frame
 * 0, and the slow frames that follow it directly.
 *
 * A finder owns no memory and may be copied. It belongs to one thread. */
#ifndef VKLAP_CORE_MEASURE_HITCH_FINDER_H
#define VKLAP_CORE_MEASURE_HITCH_FINDER_H

#include "core/format/schema.h"
#include "core/settings/settings.h"

#define HITCH_REACH_FRAMES 64
#define HITCH_WINDOW_FRAMES (2 * HITCH_REACH_FRAMES + 1)
/* How many frames later a program may wait for a frame's GPU work. */
#define HITCH_FRAMES_IN_FLIGHT 3

struct paced_frame {
    uint64_t frame, start_ns, duration_ns;
    uint64_t gpu_busy_ns; /* or BLANK */
    uint64_t typical_ns;  /* set for a hitch */
};

/* Set `above`, and leave the rest zero. */
struct hitch_finder {
    struct time_limit above;
    struct paced_frame frames[HITCH_WINDOW_FRAMES]; /* a ring */
    uint64_t sorted_ns[HITCH_WINDOW_FRAMES];        /* of those from `oldest` to `added` */
    uint64_t oldest, judged, added;                 /* counts of frames */
    uint64_t start_up_frames, start_up_gpu_ns;
};

/* The longer of a frame's duration and its GPU time. */
static inline uint64_t paced_frame_ns(const struct paced_frame *frame)
{
    bool is_gpu = frame->gpu_busy_ns != BLANK && frame->gpu_busy_ns > frame->duration_ns;
    return is_gpu ? frame->gpu_busy_ns : frame->duration_ns;
}

bool time_limit_is_passed(struct time_limit limit, uint64_t ns, uint64_t typical_ns);

/* Takes the frames in order. True if an earlier one has proved to be a hitch. */
bool hitch_finder_add(struct hitch_finder *finder, const struct paced_frame *frame,
                      struct paced_frame *hitch);

/* After the last frame, gives the remaining hitches one by one. */
bool hitch_finder_drain(struct hitch_finder *finder, struct paced_frame *hitch);

#endif
