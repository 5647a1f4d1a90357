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

/* False after a printed fault. Free the report either way. */
static bool make_report(struct report *report, const struct capture *capture,
                        const struct report_options *options)
{
    struct view_options view = options->view;
    view.percentiles_are_optional = true;
    /* Markdown gets posted, so it has no paths. */
    view.typed_input = options->format == FORMAT_MARKDOWN ? NULL : options->input;
    return view_options_place(&view, capture) &&
           (view.by == BY_FRAME || view.by == BY_DRAW
                ? report_by_frame(report, capture, &view, options->at)
                : report_by_timer(report, capture, &view));
}

static bool show_report(struct sheet *sheet, const struct report *report,
                        const struct report_options *options)
{
    return format_is_sheet(options->format) ? print_report(sheet, report, options->format)
           : options->format == FORMAT_JSON ? write_json(report, &options->budgets)
                                            : write_rows(report, FORMAT_CSV);
}

static bool needs_counts(const budget_list *budgets)
{
    for (size_t i = 0; i < budgets->count; i++)
        if (metric_is_of_shaders(&budgets->items[i].metric))
            return true;
    return false;
}

/* `shown` is one of the runs, and is not loaded again. `view` is the report's of it, or NULL. */
static void check_budgets(struct report_options *options, const struct run_list *runs,
                          const struct capture *shown, const struct view *view)
{
    for (size_t i = 0; i < runs->paths.count; i++) {
        const char *path = runs->paths.items[i];
        bool is_shown = runs->paths.count == 1 || (shown->folder && !strcmp(path, shown->folder));
        const struct capture *other = is_shown ? NULL : run_list_load(runs, i, NULL);
        budgets_check(&options->budgets, is_shown ? shown : other, basename(path), &options->view,
                      is_shown ? view : NULL);
        capture_free(other);
    }
}

/* The budgets decide the status even if the report cannot be shown, as its fault may lie in a file
 * that they do not need. */
static int report_on(const struct capture *capture, const struct run_list *runs,
                     struct report_options *options)
{
    bool has_budgets = options->budgets.count > 0, is_sheet = format_is_sheet(options->format);
    struct sheet sheet = {stdout, options->format == FORMAT_MARKDOWN, .indent = SUMMARY_INDENT};
    struct report report = {0};
    bool was_made = make_report(&report, capture, options);
    check_budgets(options, runs, capture, was_made && report.has_timers ? &report.view : NULL);
    bool was_shown = was_made && show_report(&sheet, &report, options);
    report_free(&report);
    if (!was_shown && options->range_origin)
        log_line("the range was set at %s", options->range_origin);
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
        struct run_list runs = {0}; /* that budgets are judged on */
        bool is_ready =
            capture && (options.budgets.count == 0 ||
                        repeats_find(&runs, options.input, needs_counts(&options.budgets)));
        status = is_ready ? report_on(capture, &runs, &options) : EXIT_BAD_USAGE;
        run_list_free(&runs);
        capture_free(capture);
    }
    report_options_free(&options);
    return status;
}
