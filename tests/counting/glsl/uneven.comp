#version 460
#extension GL_GOOGLE_include_directive : require
// Two workgroups. Lanes leave each loop in different rounds, after code that they all ran. Mesa 22
// gets a sum wrong that is made there and used after the loop, so none is used here.
#include "desk.glsl"
layout(local_size_x = 8) in;

void main()
{
    uint id = gl_GlobalInvocationID.x, i = 0;
    uint inner = id / 2 % 4, outer = id / 4;    // 16: integer_ops=3
    do {
        i++;                                    // 8 + 4 * 2 + 4 * 3: integer_ops=1
        uint j = 0;
        do {
            j++;                                // 14 + 4 * 2 + 10 * 3: integer_ops=1
            values[id] = 1.0;                   // 14 + 4 * 2 + 10 * 3: buffer_write_bytes=4
        } while (j < inner);
    } while (i < outer);

    for (i = 0; i < n; i++) {                   // 4 * 10; 4 * 6: integer_ops=1
        values[id] = 2.0;                       // 4 * 10: buffer_write_bytes=4
        if (i == inner)
            break;
    }
}
