#include "core/shader/counting/operations.h"

#include "core/base/array.h"
#include "core/format/costs.h"

#include <operations.inc>

struct spirv_operation core_operation(uint32_t opcode)
{
    return opcode < COUNT_OF(core) ? core[opcode] : (struct spirv_operation){0};
}

struct spirv_operation glsl_operation(uint32_t number)
{
    return number < COUNT_OF(glsl) ? glsl[number] : (struct spirv_operation){0};
}
