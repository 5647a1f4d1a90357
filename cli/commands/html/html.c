#include "cli/commands/html/html.h"

#include "cli/commands/html/pages.h"
#include "cli/foreign/import/kanata.h"
#include "cli/inputs/load.h"
#include "cli/model/report/options.h"
#include "cli/model/view/marks.h"
#include "cli/support/output.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#include <string.h>
#include <sys/stat.h>

#define DEFAULT_OUTPUT "vklap.html"

struct html_options {
    char **inputs;
    int input_count;
    const char *output, *source_folder;
    bool with_source;
    struct view_options view;
};

#define AT(member) offsetof(struct html_options, member)

static const struct command_option html_options[] = {
    {"output", "FILE", "The page (default: " DEFAULT_OUTPUT "), or - for standard output",
     option_set_text, AT(output), .letter = 'o', .completion = COMPLETE_FILES},
    GROUP_OPTION(AT(view)),
    KEEP_NUMBERS_OPTION(AT(view)),
    RANGE_OPTIONS(AT(view)),
    MARK_OPTION(AT(view)),
    {"with-source", NULL, "Put the source text of counted shaders in the page", option_set_flag,
     AT(with_source), .heading = "Shaders"},
    {"source", "DIR", "The same, and look beneath DIR for text that the capture lacks",
     option_set_text, AT(source_folder), .completion = COMPLETE_FOLDERS},
    {0},
};

const struct syntax html_syntax = {
    .name = "html",
    .summary = "Write a web page with charts and a timeline",
    .forms = "[INPUT] [OPTIONS]\nBASE NEW [OPTIONS]",
    .description = "Writes one web page that opens offline: the answer, the timers as a table and "
                   "charts, a timeline, occupancy and shader counts. INPUT is as for 'vklap "
                   "report', or a Kanata "
                   "log. With BASE and NEW, the page shows what 'vklap diff' finds.",
    .options = html_options,
    .operands = COMPLETE_FILES,
    .notes = "The [report] section of vklap.ini sets the views, and gives a default --group.",
    .examples = "vklap html\n"
                "vklap html --frames 100:109 -o stutter.html\n"
                "vklap html out/base out/new -o diff.html",
};

/* False if there is nothing more to do but exit with `status`. */
static bool parse_options(struct html_options *options, int argc, char **argv, int *status)
{
    struct command_line line;
    bool parsed = command_line_parse(&line, &html_syntax, argc, argv, options);
    options->inputs = line.operands;
    options->input_count = line.operand_count;
    *status = line.status;
    if (parsed && options->input_count > SIDE_COUNT)
        *status = usage_error("html", "give one INPUT, or BASE and NEW, and not %d inputs",
                              options->input_count);
    return parsed && *status == EXIT_SUCCESS;
}

/* A slip such as `-o run.log` must not cost the log. */
static bool may_replace(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size == 0 || page_is_ours(path))
        return true;
    log_line("%s is not a page that vklap wrote, so it is left alone; remove it or name another",
             path);
    return false;
}

static bool write_capture(struct page *page, const char *input, const struct html_options *options,
                          const struct named_views *layout)
{
    struct source_folder *folder = NULL;
    if (options->source_folder && !(folder = source_folder_open(options->source_folder)))
        return false;
    const struct source_request source = {options->with_source || folder, folder};
    const struct capture *capture = input_load(input);
    struct view_options view = options->view;
    bool succeeded = capture && view_options_place(&view, capture) &&
                     page_of_capture(page, capture, &view, layout, &source);
    capture_free(capture);
    source_folder_free(folder);
    return succeeded;
}

static bool write_data(struct page *page, const struct html_options *options,
                       const struct named_views *layout)
{
    if (options->input_count == SIDE_COUNT)
        return page_of_diff(page, options->inputs, &options->view);
    const char *input = options->input_count > 0 ? options->inputs[0] : NULL;
    if (input && kanata_is_log(input)) {
        if (!view_options_have_range(&options->view))
            return page_of_kanata(page, input);
        usage_error("html", "a Kanata log has no frames or times to choose from");
        return false;
    }
    return write_capture(page, input, options, layout);
}

static bool write_page(const struct html_options *options, const struct named_views *layout)
{
    struct outputs outputs = {.input_folder = ""}; /* may_replace has protected any input */
    FILE *file = outputs_open(&outputs, options->output);
    bool succeeded = file != NULL;
    if (file) {
        struct page page = {.file = file};
        succeeded = write_data(&page, options, layout);
        page_end(&page, succeeded);
    }
    return outputs_finish(&outputs, succeeded) && succeeded;
}

int html_command(int argc, char **argv)
{
    struct html_options options = {.output = DEFAULT_OUTPUT};
    int status = EXIT_SUCCESS;
    if (parse_options(&options, argc, argv, &status)) {
        struct report_options defaults;
        report_options_from_file(&defaults, options.input_count > 0);
        struct html_options chosen = options;
        chosen.view.keeps_numbers |= defaults.view.keeps_numbers;
        if (chosen.view.groups.count == 0)
            memcpy(&chosen.view.groups, &defaults.view.groups, sizeof chosen.view.groups);
        if (!may_replace(options.output) || !write_page(&chosen, &defaults.layout))
            status = EXIT_BAD_USAGE;
        report_options_free(&defaults);
    }
    view_options_free(&options.view);
    return status;
}
