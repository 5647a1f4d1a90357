/* vklap list: the runs in a folder. */
#ifndef VKLAP_CLI_COMMANDS_LIST_LIST_H
#define VKLAP_CLI_COMMANDS_LIST_LIST_H

#include "cli/support/syntax.h"

extern const struct syntax list_syntax;

int list_command(int argc, char **argv);

#endif
