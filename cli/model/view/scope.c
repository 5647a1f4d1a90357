#include "cli/model/view/scope.h"

#include "cli/model/capture/streams.h"
#include "cli/model/view/hitches.h"
#include "cli/model/view/timing.h"
#include "cli/support/units.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>

static bool is_whole(const struct capture *capture, enum text_fact fact)
{
    const char *state = capture_text(capture, fact);
    return capture->excerpt || !*state || strcasecmp(state, "whole") == 0;
}

/* A hard reset, or a copy made while the program ran, can leave a file short. */
static bool ends_early(const struct capture *capture, enum stream_id id)
{
    return !capture_is_complete(capture) && stream_is_short(capture, id);
}

bool trace_is_whole(const struct capture *capture)
{
    bool whole = capture_has_file(capture, "trace.csv") && is_whole(capture, FACT_TRACE_STATE);
    for (enum stream_id id = 0; whole && id < STREAM_COUNT; id++)
        whole = !ends_early(capture, id);
    return whole;
}

bool frames_are_whole(const struct capture *capture)
{
    return capture_has_file(capture, "frames.csv") && is_whole(capture, FACT_FRAMES_STATE) &&
           !ends_early(capture, STREAM_FRAMES);
}

static bool require_file(const struct capture *capture, const char *name)
{
    if (capture_has_file(capture, name))
        return true;
    if (capture->folder)
        log_line("%s: this view needs %s, which the capture lacks%s", capture->folder, name,
                 is_whole(capture, FACT_TRACE_STATE) ? ""
                                                     : "; see trace_limit_mb and output_limit_mb");
    else
        log_line("ranges and frames need a vklap capture");
    return false;
}

void range_add(struct range *range, uint64_t value)
{
    if (!range->is_set)
        *range = (struct range){true, value, value};
    range->first = known_min(range->first, value);
    range->last = known_max(range->last, value);
}

bool scope_recorded_frames(const struct capture *capture, struct range *frames, bool may_be_short)
{
    *frames = (struct range){0};
    struct frame_row row;
    struct stream *stream = stream_frames(capture, &row);
    if (may_be_short)
        stream_allow_short(stream);
    while (stream_next(stream))
        range_add(frames, row.frame);
    return stream_close(stream);
}

/* submits.csv has the trace's batches in the same order. In a complete capture the two stop
 * together, unless the trace alone was stopped. In any other, each file may end anywhere, and the
 * trace's last batch may be cut. */
bool trace_find_end(const struct capture *capture, struct trace_end *end)
{
    *end = (struct trace_end){BLANK, BLANK};
    const char *trace_state = capture_text(capture, FACT_TRACE_STATE),
               *submits_state = capture_text(capture, FACT_SUBMITS_STATE);
    bool stop_together = !*submits_state || (spelling_equal(submits_state, trace_state) &&
                                             !spelling_equal(trace_state, "shed"));
    bool is_settled =
        capture->excerpt || !capture->growing || (capture_is_complete(capture) && stop_together);
    bool whole = trace_is_whole(capture);
    if (whole && is_settled)
        return true;

    /* A whole trace has at least what capture.csv counts. */
    uint64_t sure_submits = whole ? or_zero(capture_number(capture, FACT_SUBMITS)) : 0;
    uint64_t last_submit = is_settled ? BLANK : stream_last_traced_submit(capture);
    bool is_past_end = !is_settled && !known(last_submit);
    uint64_t last_frame = 0;
    struct submit_row row;
    struct stream *stream = stream_submits(capture, &row);
    for (uint64_t rows = 0; stream_next(stream); rows++) {
        last_frame = known_max(last_frame, row.frame);
        is_past_end |= row.submit == last_submit;
        if (is_past_end && rows >= sure_submits)
            *end = (struct trace_end){known_min(end->frame, row.frame),
                                      known_min(end->submit, row.submit)};
    }
    end->frame = known_min(end->frame, last_frame);

    struct range frames = {0};
    if (!stream_close(stream) || (whole && !scope_recorded_frames(capture, &frames, false)))
        return false;
    if (frames.is_set)
        end->frame =
            known_max(end->frame, known_sum(frames.first, capture_number(capture, FACT_FRAMES)));
    return true;
}

/* Names the slowest hitch that has frames of the range from `first_lost` on. */
static bool point_to_hitch(const struct capture *capture, const struct view_options *options,
                           uint64_t first_lost)
{
    struct range slowest = {0};
    uint64_t slowest_ns = 0;
    struct hitch_row row;
    struct stream *stream = stream_hitches(capture, &row);
    while (stream_next(stream)) {
        struct range kept = {true, known_less(row.frame, 1), row.frame + 1};
        uint64_t slow_ns = or_zero(known_max(row.duration_ns, row.gpu_busy_ns));
        bool is_wanted = range_holds(options->time_ns, row.start_ns) &&
                         (!options->frames.is_set || (options->frames.first <= kept.last &&
                                                      options->frames.last >= kept.first));
        if (is_wanted && row.frame >= first_lost && spelling_equal(row.detail, "whole") &&
            slow_ns > slowest_ns && hitch_has_folder(capture, row.frame)) {
            slowest = kept;
            slowest_ns = slow_ns;
        }
    }
    if (slowest.is_set)
        log_line("%s: the frames around a hitch are kept: --frames %" PRIu64 ":%" PRIu64
                 " shows them in report, html and export",
                 capture->folder, slowest.first, slowest.last);
    return stream_close(stream);
}

static bool find_frames(struct scope *scope, const struct capture *capture,
                        const struct view_options *options, bool needs_trace)
{
    struct trace_end end = {BLANK, BLANK};
    if (!require_file(capture, "frames.csv") || (needs_trace && !trace_find_end(capture, &end)))
        return false;

    *scope = (struct scope){.frames_duration_ns = BLANK,
                            .frames_gpu_active_ns = BLANK,
                            .gpu_busy_ns = BLANK,
                            .gpu_span_ns = BLANK,
                            .start_up_frame_ns = BLANK};
    struct distribution durations = {0};
    struct range usable = {0};
    uint64_t end_ns = 0;
    bool wants_more = false, trace_ends_first = false;
    struct frame_row row;
    struct stream *stream = stream_frames(capture, &row);
    while (stream_next(stream)) {
        bool is_wanted =
            range_holds(options->frames, row.frame) && range_holds(options->time_ns, row.start_ns);
        wants_more |= is_wanted && row.frame >= end.frame;
        trace_ends_first |= row.frame >= end.frame;
        if (row.frame >= end.frame)
            continue;
        range_add(&usable, row.frame);
        end_ns = known_max(end_ns, known_sum(row.start_ns, row.duration_ns));
        if (!is_wanted)
            continue;
        range_add(&scope->frames, row.frame);
        scope->frame_count++;
        if (row.frame == 0)
            scope->start_up_frame_ns = row.duration_ns;
        scope->submit_count = known_sum(scope->submit_count, row.submits);
        timing_add_run(&durations, row.duration_ns);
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
    wants_more |= !frames_are_whole(capture) && scope->frames.last == usable.last &&
                  options->frames.last != usable.last;
    if (!usable.is_set)
        log_line("%s: %s holds no whole frame", capture->folder, file);
    else if (scope->frame_count == 0)
        log_line("%s: no frame begins in that range; %s holds frames %" PRIu64 " to %" PRIu64
                 ", which end at %s",
                 capture->folder, file, usable.first, usable.last, show_duration(end_ns).text);
    else if (wants_more)
        log_line("%s: warning: %s stops after frame %" PRIu64 ", so the range does too",
                 capture->folder, file, usable.last);
    if (needs_trace && !trace_is_whole(capture) && !point_to_hitch(capture, options, end.frame))
        return false;
    return scope->frame_count > 0;
}

static bool find_submits(struct scope *scope, const struct capture *capture, struct range time_ns)
{
    struct trace_end end;
    if (!require_file(capture, "submits.csv") || !trace_find_end(capture, &end))
        return false;
    scope->submit_count = 0;
    scope->gpu_busy_ns = scope->gpu_span_ns = BLANK;
    struct range submitted_ns = {0};
    struct submit_row row;
    struct stream *stream = stream_submits(capture, &row);
    while (stream_next(stream)) {
        if (!known(row.submit_ns) || row.submit >= end.submit)
            continue;
        range_add(&submitted_ns, row.submit_ns);
        if (range_holds(time_ns, row.submit_ns)) {
            range_add(&scope->submits, row.submit);
            scope->submit_count++;
        }
    }
    if (!stream_close(stream))
        return false;

    bool is_cut = known(end.submit);
    if (is_cut && !submitted_ns.is_set)
        log_line("%s: trace.csv holds no whole batch", capture->folder);
    else if (scope->submit_count == 0)
        log_line("%s: nothing was %s in that range; %s runs from %s to %s", capture->folder,
                 is_cut ? "traced" : "submitted", is_cut ? "trace.csv" : "submits.csv",
                 show_duration(submitted_ns.first).text, show_duration(submitted_ns.last).text);
    else if ((is_cut || !trace_is_whole(capture)) && time_ns.last > submitted_ns.last)
        log_line("%s: warning: trace.csv stops at %s, so the range does too", capture->folder,
                 show_duration(submitted_ns.last).text);
    return scope->submit_count > 0;
}

static bool find_start_up_frame(struct scope *scope, const struct capture *capture)
{
    struct frame_row row;
    struct stream *stream = stream_frames(capture, &row);
    stream_allow_short(stream);
    if (stream_next(stream) && row.frame == 0)
        scope->start_up_frame_ns = row.duration_ns;
    return stream_close(stream);
}

bool scope_find(struct scope *scope, const struct capture *capture,
                const struct view_options *options)
{
    *scope = (struct scope){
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
        .shed_frames = or_zero(capture_number(capture, FACT_TIMERS_SHED_FRAMES)),
    };
    scope->stale_frames =
        scope->frame_count -
        known_min(capture_number(capture, FACT_TIMERS_FRAMES), scope->frame_count);
    if (scope->frame_count == 0 && (options->frames.is_set || options->by == BY_FRAME)) {
        log_line("this capture has no frames; --time picks a part of it, and the setting 'frame' "
                 "can define frames for the next run");
        return false;
    }

    bool needs_trace = options->by != BY_FRAME || options->filters.count > 0;
    bool is_range = options->frames.is_set || options->time_ns.is_set;
    if (options->by == BY_FRAME && !require_file(capture, "frames.csv"))
        return false;
    if (!is_range && !(options->by == BY_FRAME && needs_trace))
        return scope->frame_count == 0 || find_start_up_frame(scope, capture);
    if (needs_trace && !require_file(capture, "trace.csv")) {
        point_to_hitch(capture, options, 0);
        return false;
    }
    if (scope->frame_count > 0)
        return find_frames(scope, capture, options, needs_trace);
    return find_submits(scope, capture, options->time_ns);
}
