/* Finds the one pipeline or pass that --name stands for. */
#ifndef VKLAP_CLI_COMMANDS_SHOW_SUBJECT_H
#define VKLAP_CLI_COMMANDS_SHOW_SUBJECT_H

#include "cli/model/capture/capture.h"

/* It borrows from the capture. Pipelines that agree in hash and title are one subject, and so are
 * passes that agree in name and title. */
struct subject {
    const struct pipeline *pipeline; /* the first that ran, if any did; NULL for a pass */
    const char *name, *title;
    ARRAY(const struct timer *) places; /* the costliest first; the caller frees the array */
};

/* False after saying that there is none, or listing the candidates. */
bool subject_find(struct subject *subject, const struct capture *capture, const char *wanted);

#endif
