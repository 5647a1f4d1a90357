/* vklap export: a capture as another tool's files. */
#ifndef VKLAP_CLI_COMMANDS_EXPORT_EXPORT_H
#define VKLAP_CLI_COMMANDS_EXPORT_EXPORT_H

#include "cli/support/syntax.h"

extern const struct syntax export_syntax;

int export_command(int argc, char **argv);

#endif
