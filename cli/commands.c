#include "cli/commands.h"

#include "cli/commands/annotate/annotate.h"
#include "cli/commands/diff/diff.h"
#include "cli/commands/doctor/doctor.h"
#include "cli/commands/export/export.h"
#include "cli/commands/html/html.h"
#include "cli/commands/list/list.h"
#include "cli/commands/mark/mark.h"
#include "cli/commands/occupancy/occupancy.h"
#include "cli/commands/peaks/peaks.h"
#include "cli/commands/report/report.h"
#include "cli/commands/rows/rows.h"
#include "cli/commands/run/run.h"
#include "cli/commands/show/show.h"
#include "cli/commands/top/top.h"
#include "cli/commands/verify/verify.h"
#include "cli/support/help.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/spelling.h"

#include <string.h>

const struct syntax vklap_syntax = {
    .summary = "Show where a Vulkan program's GPU time goes",
    .forms = "COMMAND [ARGUMENTS]\n--help\n--version",
    .description = "Shows where a Vulkan program's GPU time goes. A layer writes a capture of CSV "
                   "files as the program runs, and these commands read it.",
    .terms_heading = "Environment",
    .terms =
        (const struct term[]){
            {"VKLAP=1", "Profile any program that is started with this, with no 'vklap run'"},
            {"VKLAP_DISABLE=1", "Never load the layer"},
            {"VKLAP_KEY=VALUE", "A setting, such as VKLAP_DETAIL=draw; 'vklap help run' has all"},
            {"VKLAP_CONFIG=FILE",
             "Read settings from this file, and not from ./vklap.ini or ~/.config/vklap/vklap.ini"},
            {"NO_COLOR=1", "Print no colour"},
            {0},
        },
    .notes = "The exit status is 0, 1 for a regression or a failed check, or 2 for bad usage or "
             "input. 'vklap COMMAND --help' gives a command's options and examples.",
    .examples = "vklap run -- ./game\n"
                "vklap report\n"
                "vklap html",
};

static const struct syntax help_syntax = {
    .name = "help",
    .summary = "Show the commands, or one command's options",
    .forms = "[COMMAND]",
    .description = "Lists the commands, or does the same as 'vklap COMMAND --help'.",
    .operands = COMPLETE_COMMANDS,
    .examples = "vklap help report",
};

static int help_command(int argc, char **argv);

/* clang-format off */
const struct subcommand commands[] = {
    {&run_syntax, run_command},
    {&report_syntax, report_command},
    {&show_syntax, show_command},
    {&annotate_syntax, annotate_command},
    {&peaks_syntax, peaks_command},
    {&html_syntax, html_command},
    {&diff_syntax, diff_command},
    {&list_syntax, list_command},
    {&top_syntax, top_command},
    {&mark_syntax, mark_command},
    {&occupancy_syntax, occupancy_command},
    {&export_syntax, export_command},
    {&rows_syntax, rows_command},
    {&doctor_syntax, doctor_command},
    {&verify_syntax, verify_command},
    {&help_syntax, help_command},
    {0},
};
/* clang-format on */

void commands_print_help(FILE *out)
{
    help_print_opening(&vklap_syntax, out);
    fputs("\nCommands:\n", out);
    for (const struct subcommand *command = commands; command->syntax; command++)
        help_print_term((struct term){command->syntax->name, command->syntax->summary}, out);
    help_print_closing(&vklap_syntax, out);
}

/* NULL after saying that there is none. */
static const struct subcommand *find(const char *name)
{
    struct spelling spelling = {.typed = name};
    for (const struct subcommand *command = commands; command->syntax; command++) {
        if (strcmp(name, command->syntax->name) == 0)
            return command;
        spelling_offer(&spelling, command->syntax->name);
    }
    spelling_offer(&spelling, "--help");
    spelling_offer(&spelling, "--version");

    const char *kind = name[0] == '-' ? "option" : "command";
    if (spelling_is_close(&spelling))
        usage_error(NULL, "unknown %s '%s'; did you mean '%s'?", kind, name, spelling.nearest);
    else if (name[0] == '-')
        usage_error(NULL, "unknown option '%s'", name);
    else
        usage_error(NULL, "unknown command '%s'; 'vklap run -- PROGRAM' profiles a program", name);
    return NULL;
}

static int help_command(int argc, char **argv)
{
    struct command_line line;
    if (!command_line_parse(&line, &help_syntax, argc, argv, NULL))
        return line.status;
    if (line.operand_count == 0) {
        commands_print_help(stdout);
        return EXIT_SUCCESS;
    }
    const struct subcommand *command = find(line.operands[0]);
    if (command)
        help_print(command->syntax, stdout);
    return command ? EXIT_SUCCESS : EXIT_BAD_USAGE;
}

int commands_run(int argc, char **argv)
{
    if (strcmp(argv[0], "--version") == 0) {
        puts("vklap " VKLAP_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        return help_command(argc, argv);
    const struct subcommand *command = find(argv[0]);
    return command ? command->run(argc, argv) : EXIT_BAD_USAGE;
}
