#include "cli/commands/diff/arguments.h"

#include "cli/commands/diff/diff.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/spelling.h"

#include <string.h>

#define PERCENT UINT64_C(1000000) /* in the units that percentages are read in */

static bool parse_percent(const char *text, double *fraction)
{
    static const struct unit units[] = {{"", PERCENT}, {"%", PERCENT}, {0}};
    uint64_t value;
    if (!quantity_parse(text + (*text == '+'), units, &value))
        return false;
    *fraction = (double)value / (100.0 * PERCENT);
    return true;
}

static char *set_min_change(const struct option_use *use)
{
    struct diff_options *options = use->field;
    const char *text = use->value;
    uint64_t ns = 0;
    options->min_share = 0;
    bool parsed = strchr(text, '%')
                      ? parse_percent(text, &options->min_share)
                      : strcmp(text, "0") == 0 || quantity_parse(text, duration_units, &ns);
    options->min_ns = (double)ns;
    return parsed ? NULL
                  : must_format("'%s' is not a time such as 50us, or a share such as 1%%", text);
}

static char *set_threshold(const struct option_use *use)
{
    if (parse_percent(use->value, use->field))
        return NULL;
    return must_format("'%s' is not a percentage such as 5 or 2.5%%", use->value);
}

static char *set_figure(const struct option_use *use)
{
    int index = 0;
    char *problem = option_set_word(&(struct option_use){use->option, use->value, &index});
    return problem ? problem : metric_find(diff_figure_at((size_t)index).name, use->field);
}

static char *set_by(const struct option_use *use)
{
    if (spelling_equal(use->value, view_by_names[BY_FRAME]))
        return must_strdup("frames of two runs do not pair up; use tree, name or pipeline");
    return option_set_word(use);
}

static char *add_mark(const struct option_use *use)
{
    struct diff_options *options = use->field;
    if (options->marks[NEW])
        return must_strdup("give one for both sides, or one for each");
    options->marks[options->marks[BASE] ? NEW : BASE] = use->value;
    return view_set_mark(&(struct option_use){use->option, use->value, &options->view});
}

#define AT(member) offsetof(struct diff_options, member)

static const struct command_option diff_options[] = {
    {"by", "VIEW", "tree (the default), name or pipeline", set_by, AT(view.by),
     .words = (const char *const[]){"tree", "name", "pipeline", NULL}},
    {"figure", "FIGURE",
     "Compare the mean (the default), p50, p95, p99 or cpu; or a count, such as draws, "
     "fs_invocations or flops",
     set_figure, AT(metric), .word_at = diff_figure_at},
    {"per", "UNIT",
     "Compare each frame, call or run; needed if there are no frames and the calls differ",
     option_set_word, AT(per), .words = basis_names},
    SHEET_FORMAT_OPTION(AT(format)),
    TOP_OPTION(AT(view), "Only the N largest changes"),
    {"fail-above", "PCT",
     "Exit with 1 if a timer or frame time is shown to be slower by more, and 2 if that cannot be "
     "judged",
     set_threshold, .offset = AT(threshold)},
    {"min-change", "SIZE",
     "Never fail for less than this: a time such as 50us, or a share of all GPU time (default: "
     "0.1%)",
     .set = set_min_change},
    FILTER_OPTION(AT(view), "Only names that match, in any case, with their children"),
    GROUP_OPTION(AT(view)),
    KEEP_NUMBERS_OPTION(AT(view)),
    RANGE_OPTIONS(AT(view)),
    {"mark", "NAME", "Only this mark of each run. A second is for NEW", add_mark, .repeats = true},
    DEPTH_OPTION(AT(view), "Only N levels of the tree below each queue"),
    {0},
};

const struct syntax diff_syntax = {
    .name = "diff",
    .summary = "Compare two sets of runs, or fail on a regression",
    .forms = "BASE NEW [OPTIONS]\n[INPUT] --mark NAME --mark NAME [OPTIONS]",
    .description = "Shows what changed, and what cannot be told from noise. BASE and NEW are each "
                   "a capture, or a folder in which every run is one repeat. With two marks and "
                   "one INPUT, both are of its latest run.",
    .options = diff_options,
    .operands = COMPLETE_FILES,
    .examples = "vklap run --alternate -o out -- old/game ::: new/game\n"
                "vklap diff out/base out/new\n"
                "vklap diff out/base out/new --fail-above 5 --format markdown\n"
                "vklap diff out/base out/new --figure cs_invocations --fail-above 1",
};

static int take_inputs(struct diff_options *options, int count, char **words)
{
    bool is_of_one_run = count < SIDE_COUNT && options->marks[NEW];
    if (count != SIDE_COUNT && !is_of_one_run)
        return usage_error("diff",
                           "give two inputs, BASE and NEW, and not %d: two names from 'vklap "
                           "list', or two folders of repeats, as 'vklap run --alternate' makes",
                           count);
    options->inputs[BASE] = count > 0 ? words[BASE] : NULL;
    options->inputs[NEW] = is_of_one_run ? NULL : words[NEW];
    if (!options->marks[NEW])
        options->marks[NEW] = options->marks[BASE];
    options->view.totals_only = !diff_is_of_percentile(options);
    options->view.with_shader_counts = metric_is_of_shaders(&options->metric);
    if (options->view.with_shader_counts && view_options_have_range(&options->view))
        return usage_error("diff", COUNTS_HAVE_NO_RANGE);
    if (diff_is_of_count(options) && options->min_ns > 0)
        return usage_error("diff", "--min-change: for a count, give a share such as 1%%");
    return EXIT_SUCCESS;
}

bool diff_options_parse(struct diff_options *options, int argc, char **argv, int *status)
{
    *options = diff_options_default();
    struct command_line line;
    bool parsed = command_line_parse(&line, &diff_syntax, argc, argv, options);
    *status = parsed ? take_inputs(options, line.operand_count, line.operands) : line.status;
    return parsed && *status == EXIT_SUCCESS;
}
