#include "cli/commands/report/report.h"

#include "cli/commands/report/arguments.h"
#include "cli/commands/report/counters.h"
#include "cli/commands/report/frames.h"
#include "cli/commands/report/timers.h"
#include "cli/inputs/load.h"
#include "cli/model/capture/caveats.h"
#include "cli/model/summary/summary.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#define AT_HITCH_REACH_NS UINT64_C(30000000000)
#define AT_FRAME_REACH_NS UINT64_C(250000000)

/* `view` is NULL in a report by frame. */
struct report {
    const struct report_options *options;
    const struct capture *capture;
    struct scope scope;
    const struct view *view;
    shader_rows shaders;
    struct stalls_report stalls;
    struct capture frames_source; /* the capture, or with --at the folder of one of its hitches */
    struct view_options frame_options; /* with the range that --at chose; it owns nothing */
};

static bool write_rows(const struct report *report)
{
    const struct report_options *options = report->options;
    if (!report->view) {
        bool succeeded = frames_report(&report->frames_source, &report->scope,
                                       &report->frame_options, options->format);
        if (succeeded && options->format == FORMAT_TABLE)
            hitches_print(&report->stalls);
        return succeeded;
    }
    if (options->format == FORMAT_TABLE) {
        timers_print(report->view, &report->shaders);
        counters_print(report->capture, &options->view);
        hints_print(report->view, &report->shaders);
    } else {
        timers_write(report->view, &report->shaders, options->format, stdout);
    }
    return true;
}

static bool write_json(const struct report *report)
{
    struct records object = records_begin_object(stdout);
    summary_write_json(&object, report->capture, &report->scope, report->view);
    stalls_write_json(&object, &report->stalls);
    budgets_write_json(&object, &report->options->budgets);
    counters_write_json(&object, report->capture, &report->options->view);
    records_key(&object, report->view ? "timers" : "frames");
    bool succeeded = write_rows(report);
    records_end_output(&object);
    return succeeded;
}

static bool write_report(const struct report *report)
{
    const struct report_options *options = report->options;
    bool is_table = options->format == FORMAT_TABLE;
    if (is_table)
        summary_print(report->capture, &report->scope, report->view, &report->stalls);
    else if (report->view)
        caveat_warn_if_stale(report->capture, "timers.csv");
    if (!(options->format == FORMAT_JSON ? write_json(report) : write_rows(report)))
        return false;
    if (is_table && options->budgets.count > 0)
        putchar('\n');
    fflush(stdout);
    budgets_print(&options->budgets, is_table ? stdout : stderr);
    return true;
}

static struct range around(uint64_t ns, uint64_t reach_ns)
{
    return (struct range){true, known_less(ns, reach_ns), known_sum(ns, reach_ns)};
}

static uint64_t distance_ns(const struct hitch *hitch, uint64_t ns)
{
    return known_less(hitch->start_ns, ns) + known_less(ns, hitch->start_ns);
}

/* People recall the time of a stutter roughly, so --at takes the worst hitch nearby, unless the
 * time is exact. The list is not empty. */
static const struct hitch *choose_hitch(const hitch_list *hitches,
                                        const struct report_options *options)
{
    const struct hitch *chosen = hitches->items;
    for (size_t i = 1; options->at_is_exact && i < hitches->count; i++)
        if (distance_ns(&hitches->items[i], options->at_ns) < distance_ns(chosen, options->at_ns))
            chosen = &hitches->items[i];
    return chosen;
}

static bool find_frames(struct report *report, struct view_options options)
{
    const struct capture *capture = report->capture;
    uint64_t at_ns = report->options->at_ns;
    if (known(at_ns))
        options.time_ns = around(at_ns, AT_HITCH_REACH_NS);
    if (!stalls_load(&report->stalls, capture, &options))
        return false;
    if (known(at_ns) && report->stalls.hitches.count > 0) {
        const struct hitch *hitch = choose_hitch(&report->stalls.hitches, report->options);
        struct capture detail = hitch_capture(capture, hitch->frame);
        detail.excerpt = hitch->is_partial ? NULL : detail.folder;
        if (!hitch->lacks_detail)
            report->frames_source = detail;
        else
            free(detail.folder);
        options.time_ns.is_set = false;
        options.frames = around(hitch->frame, 1);
    } else if (known(at_ns)) {
        options.time_ns = around(at_ns, AT_FRAME_REACH_NS);
    }
    report->frame_options = options;

    /* A few slow frames say nothing of their range, so the summary is then of the whole run. */
    bool only_slowest;
    if (!frames_only_slowest(&report->frames_source, &options, &only_slowest))
        return false;
    if (only_slowest)
        options = (struct view_options){.by = BY_TREE};
    return scope_find(&report->scope, &report->frames_source, &options);
}

static bool report_on(const struct capture *capture, struct report_options *options)
{
    struct report report = {.options = options, .capture = capture, .frames_source = *capture};
    bool by_frame = options->view.by == BY_FRAME;

    /* Budgets are about timers, whatever is shown. */
    struct view_options timer_options = options->view;
    timer_options.by = by_frame ? BY_TREE : timer_options.by;
    timer_options.percentiles_are_optional = true;
    struct view view = {0};
    bool succeeded =
        (by_frame && options->budgets.count == 0) ||
        (view_build(&view, capture, &timer_options) && budgets_check(&options->budgets, &view));

    if (succeeded && by_frame) {
        succeeded = find_frames(&report, options->view);
    } else if (succeeded) {
        view_select(&view, &timer_options);
        report.scope = view.scope;
        report.view = &view;
        succeeded = shader_rows_from_capture(&report.shaders, capture) &&
                    stalls_load(&report.stalls, capture, &options->view);
    }
    succeeded = succeeded && write_report(&report);
    if (report.frames_source.folder != capture->folder)
        free(report.frames_source.folder);
    stalls_report_free(&report.stalls);
    shader_rows_free(&report.shaders);
    view_free(&view);
    return succeeded;
}

int report_command(int argc, char **argv)
{
    struct report_options options;
    int status = EXIT_SUCCESS;
    if (report_options_parse(&options, argc, argv, &status)) {
        struct capture *capture = input_load(options.input);
        if (!capture || !hitches_supply(capture, options.view.frames) ||
            !report_on(capture, &options))
            status = EXIT_BAD_USAGE;
        else if (!budgets_hold(&options.budgets))
            status = EXIT_CHECK_FAILED;
        if (capture && status == EXIT_BAD_USAGE && options.range_origin)
            log_line("the range was set at %s", options.range_origin);
        capture_free(capture);
    }
    report_options_free(&options);
    return status;
}
