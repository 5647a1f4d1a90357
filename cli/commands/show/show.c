#include "cli/commands/show/show.h"

#include "cli/commands/show/details.h"
#include "cli/inputs/load.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"

struct show_options {
    const char *name;
    enum {
        AS_TABLE,
        AS_JSON
    } format;
};

const struct syntax show_syntax = {
    .name = "show",
    .summary = "Say what one pipeline or pass is",
    .forms = "[INPUT] --name NAME [OPTIONS]",
    .description = "Prints a pipeline's stages, specialisation, launch sizes, fixed state, "
                   "occupancy, saved code and places in the tree; or a pass's attachments with "
                   "their load and store operations. INPUT is as for 'vklap report'.",
    .options =
        (const struct command_option[]){
            {"name", "NAME", "Its name or title, part of one, its hash, or a timer's path",
             option_set_text, .offset = offsetof(struct show_options, name)},
            {"format", "FORMAT", "table (the default) or json", option_set_word,
             offsetof(struct show_options, format),
             .words = (const char *const[]){"table", "json", NULL}},
            {0}},
    .operands = COMPLETE_FILES,
    .only_operand = "INPUT",
    .examples = "vklap show --name blur\n"
                "vklap show vklap-out --name blur --format json",
};

int show_command(int argc, char **argv)
{
    struct show_options options = {0};
    struct command_line line;
    if (!command_line_parse(&line, &show_syntax, argc, argv, &options))
        return line.status;
    if (!options.name || !*options.name)
        return usage_error("show", "give --name, with a row of 'vklap report'");

    const struct capture *capture = input_load(line.operands[0]);
    struct details details = {0};
    bool succeeded = capture && subject_find(&details.subject, capture, options.name) &&
                     details_read(&details, capture);
    if (succeeded)
        (options.format == AS_JSON ? details_write_json : details_print)(&details);
    details_free(&details);
    capture_free(capture);
    return succeeded ? EXIT_SUCCESS : EXIT_BAD_USAGE;
}
