#version 460
#extension GL_GOOGLE_include_directive : require
// The answers are for one workgroup, with n = 10.
#include "desk.glsl"
layout(local_size_x = 8) in;
layout(constant_id = 0) const float variant = 1.0;

void main()
{
    float x = values[gl_GlobalInvocationID.x];  // 8 in 1: buffer_read_bytes=4
    for (uint i = 0; i < n; i++)                // 8 * 11; 8 * 10: integer_ops=1
        x += variant;                           // 8 * 10 in 10: flops=1
    values[gl_GlobalInvocationID.x] = x;        // 8: buffer_write_bytes=4
}
