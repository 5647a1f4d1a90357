/* vklap run: starts a program under the layer. */
#ifndef VKLAP_CLI_COMMANDS_RUN_RUN_H
#define VKLAP_CLI_COMMANDS_RUN_RUN_H

#include "cli/support/syntax.h"

extern const struct syntax run_syntax;

/* Returns the program's exit status, or dies of the signal that the program died of. */
int run_command(int argc, char **argv);

#endif
