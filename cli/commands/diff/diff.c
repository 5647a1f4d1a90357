#include "cli/commands/diff/diff.h"

#include "cli/commands/diff/arguments.h"
#include "cli/commands/diff/print.h"
#include "cli/inputs/load.h"
#include "cli/inputs/sides.h"
#include "cli/model/compare/json.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#include <unistd.h>

static void write_result(struct sheet *sheet, const struct comparison *comparison,
                         const struct gate *gate)
{
    if (format_is_sheet(comparison->options->format)) {
        comparison_print(sheet, comparison);
    } else if (comparison->options->format == FORMAT_CSV) {
        for (size_t i = 0; i < comparison->warnings.count; i++)
            log_line("%s", comparison->warnings.items[i]);
        comparison_write_csv(stdout, comparison);
    } else {
        struct records object = records_begin_object(stdout);
        comparison_write_fields(&object, comparison, SIZE_MAX);
        if (gate->summary)
            gate_write_json(&object, gate);
        records_end_output(&object);
    }
    fflush(stdout);
}

static int show(const struct comparison *comparison)
{
    const struct diff_options *options = comparison->options;
    bool is_sheet = format_is_sheet(options->format);
    struct sheet sheet = {is_sheet ? stdout : stderr, options->format == FORMAT_MARKDOWN,
                          .indent = DIFF_INDENT};
    struct gate gate = isnan(options->threshold) ? (struct gate){0} : gate_of(comparison);
    write_result(&sheet, comparison, &gate);
    if (gate.summary)
        gate_print(&sheet, &gate);
    int status = gate_passes(&gate)              ? EXIT_SUCCESS
                 : gate.outcome == OUTCOME_FAILS ? EXIT_CHECK_FAILED
                                                 : EXIT_BAD_USAGE;
    /* The sheet may be going to a file, and a log should say why the job stopped. */
    if (status == EXIT_BAD_USAGE && is_sheet && !isatty(STDOUT_FILENO))
        log_line("cannot judge: %s", gate.summary);
    gate_free(&gate);
    return status;
}

static int compare(const struct diff_options *options)
{
    struct comparison comparison = {.options = options};
    int status = EXIT_BAD_USAGE;
    if (comparison_read(&comparison)) {
        comparison_judge(&comparison);
        status = show(&comparison);
    }
    comparison_free(&comparison);
    return status;
}

static int compare_within_run(struct diff_options options)
{
    const struct capture *capture = input_load(options.inputs[BASE]);
    if (!capture)
        return EXIT_BAD_USAGE;
    options.inputs[BASE] = options.inputs[NEW] =
        capture_is_imported(capture) ? options.inputs[BASE] : capture->folder;
    int status = compare(&options);
    capture_free(capture);
    return status;
}

int diff_command(int argc, char **argv)
{
    struct diff_options options;
    int status = EXIT_SUCCESS;
    if (diff_options_parse(&options, argc, argv, &status))
        status = options.inputs[NEW] ? compare(&options) : compare_within_run(options);
    view_options_free(&options.view);
    return status;
}
