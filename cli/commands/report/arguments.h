/* The command line of vklap report. */
#ifndef VKLAP_CLI_COMMANDS_REPORT_ARGUMENTS_H
#define VKLAP_CLI_COMMANDS_REPORT_ARGUMENTS_H

#include "cli/model/report/options.h"

/* False if there is nothing more to do but exit with `status`. Free the options either way. */
bool report_options_parse(struct report_options *options, int argc, char **argv, int *status);

#endif
