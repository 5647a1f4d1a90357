/* The command line of vklap diff. */
#ifndef VKLAP_CLI_COMMANDS_DIFF_ARGUMENTS_H
#define VKLAP_CLI_COMMANDS_DIFF_ARGUMENTS_H

#include "cli/model/compare/options.h"

/* False if there is nothing more to do but exit with `status`. */
bool diff_options_parse(struct diff_options *options, int argc, char **argv, int *status);

#endif
