#version 450
#extension GL_GOOGLE_include_directive : enable
layout(binding = 0) buffer Values { float values[]; };
#include "twice.glsl"
void main() {
    float x = values[gl_GlobalInvocationID.x];
#line 100
    x = twice(x);
#line 7 "generated/other.glsl"
    values[0] = x;
}
