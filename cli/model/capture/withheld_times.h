/* Counting slows a program's shaders and its compiles, so the times in a counted capture's files
 * are not the program's. They are withheld as the files are read, and to every command they are
 * blank. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_WITHHELD_TIMES_H
#define VKLAP_CLI_MODEL_CAPTURE_WITHHELD_TIMES_H

#include "cli/model/capture/capture.h"

#define TIMES_ARE_WITHHELD                                                                         \
    "counting slows shaders, so there are no times; 'vklap run --annotate' gives both"

/* Whether a column or a fact of that name is to read as blank. */
bool withholds_figure(const struct capture *capture, const char *name);

/* Whether a file is to read as absent, since its rows exist only because of their times. */
bool withholds_file(const struct capture *capture, const struct file_schema *schema);

#endif
