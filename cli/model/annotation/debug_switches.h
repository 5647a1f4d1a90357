/* How to make a program's shaders carry line numbers. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_DEBUG_SWITCHES_H
#define VKLAP_CLI_MODEL_ANNOTATION_DEBUG_SWITCHES_H

#include "cli/model/annotation/saved_module.h"
#include "cli/model/capture/capture.h"

/* A sentence: for the program if it is one that is known, or else for the module's compiler. */
const char *switch_for_lines(const struct capture *capture, const struct saved_module *module);

#endif
