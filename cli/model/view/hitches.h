/* The frames that were slower than hitch_above allows, and what made each slow. */
#ifndef VKLAP_CLI_MODEL_VIEW_HITCHES_H
#define VKLAP_CLI_MODEL_VIEW_HITCHES_H

#include "cli/model/capture/streams.h"
#include "cli/model/view/options.h"
#include "core/measure/blame.h"

/* One thing that took longer than it does in a typical frame. */
struct hitch_cause {
    const char *kind; /* "gpu", "host" or "program" */
    char *name;       /* a timer's path, a call, or the program's own code */
    char *title;      /* the same for people */
    struct culprit culprit;
};

struct hitch {
    uint64_t frame, start_ns, duration_ns, gpu_busy_ns, typical_ns;
    uint64_t slow_ns;                 /* the longer of its duration and its GPU time */
    const struct trace_folder *trace; /* the folder of its own, or NULL */

    /* Set by hitches_explain. The causes and what is unexplained add up to the excess. */
    enum kept_detail detail;
    bool has_untimed_work; /* which may be what it waited for, so no wait is blamed */
    struct hitch_cause causes[HITCH_MAX_CAUSES]; /* the largest first */
    size_t cause_count;
    uint64_t unexplained_ns;
};

typedef ARRAY(struct hitch) hitch_list;

/* Those that begin in both ranges, the slowest first. `*unlisted` gets how many more the whole run
 * had, which the layer counted but had no room to list. False after a printed fault. */
bool hitches_find(hitch_list *hitches, uint64_t *unlisted, const struct capture *capture,
                  struct range frames, struct range time_ns);
void hitches_free(hitch_list *hitches);
void hitch_cause_free(struct hitch_cause *cause);

/* Finds the causes of all of them in one reading. Timers are gathered as the options say. False
 * after a printed fault. */
bool hitches_explain(struct hitch *hitches, size_t count, const struct capture *capture,
                     const struct view_options *options);

static inline uint64_t hitch_excess_ns(const struct hitch *hitch)
{
    return known_less(hitch->slow_ns, hitch->typical_ns);
}

/* The caller frees it. */
char *hitch_cause_describe(const struct hitch_cause *cause);

/* Why its causes may not be all, or NULL. */
const char *hitch_caveat(const struct hitch *hitch);

#endif
