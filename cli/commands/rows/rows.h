/* vklap rows: any row of another profiler's file, value by value. */
#ifndef VKLAP_CLI_COMMANDS_ROWS_ROWS_H
#define VKLAP_CLI_COMMANDS_ROWS_ROWS_H

#include "cli/support/syntax.h"

extern const struct syntax rows_syntax;

int rows_command(int argc, char **argv);

#endif
