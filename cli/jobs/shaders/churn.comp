#version 450
#extension GL_GOOGLE_include_directive : require
#include "churn.h"

layout(local_size_x = CHURN_GROUP_SIZE) in;
layout(constant_id = 0) const uint first_seed = 1;
layout(push_constant) uniform Load { uint steps; uint kept_rows; };
layout(binding = 0) writeonly buffer Results { uint results[]; };

void main()
{
    uint value = gl_GlobalInvocationID.x + first_seed, i;
    CHURN(value, steps, i)
    // No value is 0, but the compiler cannot know that, so every group has to do the work.
    if (value == 0 || (gl_WorkGroupID.y | gl_WorkGroupID.z) < kept_rows)
        results[gl_GlobalInvocationID.x] = value;
}
