/* vklap verify. */
#ifndef VKLAP_CLI_COMMANDS_VERIFY_VERIFY_H
#define VKLAP_CLI_COMMANDS_VERIFY_VERIFY_H

#include "cli/support/syntax.h"

extern const struct syntax verify_syntax;

int verify_command(int argc, char **argv);

#endif
