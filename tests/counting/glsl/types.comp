#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define OWN_VALUES
#include "desk.glsl"
layout(binding = 0) buffer Values {
    dvec3 d;
    u64vec2 l;
    f16vec4 h;
    i16vec3 s;
    uint8_t b;
};

void main()
{
    d = d + double(n);                          // 1: flops=3 buffer_read_bytes=24 buffer_write_bytes=24
    l = l + uint64_t(n);                        // 1: integer_ops=2 buffer_read_bytes=16 buffer_write_bytes=16
    h = h + float16_t(n);                       // 1: flops=4 buffer_read_bytes=8 buffer_write_bytes=8
    s = s - int16_t(n);                         // 1: integer_ops=3 buffer_read_bytes=6 buffer_write_bytes=6
    b = b + uint8_t(n);                         // 1: integer_ops=1 buffer_read_bytes=1 buffer_write_bytes=1
}
