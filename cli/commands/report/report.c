#include "cli/commands/report/report.h"

#include "cli/commands/report/arguments.h"
#include "cli/commands/report/print.h"
#include "cli/inputs/load.h"
#include "cli/inputs/repeats.h"
#include "cli/model/capture/caveats.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/model/report/json.h"
#include "cli/model/view/marks.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#include <string.h>
#include <unistd.h>

static bool print_report(struct sheet *sheet, const struct report *report, enum format format)
{
    summary_print(sheet, report);
    if (report->options.by == BY_DRAW) {
        commands_print(sheet, report);
    } else if (report->options.by == BY_FRAME) {
        if (!frames_print(sheet, report, format))
            return false;
        hitches_print(sheet, report);
    } else {
        if (capture_is_counted(report->capture) && report->view.rows.count > 0)
            shader_counts_print(sheet, &report->view);
        else
            timers_print(sheet, &report->view, &report->shaders);
        counters_print(sheet, report);
        hints_print(sheet, report);
    }
    return true;
}

static bool write_rows(const struct report *report, enum format format)
{
    if (format == FORMAT_CSV && capture_is_counted(report->capture))
        log_line(TIMES_ARE_WITHHELD);
    if (report->options.by == BY_FRAME)
        return frames_print(NULL, report, format);
    if (report->options.by == BY_DRAW) {
        commands_write(report, format);
        return true;
    }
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
    records_key(&object, report->has_timers              ? "timers"
                         : report->options.by == BY_DRAW ? "commands"
                                                         : "frames");
    bool succeeded = write_rows(report, FORMAT_JSON);
    records_end_output(&object);
    return succeeded;
}

static bool show_report(struct sheet *sheet, const struct capture *capture,
                        const struct report_options *options)
{
    struct report report = {0};
    struct view_options view = options->view;
    bool succeeded = view_options_place(&view, capture) &&
                     (view.by == BY_FRAME || view.by == BY_DRAW
                          ? report_by_frame(&report, capture, &view, options->at)
                          : report_by_timer(&report, capture, &view));
    if (succeeded)
        succeeded = format_is_sheet(options->format) ? print_report(sheet, &report, options->format)
                    : options->format == FORMAT_JSON ? write_json(&report, &options->budgets)
                                                     : write_rows(&report, FORMAT_CSV);
    report_free(&report);
    if (!succeeded && options->range_origin)
        log_line("the range was set at %s", options->range_origin);
    return succeeded;
}

/* `shown` is one of the runs, and is not loaded again. False if they cannot be listed. */
static bool check_budgets(struct report_options *options, const struct capture *shown)
{
    text_list paths = {0};
    bool needs_counts = false;
    for (size_t i = 0; i < options->budgets.count; i++)
        needs_counts |= metric_is_of_shaders(&options->budgets.items[i].metric);
    bool succeeded = repeats_find(&paths, options->input, needs_counts);
    for (size_t i = 0; succeeded && i < paths.count; i++) {
        bool is_shown =
            paths.count == 1 || (shown->folder && !strcmp(paths.items[i], shown->folder));
        const struct capture *other = is_shown ? NULL : input_load(paths.items[i]);
        budgets_check(&options->budgets, is_shown ? shown : other, basename(paths.items[i]),
                      &options->view);
        capture_free(other);
    }
    text_list_free(&paths);
    return succeeded;
}

/* The budgets decide the status even if the report cannot be shown, as its fault may lie in a file
 * that they do not need. */
static int report_on(const struct capture *capture, struct report_options *options)
{
    bool has_budgets = options->budgets.count > 0, is_sheet = format_is_sheet(options->format);
    if (has_budgets && !check_budgets(options, capture))
        return EXIT_BAD_USAGE;
    options->view.percentiles_are_optional = true;
    /* Markdown gets posted, so it has no paths. */
    options->view.typed_input = options->format == FORMAT_MARKDOWN ? NULL : options->input;
    struct sheet sheet = {stdout, options->format == FORMAT_MARKDOWN, .indent = SUMMARY_INDENT};
    bool was_shown = show_report(&sheet, capture, options);
    if (!has_budgets)
        return was_shown ? EXIT_SUCCESS : EXIT_BAD_USAGE;

    fflush(stdout);
    budgets_print(is_sheet ? &sheet : &(struct sheet){stderr, .indent = SUMMARY_INDENT},
                  &options->budgets);
    enum budget_state state = budgets_state(&options->budgets);
    /* The sheet may be going to a file, and a log should say why the job stopped. */
    for (size_t i = 0; is_sheet && !isatty(STDOUT_FILENO) && i < options->budgets.count; i++)
        if (options->budgets.items[i].state == BUDGET_UNJUDGED)
            log_line("cannot judge %s: %s", options->budgets.items[i].rule,
                     options->budgets.items[i].finding);
    return state == BUDGET_HOLDS    ? EXIT_SUCCESS
           : state == BUDGET_BROKEN ? EXIT_CHECK_FAILED
                                    : EXIT_BAD_USAGE;
}

int report_command(int argc, char **argv)
{
    struct report_options options;
    int status = EXIT_SUCCESS;
    if (report_options_parse(&options, argc, argv, &status)) {
        const struct capture *capture = input_load(options.input);
        status = capture ? report_on(capture, &options) : EXIT_BAD_USAGE;
        capture_free(capture);
    }
    report_options_free(&options);
    return status;
}
