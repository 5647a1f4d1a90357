/* The command line of vklap occupancy. */
#ifndef VKLAP_CLI_COMMANDS_OCCUPANCY_OPTIONS_H
#define VKLAP_CLI_COMMANDS_OCCUPANCY_OPTIONS_H

#include "cli/model/capture/shader_rows.h"
#include "cli/model/view/options.h"
#include "cli/support/records.h"

/* It borrows from argv. Free `view`. */
struct occupancy_options {
    const char *input;
    enum format format;
    struct view_options view; /* --filter alone */
    struct what_if what_if;
    const char *kernel;
    uint64_t top, thread, index; /* BLANK if not given */
    bool info;
    bool lists_gpus;
};

/* False if there is nothing more to do but exit with `status`. */
bool occupancy_options_parse(struct occupancy_options *options, int argc, char **argv, int *status);

#endif
