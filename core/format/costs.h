/* The figures that are counted inside shaders, in the order of their columns. */
#ifndef VKLAP_CORE_FORMAT_COSTS_H
#define VKLAP_CORE_FORMAT_COSTS_H

#include "core/format/schema.h"

enum cost {
#define X(id, name) COST_##id,
    COSTS(X)
#undef X
    COST_COUNT,
};

#endif
