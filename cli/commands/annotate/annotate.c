#include "cli/commands/annotate/annotate.h"

const struct syntax annotate_syntax = {.name = "annotate",
                                       .summary = "Count the work of each line of each shader",
                                       .forms = "",
                                       .description = ""};

int annotate_command(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    return 2;
}
