/* vklap report: a capture's GPU time, as a table, CSV or JSON, and budgets for it. */
#ifndef VKLAP_CLI_COMMANDS_REPORT_REPORT_H
#define VKLAP_CLI_COMMANDS_REPORT_REPORT_H

#include "cli/support/syntax.h"

extern const struct syntax report_syntax;

int report_command(int argc, char **argv);

#endif
