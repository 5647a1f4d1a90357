/* What --annotate does around a program's two runs: the timed one, and then the counted one. */
#ifndef VKLAP_CLI_COMMANDS_RUN_ANNOTATING_H
#define VKLAP_CLI_COMMANDS_RUN_ANNOTATING_H

#include <stdbool.h>
#include <sys/types.h>

struct annotating {
    bool saves_code;    /* false if the user asked for `shaders = count`, or gave `off` */
    off_t input_offset; /* where standard input stood before the timed run; -1 if it cannot seek */
};

/* Warns if the settings would make the two runs measure different work. */
struct annotating annotating_begin(const char *program);

/* Each sets the environment for that run. */
void annotating_enter_timed(struct annotating *annotating);
void annotating_enter_counted(const struct annotating *annotating);

/* Prints the command that shows the result. */
void annotating_suggest_command(const char *program);

#endif
