#include "cli/model/view/scope.h"

#include "cli/model/capture/streams.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/model/view/marks.h"
#include "cli/model/view/timing.h"
#include "cli/support/units.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>

static bool require_file(const struct trace_folder *trace, enum stream_id id)
{
    const struct capture *capture = trace->capture;
    if (trace->has_file[id])
        return true;
    const char *state = capture_text(capture, FACT_TRACE_STATE);
    if (capture_is_imported(capture))
        log_line("ranges and frames need a vklap capture");
    else
        log_line("%s: this view needs %s, which the capture lacks%s", capture->folder,
                 stream_file_name(id),
                 !*state || spelling_equal(state, "whole")
                     ? ""
                     : "; see trace_limit_mb and output_limit_mb");
    return false;
}

/* Names the slowest hitch that has frames of the range from `first_lost` on, and the marks. */
static void point_to_kept(const struct capture *capture, const struct view_options *options,
                          uint64_t first_lost)
{
    struct range slowest = {0};
    uint64_t slowest_ns = 0;
    for (size_t i = 0; i < capture->coverage.slow_frames.count; i++) {
        const struct slow_frame *slow = &capture->coverage.slow_frames.items[i];
        struct range kept = range_around(slow->frame, 1);
        bool is_wanted = range_holds(options->time_ns, slow->start_ns) &&
                         (!options->frames.is_set || (options->frames.first <= kept.last &&
                                                      options->frames.last >= kept.first));
        if (is_wanted && slow->frame >= first_lost && slow->trace.is_whole &&
            slow_frame_ns(slow) > slowest_ns) {
            slowest = kept;
            slowest_ns = slow_frame_ns(slow);
        }
    }
    if (slowest.is_set)
        log_line("%s: the frames around a hitch are kept: --frames %" PRIu64 ":%" PRIu64
                 " shows them in report, html and export",
                 capture->folder, slowest.first, slowest.last);
    char *marks = marks_list(capture);
    if (marks)
        log_line("%s: marks are kept too, for --mark: %s", capture->folder, marks);
    free(marks);
}

static bool find_frames(struct scope *scope, const struct capture *capture,
                        const struct view_options *options, bool needs_trace)
{
    const struct trace_folder *trace = scope->trace;
    if (!require_file(trace, STREAM_FRAMES) || (needs_trace && !trace_check_end(trace)))
        return false;
    uint64_t end_frame = needs_trace ? trace->end_frame : BLANK;

    *scope = (struct scope){.trace = trace,
                            .is_all_counted = true,
                            .frames_duration_ns = BLANK,
                            .frames_gpu_active_ns = BLANK,
                            .gpu_busy_ns = BLANK,
                            .gpu_span_ns = BLANK,
                            .start_up_frame_ns = BLANK};
    struct distribution durations = {0};
    struct range usable = {0};
    uint64_t end_ns = 0;
    bool wants_more = false, trace_ends_first = false;
    struct frame_row row;
    struct stream *stream = stream_frames(trace, &row);
    while (stream_next(stream)) {
        bool is_wanted = view_options_choose(options, row.frame, row.start_ns);
        wants_more |= is_wanted && row.frame >= end_frame;
        trace_ends_first |= row.frame >= end_frame;
        if (row.frame >= end_frame)
            continue;
        range_add(&usable, row.frame);
        end_ns = known_max(end_ns, known_sum(row.start_ns, row.duration_ns));
        if (!is_wanted)
            continue;
        range_add(&scope->frames, row.frame);
        scope->frame_count++;
        scope->is_all_counted &= known(row.draws);
        if (row.frame == 0)
            scope->start_up_frame_ns = row.duration_ns;
        scope->submit_count = known_sum(scope->submit_count, row.submits);
        timing_add_call(&durations, row.duration_ns);
        if (known(row.duration_ns) && known(row.gpu_active_ns)) {
            scope->frames_duration_ns = known_sum(scope->frames_duration_ns, row.duration_ns);
            scope->frames_gpu_active_ns = known_sum(scope->frames_gpu_active_ns, row.gpu_active_ns);
        }
    }
    struct timing timing = timing_of(&durations);
    distribution_free(&durations);
    scope->frame_mean_ns = timing.mean_ns;
    scope->frame_p50_ns = timing.p50_ns;
    scope->frame_p95_ns = timing.p95_ns;
    scope->frame_p99_ns = timing.p99_ns;
    scope->frame_max_ns = timing.max_ns;
    if (!stream_close(stream))
        return false;

    const char *file = trace_ends_first ? "trace.csv" : "frames.csv";
    wants_more |= !trace->frames_are_whole && scope->frames.last == usable.last &&
                  options->frames.last != usable.last &&
                  (!options->time_ns.is_set || options->time_ns.last >= end_ns);
    scope->ends_early = !capture->coverage.is_complete && options->frames.is_set &&
                        options->frames.last < NUMBER_MAX && options->frames.last > usable.last;
    /* A run that was killed is taken for the frames that it holds. */
    scope->is_cut = wants_more && !(trace->frames_are_whole && (trace->is_whole || !needs_trace));
    if (!usable.is_set)
        log_line("%s: %s holds no whole frame", capture->folder, file);
    else if (scope->frame_count == 0)
        log_line("%s: no frame begins in that range; %s holds frames %" PRIu64 " to %" PRIu64
                 ", which end at %s",
                 capture->folder, file, usable.first, usable.last, show_duration(end_ns).text);
    else if (wants_more)
        log_line("%s: warning: %s stops after frame %" PRIu64 ", so the range does too",
                 capture->folder, file, usable.last);
    if (needs_trace && !trace->is_whole)
        point_to_kept(capture, options, end_frame);
    return scope->frame_count > 0;
}

static bool find_submits(struct scope *scope, const struct capture *capture, struct range time_ns)
{
    const struct trace_folder *trace = scope->trace;
    if (!require_file(trace, STREAM_SUBMITS) || !trace_check_end(trace))
        return false;
    scope->submit_count = 0;
    scope->gpu_busy_ns = scope->gpu_span_ns = BLANK;
    struct range submitted_ns = {0};
    struct submit_row row;
    struct stream *stream = stream_submits(trace, &row);
    while (stream_next(stream)) {
        if (!known(row.submit_ns) || row.submit >= trace->end_submit)
            continue;
        range_add(&submitted_ns, row.submit_ns);
        if (range_holds(time_ns, row.submit_ns)) {
            range_add(&scope->submits, row.submit);
            scope->submit_count++;
        }
    }
    if (!stream_close(stream))
        return false;

    bool is_cut = known(trace->end_submit);
    scope->is_cut = (is_cut || !trace->is_whole) && time_ns.last > submitted_ns.last;
    if (is_cut && !submitted_ns.is_set)
        log_line("%s: trace.csv holds no whole batch", capture->folder);
    else if (scope->submit_count == 0)
        log_line("%s: nothing was %s in that range; %s runs from %s to %s", capture->folder,
                 is_cut ? "traced" : "submitted", is_cut ? "trace.csv" : "submits.csv",
                 show_duration(submitted_ns.first).text, show_duration(submitted_ns.last).text);
    else if (scope->is_cut)
        log_line("%s: warning: trace.csv stops at %s, so the range does too", capture->folder,
                 show_duration(submitted_ns.last).text);
    return scope->submit_count > 0;
}

static bool find_start_up_frame(struct scope *scope)
{
    struct frame_row row;
    struct stream *stream = stream_frames(scope->trace, &row);
    stream_allow_short(stream);
    if (stream_next(stream) && row.frame == 0)
        scope->start_up_frame_ns = row.duration_ns;
    return stream_close(stream);
}

bool scope_find_frames(struct scope *scope, const struct capture *capture,
                       const struct view_options *options)
{
    bool is_range = options->frames.is_set || options->time_ns.is_set;
    struct view_options of_frames = {.by = is_range ? BY_FRAME : BY_TREE,
                                     .frames = options->frames,
                                     .time_ns = options->time_ns};
    return scope_find(scope, capture, &of_frames);
}

bool scope_find(struct scope *scope, const struct capture *capture,
                const struct view_options *options)
{
    *scope = (struct scope){
        .trace = coverage_trace_for(&capture->coverage, options->frames),
        .frame_count = or_zero(capture_number(capture, FACT_FRAMES)),
        .submit_count = capture_number(capture, FACT_SUBMITS),
        .frame_mean_ns = capture_number(capture, FACT_FRAME_MEAN_NS),
        .frame_p50_ns = capture_number(capture, FACT_FRAME_P50_NS),
        .frame_p95_ns = capture_number(capture, FACT_FRAME_P95_NS),
        .frame_p99_ns = capture_number(capture, FACT_FRAME_P99_NS),
        .frame_max_ns = capture_number(capture, FACT_FRAME_MAX_NS),
        .frames_duration_ns = capture_number(capture, FACT_FRAMES_DURATION_NS),
        .frames_gpu_active_ns = capture_number(capture, FACT_FRAMES_GPU_ACTIVE_NS),
        .gpu_busy_ns = capture_number(capture, FACT_GPU_BUSY_NS),
        .gpu_span_ns = capture_number(capture, FACT_GPU_SPAN_NS),
        .start_up_frame_ns = BLANK,
        .stale_frames = capture->coverage.stale_frames,
        .shed_frames = capture->coverage.shed_frames,
    };
    if (options->time_ns.is_set && capture_is_counted(capture)) {
        log_line("%s: " TIMES_ARE_WITHHELD, capture->folder);
        return false;
    }
    if (scope->frame_count == 0 && (options->frames.is_set || options->by == BY_FRAME)) {
        const char *label = spelling_after(capture_keyed_text(capture, "setting_frame"), "label:");
        if (label)
            log_line("this capture has no frames, as no label '%s' ended", label);
        else
            log_line(
                "this capture has no frames; --time picks a part of it, and the setting 'frame' "
                "can define frames for the next run");
        return false;
    }

    bool needs_trace = options->by != BY_FRAME || options->filters.count > 0;
    bool is_range = options->frames.is_set || options->time_ns.is_set;
    if (options->by == BY_FRAME && !require_file(scope->trace, STREAM_FRAMES))
        return false;
    if (!is_range && !(options->by == BY_FRAME && needs_trace))
        return scope->frame_count == 0 || find_start_up_frame(scope);
    if (needs_trace && !require_file(scope->trace, STREAM_TRACE)) {
        point_to_kept(capture, options, 0);
        return false;
    }
    if (scope->frame_count > 0)
        return find_frames(scope, capture, options, needs_trace);
    return find_submits(scope, capture, options->time_ns);
}
