/* Each minute's slowest frames, and how each differs from a typical frame. */
#ifndef VKLAP_CLI_MODEL_VIEW_HITCHES_H
#define VKLAP_CLI_MODEL_VIEW_HITCHES_H

#include "cli/model/capture/streams.h"
#include "cli/model/view/options.h"

#define HITCH_MAX_DIFFERENCES 3

/* One thing that took longer than it does in a typical frame. */
struct difference {
    const char *kind; /* "gpu", "host" or "program" */
    char *name;       /* a timer's path, a call, or the program's own code */
    uint64_t extra_ns;
    bool is_self; /* of a timer that has children, without them */
};

struct hitch {
    uint64_t frame, start_ns, duration_ns, gpu_busy_ns, typical_ns;
    uint64_t slow_ns;                 /* the longer of its duration and its GPU time */
    const struct trace_folder *trace; /* NULL if its rows were not kept */
    enum kept_detail detail;

    /* Set by hitch_explain, with the culprit first. */
    struct difference differences[HITCH_MAX_DIFFERENCES];
    size_t difference_count;
};

typedef ARRAY(struct hitch) hitch_list;

/* Those that stand out from their minute, and that begin in both ranges; the slowest first. */
hitch_list hitches_find(const struct capture *capture, struct range frames, struct range time_ns);
void hitches_free(hitch_list *hitches);

/* False after a printed fault. */
bool hitch_explain(struct hitch *hitch, const struct capture *capture);

/* The caller frees it. */
char *difference_describe(const struct difference *difference);

/* Why its differences may not be all, or NULL. */
const char *hitch_caveat(const struct hitch *hitch);

#endif
