#include "cli/commands/peaks/peaks.h"

const struct syntax peaks_syntax = {.name = "peaks",
                                    .summary =
                                        "Measure the GPU's arithmetic rates and memory bandwidth",
                                    .forms = "",
                                    .description = ""};

int peaks_command(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    return 2;
}
