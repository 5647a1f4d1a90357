/* vklap peaks. */
#ifndef VKLAP_CLI_COMMANDS_PEAKS_PEAKS_H
#define VKLAP_CLI_COMMANDS_PEAKS_PEAKS_H

#include "cli/support/syntax.h"

extern const struct syntax peaks_syntax;

int peaks_command(int argc, char **argv);

#endif
