/* vklap doctor: whether a program would be profiled, and if not, why. */
#ifndef VKLAP_CLI_COMMANDS_DOCTOR_DOCTOR_H
#define VKLAP_CLI_COMMANDS_DOCTOR_DOCTOR_H

#include "cli/support/syntax.h"

extern const struct syntax doctor_syntax;

int doctor_command(int argc, char **argv);

#endif
