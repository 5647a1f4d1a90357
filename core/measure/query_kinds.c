#include "core/measure/query_kinds.h"

#include "core/measure/pipeline_table.h"

#define VERTEX                                                                                     \
    (STATISTIC_BIT(IA_VERTICES) | STATISTIC_BIT(IA_PRIMITIVES) | STATISTIC_BIT(VS_INVOCATIONS) |   \
     STATISTIC_BIT(CLIP_INVOCATIONS) | STATISTIC_BIT(CLIP_PRIMITIVES))
#define TESSELLATION (STATISTIC_BIT(TCS_PATCHES) | STATISTIC_BIT(TES_INVOCATIONS))
#define GEOMETRY (STATISTIC_BIT(GS_INVOCATIONS) | STATISTIC_BIT(GS_PRIMITIVES))

#define SHAPE(kind, counters) [kind] = {(counters), __builtin_popcount(counters) + 1}
#define BOTH_SHAPES(kind, counters)                                                                \
    SHAPE(kind, counters), SHAPE((kind) + WITH_FRAGMENT, (counters) | STATISTIC_BIT(FS_INVOCATIONS))

const struct query_shape query_shapes[QUERY_KIND_COUNT] = {
    [QUERY_STAMP] = {0, 2},
    SHAPE(QUERY_COMPUTE, STATISTIC_BIT(CS_INVOCATIONS)),
    BOTH_SHAPES(QUERY_MESH, STATISTIC_BIT(MESH_INVOCATIONS)),
    BOTH_SHAPES(QUERY_MESH + WITH_TASK,
                STATISTIC_BIT(MESH_INVOCATIONS) | STATISTIC_BIT(TASK_INVOCATIONS)),
    BOTH_SHAPES(QUERY_CLASSIC, VERTEX),
    BOTH_SHAPES(QUERY_CLASSIC + WITH_TESSELLATION, VERTEX | TESSELLATION),
    BOTH_SHAPES(QUERY_CLASSIC + WITH_GEOMETRY, VERTEX | GEOMETRY),
    BOTH_SHAPES(QUERY_CLASSIC + WITH_TESSELLATION + WITH_GEOMETRY,
                VERTEX | TESSELLATION | GEOMETRY),
};

enum query_kind query_kind_for(enum query_kind family, uint32_t stages)
{
    unsigned kind = family + (stages & STAGE_FRAGMENT ? WITH_FRAGMENT : 0);
    if (family == QUERY_CLASSIC && (stages & STAGE_VERTEX))
        return kind + (stages & STAGE_TESS_EVALUATION ? WITH_TESSELLATION : 0) +
               (stages & STAGE_GEOMETRY ? WITH_GEOMETRY : 0);
    if (family == QUERY_MESH && (stages & STAGE_MESH))
        return kind + (stages & STAGE_TASK ? WITH_TASK : 0);
    return family == QUERY_COMPUTE && (stages & STAGE_COMPUTE) ? QUERY_COMPUTE : QUERY_NONE;
}
