#version 460
#extension GL_GOOGLE_include_directive : require
#include "desk.glsl"
layout(local_size_x = 8) in;

float secret_helper(float x)
{
    return x + 1.0;                             // 8 * 10 * 10: flops=1
}

void main()
{
    float secret_variable = 0.0;                // 8
    for (uint i = 0; i < n; i++) {              // 8 * 11; 8 * 10: integer_ops=1
        secret_variable = cos(secret_variable); // 8 * 10: special_ops=1
        for (uint j = 0; j < n; j++)            // 8 * 10 * 11; 8 * 10 * 10: integer_ops=1
            secret_variable = secret_helper(secret_variable);
    }
    values[0] = secret_variable;                // 8: buffer_write_bytes=4
}
