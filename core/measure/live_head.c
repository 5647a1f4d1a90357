#include "core/measure/live.h"

#include "core/base/order.h"
#include "core/base/quantity.h"
#include "core/measure/distribution.h"

#include <string.h>

static enum bound bound_of_most(const struct recent_frame_row *frames, size_t count)
{
    size_t judged = 0;
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
        size_t votes = 0;
        for (size_t i = 0; i < count; i++)
            votes += strcmp(frames[i].bound, bound_name(bound)) == 0;
        if (2 * votes > count)
            return bound;
        judged += votes;
    }
    return 2 * judged > count ? BOUND_UNCLEAR : BOUND_COUNT;
}

static void fill_gpu(struct live_head *head, const struct recent_frame_row *frames, size_t count)
{
    uint64_t timed = 0, duration_ns = 0, busy_ns = 0, active_ns = 0;
    for (const struct recent_frame_row *frame = frames; frame < frames + count; frame++) {
        if (frame->duration_ns == BLANK || frame->gpu_busy_ns == BLANK ||
            frame->gpu_active_ns == BLANK)
            continue;
        timed++;
        duration_ns += frame->duration_ns;
        busy_ns += frame->gpu_busy_ns;
        active_ns += frame->gpu_active_ns;
    }
    /* A few frames cannot speak for the rest. */
    bool is_known = 2 * timed > count && duration_ns > 0;
    head->gpu_mean_ns = number_if(is_known, divide_rounded(busy_ns, timed));
    head->gpu_busy_pct = number_if(is_known, divide_rounded(100 * active_ns, duration_ns));
    head->bound = bound_of_most(frames, count);
}

void live_head_fill(struct live_head *head, const struct recent_frame_row *frames, size_t count)
{
    uint64_t bounded = 0, total_ns = 0, max_ns = 0;
    head->frame_count = count = LESSER(count, RECENT_FRAMES);
    head->untimed_frames = 0;
    head->last_frame = head->end_ns = BLANK;
    for (size_t i = 0; i < count; i++) {
        head->frame_ns[i] = frames[i].duration_ns;
        head->gpu_busy_ns[i] = frames[i].gpu_busy_ns;
        head->untimed_frames += frames[i].gpu_busy_ns == BLANK;
        head->last_frame = frames[i].frame;
        if (frames[i].duration_ns == BLANK)
            continue;
        bounded++;
        total_ns += frames[i].duration_ns;
        max_ns = greater(max_ns, frames[i].duration_ns);
        head->end_ns = frames[i].start_ns + frames[i].duration_ns;
    }
    head->frame_mean_ns = number_if(bounded, divide_rounded(total_ns, bounded));
    head->frame_max_ns = number_if(bounded, max_ns);
    head->fps_tenths = number_if(total_ns, divide_rounded(10 * SECOND_NS * bounded, total_ns));
    fill_gpu(head, frames, count);
}
