/* How drivers differ from what the layer would otherwise assume. docs/limits.md explains each. */
#ifndef VKLAP_LAYER_DEVICE_QUIRKS_H
#define VKLAP_LAYER_DEVICE_QUIRKS_H

#include "core/writer/summaries.h"

#define QUIRKS(X)                                                                                  \
    X(LATE_STAMPS, late_stamps)   /* a timestamp is written only when the next command arrives */  \
    X(READ_BLOCKS, read_blocks)   /* vkGetQueryPoolResults waits for the whole queue */            \
    X(EARLY_STATE, early_state)   /* compute statistics apply the graphics state too early */      \
    X(TILER, tiler)               /* the draws of a pass are interleaved, tile by tile */          \
    X(STALE_VIEWS, stale_views)   /* after a multiview pass, a query takes a slot for each view */ \
    X(DRAWN_COPIES, drawn_copies) /* a long copy of results is a draw, even on a compute queue */  \
    X(EAGER_WORK, eager_work)     /* work may start before the timestamp ahead of it is written */ \
    X(STALLING_QUERIES, stalling_queries)   /* any statistics query drains the GPU */              \
    X(STALLING_GEOMETRY, stalling_geometry) /* one for geometry or mesh shaders does */            \
    X(EARLY_STAMPS, early_stamps)           /* a timestamp may not wait for a dispatch */          \
    X(VIDEO_STAMPS, video_stamps)           /* a timestamp on a video queue crashes */             \
    X(LOOP_BUDGET, loop_budget) /* all loops of a shader share a limit on their rounds */

enum {
#define X(id, name) QUIRK_BIT_##id,
    QUIRKS(X)
#undef X
};

enum quirk {
#define X(id, name) QUIRK_##id = 1 << QUIRK_BIT_##id,
    QUIRKS(X)
#undef X
};

#define STALE_VIEWS_MAX 8 /* lavapipe offers 6 */
#define UNDRAWN_COPY_MAX_QUERIES 6

/* Returns the driver's quirks, and names them in `facts`. */
unsigned quirks_find(struct capture_facts *facts);

#endif
