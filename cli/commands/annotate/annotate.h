/* vklap annotate. */
#ifndef VKLAP_CLI_COMMANDS_ANNOTATE_ANNOTATE_H
#define VKLAP_CLI_COMMANDS_ANNOTATE_ANNOTATE_H

#include "cli/support/syntax.h"

extern const struct syntax annotate_syntax;

int annotate_command(int argc, char **argv);

#endif
