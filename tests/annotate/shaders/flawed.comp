#version 450
#extension GL_GOOGLE_include_directive : enable
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float values[]; };
layout(push_constant) uniform Push { uint rounds; };
#include "twice.glsl"

void main() {
    uint id = gl_GlobalInvocationID.x;
    float x = values[id];
    if (id % 4 == 0) {
        for (uint i = 0; i < rounds; i++) {
            x = sin(x) * 0.5 + cos(x);
            x = twice(x);
        }
    }
    if (rounds == 0) {
        values[0] = sqrt(x);
    }
    values[id] = x;
}
