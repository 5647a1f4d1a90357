#include "cli/commands/diff/diff.h"

#include "cli/commands/diff/arguments.h"
#include "cli/commands/diff/print.h"
#include "cli/inputs/sides.h"
#include "cli/model/compare/json.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

/* A gate that could not have failed must not pass. */
static int apply_gate(const struct comparison *comparison)
{
    const struct diff_options *options = comparison->options;
    const size_t *verdicts = comparison->verdicts;
    fflush(stdout);
    if (comparison->sides[BASE].runs < 2 || comparison->sides[NEW].runs < 2) {
        log_line("--fail-above needs two runs or more on each side; use 'vklap run --repeat 5'");
        return EXIT_BAD_USAGE;
    }
    if (verdicts[VERDICT_SLOWER] + verdicts[VERDICT_FASTER] + verdicts[VERDICT_NOISE] == 0) {
        log_line("--fail-above has nothing to check: no timer%s has a time on both sides",
                 options->view.filters.count > 0 ? " that --filter matches" : "");
        return EXIT_BAD_USAGE;
    }
    bool is_table = options->format == FORMAT_TABLE;
    if (is_table && !options->markdown)
        putchar('\n');
    comparison_print_gate(comparison, is_table ? stdout : stderr);
    return comparison->outcomes[OUTCOME_FAILS] > 0 ? EXIT_CHECK_FAILED : EXIT_SUCCESS;
}

static void write_result(const struct comparison *comparison)
{
    if (comparison->options->format == FORMAT_TABLE) {
        comparison_print(comparison);
    } else if (comparison->options->format == FORMAT_CSV) {
        for (size_t i = 0; i < comparison->warnings.count; i++)
            log_line("%s", comparison->warnings.items[i]);
        comparison_write_csv(stdout, comparison);
    } else {
        struct records object = records_begin_object(stdout);
        comparison_write_fields(&object, comparison, SIZE_MAX);
        records_end_output(&object);
    }
}

static int compare(const struct diff_options *options)
{
    struct comparison comparison = {.options = options};
    int status = EXIT_BAD_USAGE;
    if (comparison_read(&comparison)) {
        comparison_judge(&comparison);
        write_result(&comparison);
        status = isnan(options->threshold) ? EXIT_SUCCESS : apply_gate(&comparison);
    }
    comparison_free(&comparison);
    return status;
}

int diff_command(int argc, char **argv)
{
    struct diff_options options;
    int status = EXIT_SUCCESS;
    if (diff_options_parse(&options, argc, argv, &status))
        status = compare(&options);
    view_options_free(&options.view);
    return status;
}
