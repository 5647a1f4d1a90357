/* vklap's commands. */
#ifndef VKLAP_CLI_COMMANDS_H
#define VKLAP_CLI_COMMANDS_H

#include "cli/support/syntax.h"

#include <stdio.h>

struct subcommand {
    const struct syntax *syntax; /* NULL ends the list */

    /* Gets the arguments from its own name on, and returns the exit status. */
    int (*run)(int argc, char **argv);
};

extern const struct subcommand commands[];

/* Of vklap itself. */
extern const struct syntax vklap_syntax;

/* Runs the command that argv[0] names, or says which one was meant. */
int commands_run(int argc, char **argv);

void commands_print_help(FILE *out);

#endif
