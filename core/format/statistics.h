/* The pipeline statistics, in the order of Vulkan's VkQueryPipelineStatisticFlagBits. */
#ifndef VKLAP_CORE_FORMAT_STATISTICS_H
#define VKLAP_CORE_FORMAT_STATISTICS_H

#include <stdint.h>

#define STATISTICS(X)                                                                              \
    X(IA_VERTICES, ia_vertices)                                                                    \
    X(IA_PRIMITIVES, ia_primitives)                                                                \
    X(VS_INVOCATIONS, vs_invocations)                                                              \
    X(GS_INVOCATIONS, gs_invocations)                                                              \
    X(GS_PRIMITIVES, gs_primitives)                                                                \
    X(CLIP_INVOCATIONS, clip_invocations)                                                          \
    X(CLIP_PRIMITIVES, clip_primitives)                                                            \
    X(FS_INVOCATIONS, fs_invocations)                                                              \
    X(TCS_PATCHES, tcs_patches)                                                                    \
    X(TES_INVOCATIONS, tes_invocations)                                                            \
    X(CS_INVOCATIONS, cs_invocations)                                                              \
    X(TASK_INVOCATIONS, task_invocations)                                                          \
    X(MESH_INVOCATIONS, mesh_invocations)

enum statistic {
#define X(id, name) STATISTIC_##id,
    STATISTICS(X)
#undef X
    STATISTIC_COUNT,
};

typedef uint16_t statistic_set;
#define STATISTIC_BIT(id) ((statistic_set)(1U << STATISTIC_##id))

/* The column's name. */
static inline const char *statistic_name(enum statistic statistic)
{
    static const char *const names[] = {
#define X(id, name) #name,
        STATISTICS(X)
#undef X
    };
    return names[statistic];
}

#endif
