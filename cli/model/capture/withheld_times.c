#include "cli/model/capture/withheld_times.h"

#include <fnmatch.h>

static bool matches_any(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD) != 0)
        patterns++;
    return *patterns != NULL;
}

bool withholds_figure(const struct capture *capture, const char *name)
{
    static const char *const of_time[] = {"*_ns",           "bound",   "idle_cause",
                                          "frames_bound_*", "hitches", NULL};
    /* These describe the clock or the capture, or are the user's own. */
    static const char *const kept[] = {"timestamp_period_ns", "monotonic_origin_ns",
                                       "stale_since_ns", "tag_*", NULL};
    return capture_is_counted(capture) && matches_any(name, of_time) && !matches_any(name, kept);
}

bool withholds_file(const struct capture *capture, const struct file_schema *schema)
{
    return capture_is_counted(capture) && (schema == &stalls_schema || schema == &hitches_schema);
}
