/* vklap occupancy: what limits each shader, and what would raise it. */
#ifndef VKLAP_CLI_COMMANDS_OCCUPANCY_OCCUPANCY_H
#define VKLAP_CLI_COMMANDS_OCCUPANCY_OCCUPANCY_H

#include "cli/support/syntax.h"

extern const struct syntax occupancy_syntax;

/* `vklap occupancy`. Returns the exit status. */
int occupancy_command(int argc, char **argv);

#endif
