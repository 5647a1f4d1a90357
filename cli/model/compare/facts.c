/* Warns when unlike things are compared, or are taken for repeats. */
#include "cli/model/compare/comparison.h"

#include "cli/model/capture/withheld_times.h"

#include <fnmatch.h>
#include <string.h>

static const char *const conditions[] = {
    "program",      "device",        "driver",    "driver_info",
    "frame_source", "vklap_version", "setting_*", NULL};

/* These change how much is measured or kept, and not what a frame or a call costs. */
static const char *const harmless[] = {
    "setting_frames",      "setting_duration", "setting_*_limit_mb",  "setting_log",
    "setting_hitch_above", "setting_mark_*",   "setting_overlay_key", NULL};

static bool is_among(const char *key, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, key, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

static void check_fact(struct comparison *comparison, enum side side, const char *key,
                       const struct capture *run, const struct capture *const first[SIDE_COUNT])
{
    bool is_condition = is_among(key, conditions) && !is_among(key, harmless);
    if (!is_condition && fnmatch("tag_*", key, 0) != 0)
        return;
    const char *own = capture_keyed_text(run, key), *sibling = capture_keyed_text(first[side], key);
    const char *base = capture_keyed_text(first[BASE], key);
    if (strcmp(own, sibling) != 0)
        comparison_warn(comparison, key, "the %s runs differ in %s: '%s' and '%s'",
                        side_names[side], key, sibling, own);
    else if (is_condition && *own && *base && strcmp(own, base) != 0)
        comparison_warn(comparison, key, "%s differs: '%s' in base, '%s' in new", key, base, own);
}

void comparison_check_facts(struct comparison *comparison, enum side side,
                            const struct capture *run,
                            const struct capture *const first[SIDE_COUNT])
{
    for (size_t i = 0; i < run->facts.count; i++)
        check_fact(comparison, side, run->facts.items[i].key, run, first);
    for (size_t i = 0; i < first[side]->facts.count; i++)
        check_fact(comparison, side, first[side]->facts.items[i].key, run, first);
    if (capture_is_counted(run) && !diff_is_of_count(comparison->options))
        comparison_warn(comparison, TIMES_ARE_WITHHELD,
                        "in %s, " TIMES_ARE_WITHHELD ", and --figure flops compares counts",
                        side_names[side]);
    if (!run->coverage.is_complete && !comparison->options->marks[side])
        comparison_warn(comparison, side_names[side], "%s is of a running or killed program",
                        basename(run->folder));
}
