#version 460
#extension GL_GOOGLE_include_directive : require
// Two workgroups of 8, with n = 10.
#include "desk.glsl"
layout(local_size_x = 8) in;

float thrice_called(float x)
{
    return x * x;                               // 16 + 16 * 10 + 4: flops=1
}

float called_in_a_loop(float x)
{
    for (uint i = 0; i < 3; i++)                // 16 * 10 * 4; 16 * 10 * 3: integer_ops=1
        x = cos(x);                             // 16 * 10 * 3 in 2 * 10 * 3: special_ops=1
    return thrice_called(x);
}

float returns_early(float x, uint id)
{
    for (uint i = 0; i < n; i++) {              // 55 + 6 * 10 + 6; 45 + 6 * 10: integer_ops=1
        if (i == id)                            // 55 + 6 * 10
            return sin(x);                      // 10 in 10: special_ops=1
        x = fract(x);                           // 45 + 6 * 10: flops=1
    }
    return floor(x);                            // 6 in 1: flops=1
}

bool is_small(float x)
{
    return abs(x) < 1e30;                       // 5 + 11: flops=1
}

float never_called(float x)
{
    return x + 1.0;                             // 0: flops=1
}

void main()
{
    uint id = gl_GlobalInvocationID.x;          // 16 in 2
    float x = thrice_called(float(id));
    for (uint i = 0; i < n; i++)                // 16 * 11; 16 * 10: integer_ops=1
        x = called_in_a_loop(x);                // 16 * 10

    uint left = id;
    while (left > 0) {                          // 120 + 16
        x += sin(x);                            // 120 in 7 + 15: flops=1 special_ops=1
        left--;                                 // 120: integer_ops=1
    }
    do {
        x -= cos(x);                            // 16 * 10: flops=1 special_ops=1
        left += 1;                              // 16 * 10: integer_ops=1
    } while (left < n);

    for (uint i = 0; i < n; i++) {              // 16 * 8; 16 * 7: integer_ops=1
        if (i == 7)                             // 16 * 8
            break;
        if (i < 2)                              // 16 * 7
            continue;
        for (uint j = 0; j < i; j++)            // 16 * 25; 16 * 20: integer_ops=1
            x = max(x, float(j));               // 16 * 20: flops=1
    }

    switch (id % 4) {                           // 16: integer_ops=1
    case 0:
        x = sin(x);                             // 4 in 2: special_ops=1
    case 1:
        x = cos(x);                             // 8: special_ops=1
        break;
    case 2:
        x = thrice_called(x);                   // 4 in 2
    default:
        x = fract(x);                           // 8: flops=1
    }

    if (id < 5 && is_small(x))                  // 16; 5
        x = sin(x);                             // 5 in 1: special_ops=1
    if (id < 5 || is_small(x))                  // 16; 11
        x = cos(x);                             // 16: special_ops=1
    else
        x = never_called(x);                    // 0 in 0

    x = returns_early(x, id);
    values[id] = x;                             // 16 in 2: buffer_write_bytes=4
    if (id >= 3)
        return;
    values[id + 16] = x / 3.0;                  // 3 in 1: flops=1 integer_ops=1 buffer_write_bytes=4
}
