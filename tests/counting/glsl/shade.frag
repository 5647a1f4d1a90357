#version 460
#extension GL_GOOGLE_include_directive : require
// The answers are for one fragment, with n = 10.
#include "desk.glsl"
layout(constant_id = 0) const float variant = 1.0;
layout(location = 0) out vec4 color;

void main()
{
    vec2 place = gl_FragCoord.xy / 16.0;        // 1: flops=2
    for (uint i = 0; i < n; i++)                // 11; 10: integer_ops=1
        place = sin(place);                     // 10: special_ops=2
    color = vec4(place, variant, 1);
}
