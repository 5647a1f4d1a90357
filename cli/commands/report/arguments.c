#include "cli/commands/report/arguments.h"

#include "cli/commands/report/report.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

const struct syntax report_syntax = {
    .name = "report",
    .summary = "Show where a capture's GPU time went",
    .forms = "[INPUT] [OPTIONS]",
    .description = "Shows where the GPU time went. INPUT is a capture, or a folder of them, whose "
                   "latest run is shown. The default is the output folder. It may also be CSV from "
                   "rocprofv3 or RCP.",
    .options = report_option_table,
    .operands = COMPLETE_FILES,
    .only_operand = "INPUT",
    .notes = "FIGURE is mean, p50, p95, p99, max or cpu, each per frame (per call for work that "
             "does not recur in frames); self, total or calls; or a column of timers.csv. The "
             "[report] section of vklap.ini gives defaults for the options.",
    .examples = "vklap report\n"
                "vklap report --by name --top 10\n"
                "vklap report --group 'Submit \\d+' --frames 60:\n"
                "vklap report --by frame --sort duration --top 5\n"
                "vklap report --budget 'shadows:p95<2ms' --budget 'frame_time:p99<16.7ms'",
};

static int check(struct report_options *options)
{
    struct view_options *view = &options->view;
    if (known(options->at.ns) && view_options_have_range(view))
        return usage_error(
            "report",
            "--at chooses the frames, so --frames and --time cannot, nor --mark and --last");
    if (known(options->at.ns) && view->by != BY_DRAW)
        view->by = BY_FRAME;
    char *problem = report_sort_problem(view->by, view->sort);
    int status = problem ? usage_error("report", "--sort: %s", problem) : EXIT_SUCCESS;
    free(problem);
    return status;
}

bool report_options_parse(struct report_options *options, int argc, char **argv, int *status)
{
    *options = (struct report_options){.at.ns = BLANK};
    struct command_line line;
    if (!command_line_parse(&line, &report_syntax, argc, argv, options)) {
        *status = line.status;
        return false;
    }
    options->input = line.operands[0];

    /* A budget must not pass for being mistyped, misplaced or unreadable, but typed ones replace
     * the file's. */
    bool has_budget = report_option_is_given(line.given, "budget");
    if (report_options_read_defaults(options, line.given, has_budget && !options->input) ||
        has_budget) {
        *status = check(options);
    } else {
        log_line("stopping, as a budget could go unchecked: mend the settings file, name another "
                 "with VKLAP_CONFIG, or give the rules with --budget");
        *status = EXIT_BAD_USAGE;
    }
    return *status == EXIT_SUCCESS;
}
