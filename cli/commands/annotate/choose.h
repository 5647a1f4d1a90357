/* Finds the one pipeline that --name stands for. */
#ifndef VKLAP_CLI_COMMANDS_ANNOTATE_CHOOSE_H
#define VKLAP_CLI_COMMANDS_ANNOTATE_CHOOSE_H

#include "cli/model/annotation/annotation.h"

/* NULL after saying that there is none, or listing the candidates. `input` is the command's, and is
 * searched for another capture that has it. */
const struct annotated_pipeline *choose_pipeline(const struct annotation *annotation,
                                                 const char *wanted, const char *input);

/* A --name that chooses that pipeline: its title if that does, or else its hash. */
const char *name_that_chooses(const struct annotation *annotation,
                              const struct annotated_pipeline *pipeline);

#endif
