/* vklap mark: has a running program keep its last seconds in full detail. */
#ifndef VKLAP_CLI_COMMANDS_MARK_MARK_H
#define VKLAP_CLI_COMMANDS_MARK_MARK_H

#include "cli/support/syntax.h"

extern const struct syntax mark_syntax;

int mark_command(int argc, char **argv);

#endif
