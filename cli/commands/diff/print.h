/* A comparison for people, as a table or as Markdown. */
#ifndef VKLAP_CLI_COMMANDS_DIFF_PRINT_H
#define VKLAP_CLI_COMMANDS_DIFF_PRINT_H

#include "cli/model/compare/gate.h"
#include "cli/support/sheet.h"

/* Where the text starts after a heading. */
#define DIFF_INDENT 12

void comparison_print(struct sheet *sheet, const struct comparison *comparison);

/* The gate's result, with the rows that decided it. */
void gate_print(struct sheet *sheet, const struct gate *gate);

#endif
