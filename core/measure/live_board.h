/* Hands the latest live result from the collector to a presenting thread. Neither waits for the
 * other. Any thread may call these functions. All zeros is an empty board. */
#ifndef VKLAP_CORE_MEASURE_LIVE_BOARD_H
#define VKLAP_CORE_MEASURE_LIVE_BOARD_H

#include "core/measure/live.h"

#include <stdatomic.h>
#include <stdlib.h>

struct live_board {
    struct live *_Atomic latest;
};

/* Takes over the result, and frees the one before it if nobody took that. */
static inline void live_board_post(struct live_board *board, struct live *live)
{
    free(atomic_exchange(&board->latest, live));
}

/* NULL if nothing was posted since the last was taken. The caller frees it. */
static inline struct live *live_board_take(struct live_board *board)
{
    bool is_new = atomic_load_explicit(&board->latest, memory_order_relaxed) != NULL;
    return is_new ? atomic_exchange(&board->latest, NULL) : NULL;
}

#endif
