// Each kernel checks its own result. So none of its work can be optimised away, and it needs
// almost no stores.
#extension GL_EXT_control_flow_attributes : require
#include "peak_shapes.h"

layout(local_size_x = GROUP_SIZE) in;

layout(binding = 0) buffer Tally {
    uint right_groups;
    uint has_wrong;
} tally;

void report(bool is_right)
{
    if (!is_right)
        atomicOr(tally.has_wrong, 1);
    else if (gl_LocalInvocationIndex == 0)
        atomicAdd(tally.right_groups, 1);
}
