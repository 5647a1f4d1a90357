#version 460
#extension GL_GOOGLE_include_directive : require
// Three workgroups of 13, which are 8 + 5 lanes.
#include "desk.glsl"
layout(local_size_x = 13) in;
shared float tile[13];

float exchange(float x, uint id)
{
    tile[id] = x;                               // 39 * 10: shared_access_bytes=4
    barrier();                                  // 39 * 10 in 6 * 10: barriers=1
    x = tile[12 - id];                          // 39 * 10: integer_ops=1 shared_access_bytes=4
    memoryBarrierShared();
    barrier();                                  // 39 * 10: barriers=1
    return x;
}

void main()
{
    uint id = gl_LocalInvocationID.x;           // 39 in 6
    float x = float(gl_GlobalInvocationID.x);
    for (uint i = 0; i < n; i++) {              // 39 * 11; 39 * 10: integer_ops=1
        x = exchange(x, id);
        if (id == 12)
            x = sqrt(x);                        // 3 * 10 in 3 * 10: special_ops=1
        else if (id >= 7)
            x += 1.0;                           // 15 * 10 in 6 * 10: flops=1
    }
    values[gl_GlobalInvocationID.x] = x;        // 39 in 6: buffer_write_bytes=4
}
