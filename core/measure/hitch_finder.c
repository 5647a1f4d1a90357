#include "core/measure/hitch_finder.h"

#include <string.h>

/* Start-up ends at the first frame that is near to typical, whatever hitch_above says. */
static const struct time_limit start_up_limit = {.thousandths = 1500};

bool time_limit_is_passed(struct time_limit limit, uint64_t ns, uint64_t typical_ns)
{
    if (ns == BLANK)
        return false;
    return limit.ns ? ns > limit.ns
                    : 1000 * (double)ns > (double)limit.thousandths * (double)typical_ns;
}

static struct paced_frame *frame_at(struct hitch_finder *finder, uint64_t index)
{
    return &finder->frames[index % HITCH_WINDOW_FRAMES];
}

static size_t window_count(const struct hitch_finder *finder)
{
    return (size_t)(finder->added - finder->oldest);
}

/* The first place in `sorted_ns` that is not below the time. */
static size_t find_place(const struct hitch_finder *finder, uint64_t ns)
{
    size_t low = 0, high = window_count(finder);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (finder->sorted_ns[middle] < ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void forget_oldest(struct hitch_finder *finder)
{
    size_t place = find_place(finder, paced_frame_ns(frame_at(finder, finder->oldest)));
    finder->oldest++;
    memmove(&finder->sorted_ns[place], &finder->sorted_ns[place + 1],
            (window_count(finder) - place) * sizeof(uint64_t));
}

static bool is_start_up(struct hitch_finder *finder, const struct paced_frame *frame)
{
    uint64_t ns = paced_frame_ns(frame);
    bool is_slow = time_limit_is_passed(start_up_limit, ns, frame->typical_ns);
    if (frame->frame != finder->start_up_frames) {
        /* With frames in flight, one of the next frames waits for start-up's GPU work. */
        bool waits = is_slow && frame->frame < finder->start_up_frames + HITCH_FRAMES_IN_FLIGHT &&
                     ns <= finder->start_up_gpu_ns + frame->typical_ns;
        finder->start_up_gpu_ns = waits ? 0 : finder->start_up_gpu_ns;
        return waits;
    }
    finder->start_up_frames += is_slow;
    if (is_slow && frame->gpu_busy_ns != BLANK)
        finder->start_up_gpu_ns += frame->gpu_busy_ns;
    return is_slow || frame->frame == 0;
}

static bool judge_next(struct hitch_finder *finder, struct paced_frame *hitch)
{
    uint64_t index = finder->judged++;
    *hitch = *frame_at(finder, index);
    hitch->typical_ns = finder->sorted_ns[(window_count(finder) - 1) / 2];
    return !is_start_up(finder, hitch) &&
           time_limit_is_passed(finder->above, paced_frame_ns(hitch), hitch->typical_ns);
}

bool hitch_finder_add(struct hitch_finder *finder, const struct paced_frame *frame,
                      struct paced_frame *hitch)
{
    if (window_count(finder) == HITCH_WINDOW_FRAMES)
        forget_oldest(finder);
    size_t place = find_place(finder, paced_frame_ns(frame));
    memmove(&finder->sorted_ns[place + 1], &finder->sorted_ns[place],
            (window_count(finder) - place) * sizeof(uint64_t));
    finder->sorted_ns[place] = paced_frame_ns(frame);
    *frame_at(finder, finder->added++) = *frame;
    return finder->added - finder->judged > HITCH_REACH_FRAMES && judge_next(finder, hitch);
}

bool hitch_finder_drain(struct hitch_finder *finder, struct paced_frame *hitch)
{
    while (finder->judged < finder->added) {
        if (finder->judged - finder->oldest > HITCH_REACH_FRAMES)
            forget_oldest(finder);
        if (judge_next(finder, hitch))
            return true;
    }
    return false;
}
