/* The figures of many calls: from the calls themselves, or from two summaries of them. */
#ifndef VKLAP_CLI_MODEL_VIEW_TIMING_H
#define VKLAP_CLI_MODEL_VIEW_TIMING_H

#include "cli/model/capture/timer.h"
#include "core/measure/distribution.h"

/* Ignores BLANK. */
void timing_add_call(struct distribution *calls, uint64_t ns);

/* `per_frame_ns` is blank. */
struct timing timing_of(const struct distribution *calls);

/* Adds the calls of `other`. Percentiles and the last call cannot be told from two summaries, and
 * become blank unless one side has no calls. */
void timing_merge(struct timing *timing, const struct timing *other);

#endif
