/* What bounds a run, and why its queues were idle. Always of the whole run. */
#ifndef VKLAP_CLI_MODEL_VIEW_IDLE_H
#define VKLAP_CLI_MODEL_VIEW_IDLE_H

#include "cli/model/capture/capture.h"
#include "core/format/bound.h"

struct stall {
    char *queue, *cause;
    uint64_t idle_ns, gaps, longest_ns;
    double share; /* of its queue's idle time */
};

struct idle {
    ARRAY(struct stall) stalls; /* the busiest queue's first, and each queue's longest first */
    size_t main_count;          /* how many are the busiest queue's */
    uint64_t main_idle_ns;

    /* Each frame has a verdict, so that loading does not outvote play. With no frames, these are
     * zeros and the run is judged as a whole. */
    uint64_t frames[BOUND_COUNT], judged_frames;
    enum bound bound;
    char *advice; /* what follows from that, or NULL */
};

/* False after a printed fault. Free it either way. */
bool idle_load(struct idle *idle, const struct capture *capture);
void idle_free(struct idle *idle);

/* In words; the name itself if it is a newer layer's. */
const char *idle_explain(const char *cause);

#endif
