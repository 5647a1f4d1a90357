/* The result as a table, Markdown, CSV or JSON, on stdout. */
#ifndef VKLAP_CLI_COMMANDS_VERIFY_PRINT_H
#define VKLAP_CLI_COMMANDS_VERIFY_PRINT_H

#include "cli/commands/verify/lines.h"
#include "cli/support/records.h"

void verify_print(const verification *devices, enum format format);

#endif
