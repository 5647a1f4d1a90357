#version 460
#extension GL_GOOGLE_include_directive : require
// Each triangle covers the 16 x 16 pixels, and is behind the one before. The answers are for one.
#include "desk.glsl"

void main()
{
    vec2 corner = vec2(gl_VertexIndex % 3 == 1 ? 3 : -1,    // 3: integer_ops=1
                       gl_VertexIndex % 3 == 2 ? 3 : -1);   // 3: integer_ops=1
    float depth = float(gl_VertexIndex / 3) / 8.0;          // 3: integer_ops=1 flops=1
    gl_Position = vec4(corner, depth, 1);
}
