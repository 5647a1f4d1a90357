#version 460
#extension GL_GOOGLE_include_directive : require
// Each invocation goes round n times.
#include "desk.glsl"
layout(local_size_x = 64) in;

void main()
{
    uint rounds = n, i = 0;
    do
        i++;
    while (i < rounds);
    values[gl_LocalInvocationID.x] = float(i);
}
