/* A comparison for people, as a table or as Markdown. */
#ifndef VKLAP_CLI_COMMANDS_DIFF_PRINT_H
#define VKLAP_CLI_COMMANDS_DIFF_PRINT_H

#include "cli/model/compare/comparison.h"

/* On stdout. */
void comparison_print(const struct comparison *comparison);

/* The gate's result, with the timers that fail it. */
void comparison_print_gate(const struct comparison *comparison, FILE *out);

#endif
