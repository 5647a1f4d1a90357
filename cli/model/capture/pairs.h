/* `vklap run --annotate` runs a program twice under one run_id: timed, and then counted. Each
 * device so leaves a pair of captures, which every command takes as one. */
#ifndef VKLAP_CLI_MODEL_CAPTURE_PAIRS_H
#define VKLAP_CLI_MODEL_CAPTURE_PAIRS_H

#include "cli/model/capture/capture.h"

/* Whether it comes from `vklap run --annotate`, and so may have a partner. */
bool capture_may_be_paired(const struct capture *capture);

/* For each capture, the other of its pair, or NULL. The caller frees the array. `captures` need
 * hold only facts, and are in the order in which they started. The nth timed capture of a program
 * on a device goes with its nth counted one, but only if there are as many of each. */
const struct capture **pairs_find_partners(const struct capture *const *captures, size_t count);

#endif
