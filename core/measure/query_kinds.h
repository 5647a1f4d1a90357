/* The kinds of query that the layer takes. Each kind has pools of its own.
 *
 * No one statistics query is legal around all work, so there are three families: compute, mesh and
 * classic. Within a family, a query asks only for the counters of its pipeline's stages, because a
 * counter can be costly even when it stays at zero. */
#ifndef VKLAP_CORE_MEASURE_QUERY_KINDS_H
#define VKLAP_CORE_MEASURE_QUERY_KINDS_H

#include "core/format/statistics.h"

#include <stddef.h>

/* A kind is the first of its family, plus one of these for each optional stage. */
enum {
    WITH_FRAGMENT = 1,
    WITH_TASK = 2,         /* in the mesh family */
    WITH_TESSELLATION = 2, /* these two in the classic family */
    WITH_GEOMETRY = 4,
};

enum query_kind {
    QUERY_STAMP,
    QUERY_COMPUTE,
    QUERY_MESH,
    QUERY_CLASSIC = QUERY_MESH + 2 * WITH_TASK,
    QUERY_KIND_COUNT = QUERY_CLASSIC + 2 * WITH_GEOMETRY,
    QUERY_NONE = QUERY_KIND_COUNT,
};

struct query_shape {
    statistic_set counters;
    uint8_t words; /* in one result: its values, then a word that is 0 if they are missing */
};

extern const struct query_shape query_shapes[QUERY_KIND_COUNT];

static inline statistic_set query_statistics(enum query_kind kind)
{
    return query_shapes[kind].counters;
}

static inline size_t query_words(enum query_kind kind)
{
    return query_shapes[kind].words;
}

#endif
