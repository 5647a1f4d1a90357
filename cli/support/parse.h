/* Reads a command's arguments by its syntax. A process does so once. */
#ifndef VKLAP_CLI_SUPPORT_PARSE_H
#define VKLAP_CLI_SUPPORT_PARSE_H

#include "cli/support/values.h"

/* It borrows from argv. */
struct command_line {
    char **operands; /* ends with NULL */
    int operand_count;
    bool given[SYNTAX_MAX_OPTIONS]; /* in the order of the options */
    int status;
};

/* Sets each option that is given in `target`. False after printing the help or a mistake, when
 * there is nothing more to do but exit with the line's `status`. */
bool command_line_parse(struct command_line *line, const struct syntax *syntax, int argc,
                        char **argv, void *target);

#endif
