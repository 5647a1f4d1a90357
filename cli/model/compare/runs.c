/* What a comparison keeps of a run as a whole, and of its frames. */
#include "cli/model/compare/comparison.h"

#include <stdlib.h>

static void begin_side(struct comparison *comparison, enum side side, const struct capture *capture)
{
    struct side_summary *summary = &comparison->sides[side];
    summary->program = must_strdup(capture_text(capture, FACT_PROGRAM));
    summary->device = must_strdup(capture_text(capture, FACT_DEVICE));
    summary->facts = must_calloc(summary->planned_runs, sizeof *summary->facts);
    const struct diff_options *options = comparison->options;
    for (size_t i = 0; side == BASE && i < FRAME_FIGURE_COUNT; i++) {
        struct diff_row *row = &comparison->frame_time[i];
        char *name = i == FRAME_MEAN                  ? "mean"
                     : diff_is_of_percentile(options) ? (char *)options->metric.name
                                                      : "p50";
        *row = diff_row_new(comparison, &(struct timer){.path = "", .name = name, .kind = "frame"});
        char *title = must_format("frame time (%s)", name);
        row->title = comparison_keep(comparison, title);
        free(title);
        row->recurs = row->is_whole = true;
    }
}

static void add_frame_times(struct comparison *comparison, enum side side,
                            const struct scope *scope)
{
    const char *name = comparison->frame_time[FRAME_PERCENTILE].name;
    double frames = (double)scope->frame_count;
    double values[] = {
        known_real(strcmp(name, "p95") == 0   ? scope->frame_p95_ns
                   : strcmp(name, "p99") == 0 ? scope->frame_p99_ns
                                              : scope->frame_p50_ns),
        (known_real(scope->frame_mean_ns) * frames - known_real(scope->frame_max_ns)) /
            (frames - 1),
    };
    for (size_t i = 0; i < FRAME_FIGURE_COUNT; i++) {
        struct diff_row *row = &comparison->frame_time[i];
        /* The slowest frame is gone already, and a loading screen has several. */
        double beyond_median =
            i == FRAME_MEAN ? (values[i] - known_real(scope->frame_p50_ns)) * frames : 0;
        *diff_row_latest_run(comparison, row, side) = (struct run_figures){
            .ran = true,
            .value = {frames > (double)i ? values[i] : NAN, NAN, NAN},
            .start_up = {0, beyond_median, beyond_median},
        };
        if (scope->is_cut)
            row->lacks[side] = "frames.csv stops before the range does";
    }
    sample_add(&comparison->sides[side].frame_p50_ns, known_real(scope->frame_p50_ns));
}

bool comparison_begin_run(struct comparison *comparison, enum side side, const struct view *view)
{
    const struct capture *capture = view->capture;
    struct side_summary *summary = &comparison->sides[side];
    if (summary->runs == 0)
        begin_side(comparison, side, capture);
    summary->facts[summary->runs++] = (struct run_facts){
        .started_utc = must_strdup(capture_text(capture, FACT_STARTED_UTC)),
        .frames = (double)view->scope.frame_count,
        .timers_frames = (double)scope_timers_frames(&view->scope),
        .total = {NAN, NAN, NAN},
        .lacks_absent = {lacks_of_absent(view, false), lacks_of_absent(view, true)},
        .lacks_times = capture_is_counted(capture),
        .is_open_ended = !capture->coverage.is_complete && !scope_is_range(&view->scope),
    };
    sample_add(&summary->frames, (double)view->scope.frame_count);
    sample_add(&summary->timers_frames, (double)scope_timers_frames(&view->scope));
    sample_add(&summary->submits, known_real(view->scope.submit_count));

    struct scope frames = view->scope;
    if (frames.is_cut && frames.frame_count > 0 &&
        !scope_find_frames(&frames, capture, view->options))
        return false;
    add_frame_times(comparison, side, &frames);
    return comparison_add_clocks(comparison, side, view);
}
