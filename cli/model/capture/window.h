/* Why a capture's measuring window never opened. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_WINDOW_H
#define VKLAP_CLI_MODEL_CAPTURE_WINDOW_H

#include "cli/model/capture/capture.h"

/* Why the program ended with nothing measured, which the caller frees. NULL if the window opened,
 * or still may. It needs only the capture's facts. */
char *window_explain_missed(const struct capture *capture);

#endif
