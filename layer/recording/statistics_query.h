/* The layer's pipeline-statistics query. It opens just before work, and closes at the end of the
 * lap or wherever Vulkan says that it must. Called on the thread that is recording. */
#ifndef VKLAP_LAYER_RECORDING_STATISTICS_QUERY_H
#define VKLAP_LAYER_RECORDING_STATISTICS_QUERY_H

#include "layer/recording/series.h"

/* Opens a query of that kind unless one is open, and puts it in the work's event, or why there is
 * none. A direct dispatch may be counted from its launch instead. */
void statistics_cover(struct command_buffer *cb, const struct command *command,
                      enum query_kind kind, struct event *event);

static inline void statistics_end(struct command_buffer *cb)
{
    struct open_statistics *open = &cb->state.statistics;
    if (open->kind == QUERY_NONE)
        return;
    series_end(cb);
    cb->next->CmdEndQuery(cb->handle, open->slot.pool, open->slot.query);
    open->kind = QUERY_NONE;
}

/* Before the program begins a query, and after it ends one. */
void statistics_yield(struct command_buffer *cb, VkQueryPool pool);
void statistics_reclaim(struct command_buffer *cb, VkQueryPool pool);

#endif
