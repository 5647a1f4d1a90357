/* Sums of time by frame and by column, for the command, which gives up without memory. */
#ifndef VKLAP_CLI_MODEL_VIEW_FRAME_TIMES_H
#define VKLAP_CLI_MODEL_VIEW_FRAME_TIMES_H

#include "cli/support/blank.h"
#include "cli/support/memory.h"
#include "core/measure/frame_times.h"

static inline void frame_times_add(struct frame_times *times, uint64_t frame, uint64_t column,
                                   uint64_t ns)
{
    if (!frame_times_try_add(times, frame, column, ns))
        out_of_memory();
}

#endif
