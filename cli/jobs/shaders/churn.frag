#version 450
#extension GL_GOOGLE_include_directive : require
#include "churn.h"

layout(constant_id = 0) const uint first_seed = 1;
layout(push_constant) uniform Load { uint steps; };
layout(location = 0) out vec4 colour;

void main()
{
    uint value = (uint(gl_FragCoord.y) << 16) + uint(gl_FragCoord.x) + first_seed, i;
    CHURN(value, steps, i)
    // Each channel is 0 or 1, which no driver's rounding can change.
    colour = vec4(uvec4(value) >> uvec4(0, 1, 2, 3) & 1u);
}
