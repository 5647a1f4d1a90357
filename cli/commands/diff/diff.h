/* vklap diff: what changed between two sets of runs, and a gate on it. */
#ifndef VKLAP_CLI_COMMANDS_DIFF_DIFF_H
#define VKLAP_CLI_COMMANDS_DIFF_DIFF_H

#include "cli/support/syntax.h"

extern const struct syntax diff_syntax;

int diff_command(int argc, char **argv);

#endif
