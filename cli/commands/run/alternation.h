/* Two commands in turn, each with a folder of its own. */
#ifndef VKLAP_CLI_COMMANDS_RUN_ALTERNATION_H
#define VKLAP_CLI_COMMANDS_RUN_ALTERNATION_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct alternation {
    char folders[2][PATH_MAX]; /* base and new, in the output folder */
};

/* Says why and returns false if a folder has earlier runs, which diff would take for repeats. */
bool alternation_begin(struct alternation *sides, const char *base_program);

/* Sends the captures of this run, counted from 0, to its side. True if that is the new one. */
bool alternation_enter(const struct alternation *sides, uint64_t run);

/* Prints the command that compares the sides. */
void alternation_suggest_diff(const struct alternation *sides);

#endif
