/* The pipeline statistics, in the order of Vulkan's VkQueryPipelineStatisticFlagBits. */
#ifndef VKLAP_CORE_FORMAT_STATISTICS_H
#define VKLAP_CORE_FORMAT_STATISTICS_H

#include "core/format/schema.h"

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
