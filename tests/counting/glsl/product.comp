#version 460
#extension GL_GOOGLE_include_directive : require
// C = A B, for n by n matrices.
#include "desk.glsl"
layout(local_size_x = 64) in;

void main()
{
    uint cell = gl_GlobalInvocationID.x, row = cell / n, column = cell % n;
    float sum = 0.0;
    for (uint k = 0; k < n; k++)
        sum += values[row * n + k] * values[n * n + k * n + column];
    values[2 * n * n + cell] = sum;
}
