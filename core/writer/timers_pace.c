#include "core/writer/timers_pace.h"

#include "core/base/quantity.h"

#define SMALL_TREE_TIMERS 1000
#define TIMERS_PER_FURTHER_SECOND 500

/* timers.csv covers at least one in this many frames, so that start-up never stands for a run. */
#define LEAST_SHARE_OF_FRAMES 4

bool timers_pace_step(struct timers_pace *pace, const struct measurements *measurements,
                      uint64_t now_ns, bool is_needed)
{
    const struct timer_tree *tree = &measurements->tree;
    uint64_t frames = measurements->frames.count;
    /* With no new frame, the program may be stuck or
     * have none, and then timers.csv is all there is to watch. */
    bool is_due = is_needed || tree->count <= SMALL_TREE_TIMERS ||
                  tree->changes != pace->tree_changes || frames == pace->frames_seen ||
                  frames > LEAST_SHARE_OF_FRAMES * pace->frames ||
                  (now_ns - pace->taken_ns) / SECOND_NS >
                      (tree->count - SMALL_TREE_TIMERS) / TIMERS_PER_FURTHER_SECOND;
    if (is_due)
        *pace = (struct timers_pace){
            .taken_ns = now_ns, .frames = frames, .tree_changes = tree->changes};
    pace->frames_seen = frames;
    pace->is_behind = !is_due;
    return is_due;
}
