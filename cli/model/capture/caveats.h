/* A capture's coverage in words. Each function that returns text
 * gives NULL if there is nothing to say, and else a phrase that the caller frees. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_CAVEATS_H
#define VKLAP_CLI_MODEL_CAPTURE_CAVEATS_H

#include "cli/model/capture/capture.h"

/* That the end of the run may be missing. */
char *caveat_unfinished(const struct capture *capture);

/* Which summaries are older than capture.csv, and as of when. */
char *caveat_stale(const struct capture *capture);

/* Says that on stderr, if the file of that name is among them. */
void caveat_warn_if_stale(const struct capture *capture, const char *name);

/* Which growing files stop early, and why. */
char *caveat_stopped(const struct capture *capture);

/* Why timers.csv covers less than the frames and batches that capture.csv counts. */
char *caveat_short_timers(const struct capture *capture);

#endif
