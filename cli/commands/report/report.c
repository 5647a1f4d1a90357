#include "cli/commands/report/report.h"

#include "cli/commands/report/arguments.h"
#include "cli/commands/report/print.h"
#include "cli/inputs/load.h"
#include "cli/model/capture/caveats.h"
#include "cli/model/report/json.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

static bool print_report(const struct report *report)
{
    summary_print(report);
    if (!report->has_timers) {
        bool succeeded = frames_print(report, FORMAT_TABLE);
        if (succeeded)
            hitches_print(report);
        return succeeded;
    }
    timers_print(&report->view, &report->shaders);
    counters_print(report);
    hints_print(report);
    return true;
}

static bool write_rows(const struct report *report, enum format format)
{
    if (!report->has_timers)
        return frames_print(report, format);
    caveat_warn_if_stale(report->capture, timers_schema.name);
    struct records records = records_begin(stdout, format);
    report_write_timer(&records, report, NULL);
    for (size_t i = 0; i < report->view.rows.count; i++)
        report_write_timer(&records, report, report->view.rows.items[i]);
    records_end(&records);
    return true;
}

static bool write_json(const struct report *report, const budget_list *budgets)
{
    struct records object = records_begin_object(stdout);
    report_write_fields(&object, report);
    budgets_write_json(&object, budgets);
    records_key(&object, report->has_timers ? "timers" : "frames");
    bool succeeded = write_rows(report, FORMAT_JSON);
    records_end_output(&object);
    return succeeded;
}

static bool write_report(const struct report *report, const struct report_options *options)
{
    bool is_table = options->format == FORMAT_TABLE;
    if (!(is_table                         ? print_report(report)
          : options->format == FORMAT_JSON ? write_json(report, &options->budgets)
                                           : write_rows(report, FORMAT_CSV)))
        return false;
    if (is_table && options->budgets.count > 0)
        putchar('\n');
    fflush(stdout);
    budgets_print(&options->budgets, is_table ? stdout : stderr);
    return true;
}

/* Budgets are about timers, whatever is shown. */
static bool check_budgets(const struct report *report, struct report_options *options)
{
    if (report->has_timers || options->budgets.count == 0)
        return budgets_check(&options->budgets, &report->view);
    struct view_options by_tree = options->view;
    by_tree.by = BY_TREE;
    struct view view;
    bool succeeded =
        view_build(&view, report->capture, &by_tree) && budgets_check(&options->budgets, &view);
    view_free(&view);
    return succeeded;
}

static bool report_on(const struct capture *capture, struct report_options *options)
{
    options->view.percentiles_are_optional = true;
    struct report report;
    bool succeeded = options->view.by == BY_FRAME
                         ? report_by_frame(&report, capture, &options->view, options->at)
                         : report_by_timer(&report, capture, &options->view);
    succeeded = succeeded && check_budgets(&report, options) && write_report(&report, options);
    report_free(&report);
    return succeeded;
}

int report_command(int argc, char **argv)
{
    struct report_options options;
    int status = EXIT_SUCCESS;
    if (report_options_parse(&options, argc, argv, &status)) {
        const struct capture *capture = input_load(options.input);
        if (!capture || !report_on(capture, &options))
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
