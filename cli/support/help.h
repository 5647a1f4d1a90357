/* --help, wrapped to the terminal. */
#ifndef VKLAP_CLI_SUPPORT_HELP_H
#define VKLAP_CLI_SUPPORT_HELP_H

#include "cli/support/syntax.h"

#include <stdio.h>

void help_print(const struct syntax *syntax, FILE *out);

/* Its parts, for vklap's own page, which has the commands between them. */
void help_print_opening(const struct syntax *syntax, FILE *out);
void help_print_term(struct term term, FILE *out);
void help_print_closing(const struct syntax *syntax, FILE *out);

#endif
