/* The command line of vklap run. */
#ifndef VKLAP_CLI_COMMANDS_RUN_OPTIONS_H
#define VKLAP_CLI_COMMANDS_RUN_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct run_options {
    char **program;     /* in argv; NULL if there is nothing to run */
    char **new_program; /* with --alternate, the second command; else NULL */
    uint64_t repeats;
    uint64_t sensor_interval_ns; /* 0 for no samples */
    bool alternate;
    bool annotate; /* each run is made twice: timed, and then counted */
    bool stop;     /* end the program once its window is measured */
};

/* Options that are meant for the layer go straight into the environment. Returns the exit status
 * for when there is nothing to run: after --help, or a mistake. */
int run_options_parse(struct run_options *options, int argc, char **argv);

#endif
