/* vklap html: a capture, a comparison or a Kanata log as one web page. */
#ifndef VKLAP_CLI_COMMANDS_HTML_HTML_H
#define VKLAP_CLI_COMMANDS_HTML_HTML_H

#include "cli/support/syntax.h"

extern const struct syntax html_syntax;

int html_command(int argc, char **argv);

#endif
