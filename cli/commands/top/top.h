/* vklap top: a live view of a running program's timers. */
#ifndef VKLAP_CLI_COMMANDS_TOP_TOP_H
#define VKLAP_CLI_COMMANDS_TOP_TOP_H

#include "cli/support/syntax.h"

extern const struct syntax top_syntax;

int top_command(int argc, char **argv);

#endif
