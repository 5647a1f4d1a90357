#version 460
#extension GL_GOOGLE_include_directive : require
// A long loop with a way out that is never taken. The picture shows how many rounds it ran.
#include "desk.glsl"
layout(location = 0) out vec4 color;

void main()
{
    float rounds = 0;
    for (uint i = 0; i < n; i++) {
        rounds += 1.0;
        if (rounds < -gl_FragCoord.x)
            discard;
    }
    color = vec4(rounds / float(n), 0, 0, 1);
}
