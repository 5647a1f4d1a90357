/* vklap show: what one pipeline or pass is. */
#ifndef VKLAP_CLI_COMMANDS_SHOW_SHOW_H
#define VKLAP_CLI_COMMANDS_SHOW_SHOW_H

#include "cli/support/syntax.h"

extern const struct syntax show_syntax;

int show_command(int argc, char **argv);

#endif
