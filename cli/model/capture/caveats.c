#include "cli/model/capture/caveats.h"

#include "cli/support/memory.h"
#include "cli/support/units.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <string.h>

char *caveat_unfinished(const struct capture *capture)
{
    if (capture->coverage.is_complete)
        return NULL;
    char *text = must_strdup("the end of the run may be missing: the capture was");
    uint64_t written_ns = capture_number(capture, FACT_DURATION_NS);
    if (known(written_ns))
        must_append(&text, " ", "last written at %s, and", show_duration(written_ns).text);
    must_append(&text, " ", "not completed, as after a kill, an exec, or a full or slow disk");
    uint64_t timed_frames = capture_number(capture, FACT_TIMERS_FRAMES);
    if (capture->coverage.stale_frames > 0 && !capture->coverage.timers_are_stale)
        must_append(&text, "; ",
                    "a large tree is written less often, so the timers' totals cover only the "
                    "first %s of the %s frames",
                    show_count(timed_frames).text,
                    show_count(capture_number(capture, FACT_FRAMES)).text);
    return text;
}

char *caveat_stale(const struct capture *capture)
{
    const char *names = capture_text(capture, FACT_STALE_FILES);
    if (!*names)
        return NULL;
    char *text =
        must_format("stale, %sas of %s: %s", strchr(names, ' ') ? "the oldest " : "",
                    show_duration(capture_number(capture, FACT_STALE_SINCE_NS)).text, names);
    if (capture->coverage.timers_are_stale)
        must_append(&text, "; ", "the timers cover only %s of the %s submits",
                    show_count(capture_number(capture, FACT_TIMERS_SUBMITS)).text,
                    show_count(capture_number(capture, FACT_SUBMITS)).text);
    return text;
}

void caveat_warn_if_stale(const struct capture *capture, const char *name)
{
    if (!coverage_is_stale(capture, name))
        return;
    char *text = caveat_stale(capture);
    log_line("%s: warning: %s", capture->folder, text);
    free(text);
}

char *caveat_short_timers(const struct capture *capture)
{
    if (capture->coverage.timers_are_stale)
        return must_strdup("timers.csv is stale");
    uint64_t shed = capture->coverage.shed_submits;
    return shed ? must_format("the layer fell behind, and shed the timers of %s submit%s",
                              show_count(shed).text, plural(shed))
                : NULL;
}

static void add_stopped(char **text, const char *files, const char *state)
{
    if (!*state || spelling_equal(state, "whole"))
        return;
    const char *cause = spelling_equal(state, "trace_limit")    ? "at trace_limit_mb"
                        : spelling_equal(state, "output_limit") ? "at output_limit_mb"
                        : spelling_equal(state, "write_failed") ? "when a write failed"
                        : spelling_equal(state, "shed") ? "when the layer or the disk fell behind"
                                                        : state;
    must_append(text, "; ", "%s stopped %s", files, cause);
}

char *caveat_stopped(const struct capture *capture)
{
    const char *trace = capture_text(capture, FACT_TRACE_STATE),
               *submits = capture_text(capture, FACT_SUBMITS_STATE);
    const char *frames = capture_text(capture, FACT_FRAMES_STATE);
    bool frames_stop_alike = spelling_equal(frames, trace);
    char *text = NULL;
    add_stopped(&text, frames_stop_alike ? "the trace and frames.csv" : "the trace", trace);
    if (!spelling_equal(submits, trace))
        add_stopped(&text, "submits.csv and host.csv", submits);
    if (!frames_stop_alike)
        add_stopped(&text, "frames.csv", frames);
    if (text && capture->coverage.totals_are_whole)
        must_append(&text, "; ", "the totals are whole");
    return text;
}
