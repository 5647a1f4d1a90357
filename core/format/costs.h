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

/* Bits, for the `arithmetic` of shaders.csv: what a shader's flops are in, beside 32-bit floats. */
enum arithmetic_kind {
    ARITHMETIC_FP16 = 1,
    ARITHMETIC_FP64 = 2,
    ARITHMETIC_MATRIX = 4,
};

#endif
